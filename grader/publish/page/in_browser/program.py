"""Starts a program in the runner's interpreter, as the command line's warm runner does after its fork."""

import contextlib
import gc
import json
import os
import random
import signal
import sys
from collections.abc import Callable

from grader.publish.page.in_browser.clocks import lend_clocks
from grader.running.harness.embedded import load_everything, start_program
from grader.running.harness.packages import import_one

REQUEST = "/request.json"
BROWSER_MODULES = ("js", "pyodide", "pyodide_js")


def prepare(imports: list[str]) -> Callable[[], None]:
    """Everything that can be done before the memory is saved. The function that it gives never returns."""
    python = load_everything()
    sys.path[:] = [folder for folder in sys.path if folder not in ("", os.environ["PYTHONPATH"])]
    _hide_browser_modules()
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
        random.seed()
        if numpy_random := sys.modules.get("numpy.random"):
            numpy_random.seed()
        with open(REQUEST, encoding="utf-8") as file:
            request = json.load(file)
        lend_clocks(request["wall_seconds"])
        start_program(python, request)

    return start


def _hide_browser_modules() -> None:
    """What a program made with them would live in JavaScript, and so outlast the run."""
    parts = [name for name in sys.modules if name.partition(".")[0] in BROWSER_MODULES]
    for name in (*BROWSER_MODULES, *parts):
        sys.modules[name] = None  # type: ignore[assignment]
