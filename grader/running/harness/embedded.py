"""For an interpreter whose memory is put back before each run: the page's, and WebAssembly's."""

from __future__ import annotations

import importlib
import subprocess
import sys
from typing import Any, NoReturn

from .event_loop import use_loop_without_sockets
from .habits import forgive_in_subprocess
from .loading import harness_folders, load_harness
from .warm_python import WarmPython

# What is not loaded beforehand is loaded anew in every case that imports it.
POPULAR_MODULES = ("csv", "dataclasses", "datetime", "decimal", "fractions", "statistics", "string", "typing")


def load_everything() -> WarmPython:
    for name in POPULAR_MODULES:
        importlib.import_module(name)
    for kind in harness_folders():
        load_harness(kind)
    open_standard_streams()
    use_loop_without_sockets()
    python = WarmPython()
    forgive_in_subprocess(subprocess)
    return python


def start_program(python: WarmPython, request: dict[str, Any]) -> NoReturn:
    python.renew_main()
    if request["chance"]:
        python.reporter.fix_chance(request["chance"])
    python.enter(request["argv"])
    kind = request["harness"]
    python.run(python.compile(), kind, load_harness(kind).prepare(*request["request"]) if kind else None)


def open_standard_streams() -> None:
    """The interpreter's own are set up for a terminal, or with no buffer."""
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        errors = "backslashreplace" if name == "stderr" else "surrogateescape"
        mode, buffering = "w" if number else "r", 1 if name == "stderr" else -1
        stream = open(number, mode, buffering, "utf-8", errors, "\n", closefd=False)  # noqa: SIM115
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)
