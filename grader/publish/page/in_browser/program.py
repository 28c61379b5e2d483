"""Starts a program in the runner's interpreter, as the command line's warm runner does after its fork."""

import contextlib
import gc
import importlib
import json
import os
import random
import signal
import subprocess
import sys
from collections.abc import Callable

from grader.publish.page.in_browser.clocks import lend_clocks
from grader.publish.page.in_browser.event_loop import replace_browser_loop
from grader.running.harness.habits import forgive_in_subprocess
from grader.running.harness.loading import harness_folders, load_harness
from grader.running.harness.packages import import_one
from grader.running.harness.warm_python import WarmPython

REQUEST = "/request.json"
# Pyodide's library comes as source. What is not loaded now is compiled anew in every case that imports it.
POPULAR_MODULES = ("csv", "dataclasses", "datetime", "decimal", "fractions", "statistics", "string", "typing")
BROWSER_MODULES = ("js", "pyodide", "pyodide_js")


def prepare(imports: list[str]) -> Callable[[], None]:
    """Everything that can be done before the memory is saved. The function that it gives never returns."""
    for name in POPULAR_MODULES:
        importlib.import_module(name)
    for kind in harness_folders():
        load_harness(kind)
    sys.path[:] = [folder for folder in sys.path if folder not in ("", os.environ["PYTHONPATH"])]
    _open_standard_streams()
    replace_browser_loop()
    _hide_browser_modules()
    python = WarmPython()
    forgive_in_subprocess(subprocess)
    os.environ["MPLBACKEND"] = "Agg"
    for name in imports:
        # A program that needs it meets the same error.
        with contextlib.suppress(Exception):
            import_one(name)
    signal.signal(signal.SIGXCPU, lambda number, frame: os._exit(1))
    gc.freeze()
    # The worker looks `start` up in `__main__`, so the program gets its own only then.
    sys.modules["__main__"] = python.launcher

    def start() -> None:
        python.renew_main()
        random.seed()
        if numpy_random := sys.modules.get("numpy.random"):
            numpy_random.seed()
        with open(REQUEST, encoding="utf-8") as file:
            request = json.load(file)
        lend_clocks(request["wall_seconds"])
        if request["chance"]:
            python.reporter.fix_chance(request["chance"])
        python.enter(request["argv"])
        kind = request["harness"]
        python.run(python.compile(), kind, load_harness(kind).prepare(*request["request"]) if kind else None)

    return start


def _hide_browser_modules() -> None:
    """What a program made with them would live in JavaScript, and so outlast the run."""
    parts = [name for name in sys.modules if name.partition(".")[0] in BROWSER_MODULES]
    for name in (*BROWSER_MODULES, *parts):
        sys.modules[name] = None  # type: ignore[assignment]


def _open_standard_streams() -> None:
    """Pyodide's own are set up for a terminal."""
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        errors = "backslashreplace" if name == "stderr" else "surrogateescape"
        mode, buffering = "w" if number else "r", 1 if name == "stderr" else -1
        stream = open(number, mode, buffering, "utf-8", errors, "\n", closefd=False)  # noqa: SIM115
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)
