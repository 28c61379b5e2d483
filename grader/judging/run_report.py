"""Reads what the harness inside a Python program reported. The program can forge it."""

import json
from typing import Any, NamedTuple

from grader.base import error_text

LONGEST_NAME = 80
MOST_NAMES = 200


class PythonError(NamedTuple):
    """An exception that the program did not catch."""

    phase: str
    """`compile`, `setup`, `run` or `call`."""
    type: str
    bases: tuple[str, ...]
    message: str
    traceback: str
    line: int | None
    end_of_input: bool
    cell: int | None = None
    """Of a notebook. `line` then counts from the cell's top."""


class FailedCell(NamedTuple):
    """A notebook's cell that stopped with an error, after which the next one ran."""

    file: str
    line: int
    """In the notebook's script: the cell's own line that failed, wherever the error arose."""
    error: PythonError
    has_printed: bool


class RefusedDraw(NamedTuple):
    """A call of `random` that the case's script cannot serve. It ended the program."""

    call: str
    value: str | None
    """`None` if the script was used up."""


class Report(NamedTuple):
    error: PythonError | None = None
    has_value: bool = False
    value: object = None
    """Still encoded."""
    names: tuple[str, ...] = ()
    """The program's functions and classes."""
    pause: PythonError | None = None
    """From the end of a function case's file, for want of input. The call was made all the same."""
    in_demo: bool = False
    """Loading failed below the last definition, where students try their functions out."""
    call_line: int = 0
    """The line of the call on which `error` came."""
    refused_draw: RefusedDraw | None = None
    running_cell: int | None = None
    """Of a notebook, when a limit stopped it."""


def read_report(data: bytes) -> Report:
    """Whatever is malformed counts as unsaid."""
    if not data:
        return Report()
    try:
        fields = json.loads(data)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        return Report()
    if isinstance(draw := fields.get("refused_draw"), dict):
        call, value = draw.get("call"), draw.get("value")
        if isinstance(call, str) and isinstance(value, str | None):
            return Report(refused_draw=RefusedDraw(call, value))
    error, pause = fields.get("error"), fields.get("pause")
    return Report(
        _read_error(error) if isinstance(error, dict) else None,
        "value" in fields,
        fields.get("value"),
        _names(fields.get("names")),
        _read_error(pause) if isinstance(pause, dict) else None,
        fields.get("in_demo") is True,
        call_line if isinstance(call_line := fields.get("call_line"), int) else 0,
        running_cell=_number(fields.get("running_cell")),
    )


def failed_cells(data: bytes) -> list[FailedCell]:
    try:
        cells = json.loads(data)["cells"] if data.startswith(b'{"cells":') else []
        return [
            FailedCell(
                str(cell["file"]),
                _number(cell["at"]) or 0,
                _read_error(cell["error"]),
                cell["printed"] is True,
            )
            for cell in cells[:MOST_NAMES]
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return []


def shows_uncaught_exception(stderr: bytes) -> bool:
    """Java and Node send no report. Like Python they exit with 1, which a case or a checker may also mean."""
    return b'Exception in thread "main"' in stderr or b"\nNode.js v" in stderr


def _read_error(fields: dict[str, Any]) -> PythonError:
    def text(key: str) -> str:
        value = fields.get(key)
        return value if isinstance(value, str) else ""

    return PythonError(
        text("phase"),
        next(iter(_names([text("type")])), "Exception"),
        _names(fields.get("bases")),
        text("message")[:500],
        error_text(text("traceback")),
        _number(fields.get("line")),
        fields.get("end_of_input") is True,
        _number(fields.get("cell")),
    )


def _number(value: object) -> int | None:
    return value if isinstance(value, int) and 0 < value < 10**7 else None


def _names(items: object) -> tuple[str, ...]:
    return tuple(
        name
        for name in (items[:MOST_NAMES] if isinstance(items, list) else ())
        if isinstance(name, str) and len(name) <= LONGEST_NAME and name.isidentifier()
    )
