"""Writes what the output does not show: an uncaught exception, or a function's value."""

from __future__ import annotations

import os
import sys
from _json import encode_basestring_ascii

from .errors import describe_error

REPORT_FILE = ".grader-report"


def to_json(value: object) -> str:
    """The `json` module takes longer to import than a case takes to run."""
    if isinstance(value, str):
        return encode_basestring_ascii(value)
    if isinstance(value, list):
        return "[" + ",".join(map(to_json, value)) + "]"
    if isinstance(value, dict):
        return "{" + ",".join([f"{to_json(key)}:{to_json(item)}" for key, item in value.items()]) + "}"
    return "null" if value is None else str(value).lower()


def write_report(report: dict[str, object], directory: str) -> None:
    flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
    descriptor = os.open(directory + os.sep + REPORT_FILE, flags, 0o600)
    data = to_json(report).encode()
    while data:
        data = data[os.write(descriptor, data) :]
    os.close(descriptor)


def report_uncaught_errors(directory: str) -> None:
    def report(kind: type[BaseException], error: BaseException, traceback: object) -> None:
        never_started = traceback is None
        description = describe_error(error, directory, "compile" if never_started else "run")
        write_report({"error": description}, directory)
        sys.stderr.write(f"{description['traceback']}\n")

    sys.excepthook = report
