"""Starts a program in a fresh copy of the snapshot, as the warm runner does after its fork."""

import gc
import json
import os
import sys
from collections.abc import Callable
from typing import NoReturn

from grader.running.backends.wasm.guest.likeness import watch_for_lacks
from grader.running.harness.embedded import load_everything, start_program

DIRECTORY = "/0/work"
"""The build mounts its folder as /0, and whatever is loaded then remembers this place."""
_AS_PYTHON_STARTS = ("abc", "codecs", "encodings", "genericpath", "io", "os", "posixpath", "site", "stat")


def prepare(lacks: Callable[[str], None], ended: Callable[[int], None]) -> Callable[[str], None]:
    """The arguments speak to the host. The function that it gives never returns."""
    os.chdir(DIRECTORY)
    python = load_everything()
    watch_for_lacks(DIRECTORY, lacks)
    real_exit = os._exit

    def _exit(status: int) -> NoReturn:
        ended(status & 0xFF)  # WASI's own exit tells only success from failure.
        real_exit(0)

    os._exit = _exit
    gc.freeze()

    def start(request: str) -> None:
        os.chdir(DIRECTORY)
        sys.path[:] = [DIRECTORY, "/python"]
        _give_way_to_own_files()
        start_program(python, json.loads(request))

    return start


def _give_way_to_own_files() -> None:
    """A student's random.py wins over the library's, also for the modules that import that."""
    own = {name.removesuffix(".py") for name in os.listdir() if name.endswith(".py") or os.path.isdir(name)}
    loaded = sys.stdlib_module_names - {*sys.builtin_module_names, *_AS_PYTHON_STARTS}
    if own & loaded:
        for name in [name for name in sys.modules if name.partition(".")[0] in loaded and name[0] != "_"]:
            del sys.modules[name]
