"""Writes what the output does not show: an uncaught exception, or a function's value."""

from __future__ import annotations

import os
import sys
from _json import encode_basestring_ascii, make_encoder

from .errors import describe_error

TYPE_CHECKING = False
if TYPE_CHECKING:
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

    def fix_chance(self, description: str) -> None:
        from .chance import Chance

        self.chance = Chance(description, self)

    def write(self, report: dict[str, object]) -> None:
        data = "".join((*self.encode(report, 0), "\n")).encode()
        try:
            write_all(self.descriptor, data)
        except OSError:
            with open(self.directory + os.sep + REPORT_FILE, "wb") as file:
                file.write(data)

    def describe(self, error: BaseException, phase: str) -> dict[str, object]:
        return describe_error(error, self.directory, phase)

    def report_uncaught(self, kind: type[BaseException], error: BaseException, traceback: object) -> None:
        """A `sys.excepthook`."""
        never_started = traceback is None
        description = self.describe(error, "compile" if never_started else "run")
        self.write({"error": description})
        sys.stderr.write(f"{description['traceback']}\n")


def write_all(descriptor: int, data: bytes) -> None:
    written = os.write(descriptor, data)
    while written < len(data):
        written += os.write(descriptor, memoryview(data)[written:])
