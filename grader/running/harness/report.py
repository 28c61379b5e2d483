"""Writes what the output does not show: an uncaught exception, or a function's value."""

from __future__ import annotations

import os
import sys
from _json import encode_basestring_ascii, make_encoder
from time import process_time

from .errors import describe_error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .chance import Chance

REPORT_FILE = ".grader-report"


class Reporter:
    def __init__(self, directory: str) -> None:
        self.directory = directory
        # The `json` module takes longer to import than a case takes to run; this is its core.
        self.encode = make_encoder(None, repr, encode_basestring_ascii, None, ":", ",", False, False, True)
        self.descriptor = -1
        """Where to write. Without one, or if the program closed it, the report goes to a file."""
        self.chance: Chance | None = None
        self.recorders: dict[str, Any] = {}
        """Of pictures, once the program imports what draws them."""
        self.next_case: Callable[[Callable[..., Any]], Any] | None = None
        self.stderr = 2
        self.has_notebook = False
        self.running_cell = 0
        self.failed_cells: list[dict[str, object]] = []
        """Every report begins with them, since only the last one counts."""
        # A notebook's code is run by all sorts of callers, and finds its reporter here.
        vars(sys.modules[__package__])["reporter"] = self

    def start_loading(self) -> None:
        """The program may silence its stderr, which must still bring the mark."""
        if sys.platform != "emscripten":
            self.stderr = -1 if sys.platform == "wasi" else os.dup(2)

    def finish_loading(self, prepare: Callable[..., Any]) -> Any:
        """Where one loading serves many cases, this returns in a fork for each, with its request prepared."""
        if sys.platform != "emscripten":
            try:
                mark_stage(self.stderr)
                os.close(self.stderr)
            except OSError:
                mark_stage(2)
        return self.next_case and self.next_case(prepare)

    def fix_chance(self, description: str) -> None:
        from .chance import Chance

        self.chance = Chance(description, self)

    def expect_notebooks(self) -> None:
        """Before a notebook runs, or is imported."""
        if not self.has_notebook:
            from .cells import import_by_cells
            from .jupyter import imitate_jupyter

            self.has_notebook = True
            imitate_jupyter(self.directory)
            import_by_cells()

    def mark_cell(self, number: int) -> None:
        """Said beforehand, since a program that runs out of time is killed. 0 means that none runs."""
        self.running_cell = number
        # The page and a test runner that captures stderr would show the mark.
        if sys.platform != "emscripten" and "_pytest" not in sys.modules:
            try:
                os.write(2, b"\0grader-cell %d\0" % number)
            except OSError:
                return

    def write_failed_cells(self, failures: list[dict[str, object]]) -> None:
        self.failed_cells += failures
        self.write({})

    def write(self, report: dict[str, object]) -> None:
        if self.failed_cells:
            report = {"cells": self.failed_cells, **report}
        data = "".join((*self.encode(report, 0), "\n")).encode()
        try:
            write_all(self.descriptor, data)
        except OSError:
            with open(self.directory + os.sep + REPORT_FILE, "wb") as file:
                file.write(data)

    def describe(self, error: BaseException, phase: str) -> dict[str, object]:
        description = describe_error(error, self.directory, phase)
        if not self.has_notebook:
            return description
        from .cell_errors import by_cells

        return by_cells(description, self.directory)

    def report_uncaught(self, kind: type[BaseException], error: BaseException, traceback: object) -> None:
        """A `sys.excepthook`."""
        never_started = traceback is None
        description = self.describe(error, "compile" if never_started else "run")
        self.write({"error": description})
        sys.stderr.write(f"{description['traceback']}\n")


def mark_stage(stderr: int, memory: int = 0) -> None:
    """Tells the grader that one stage of the run is over; see `running/stages.py`."""
    os.write(stderr, b"\0grader-stage %f %d\0" % (process_time(), memory))


def write_all(descriptor: int, data: bytes) -> None:
    written = os.write(descriptor, data)
    while written < len(data):
        written += os.write(descriptor, memoryview(data)[written:])
