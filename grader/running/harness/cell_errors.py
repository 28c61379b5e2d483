"""Tells an error's place by the notebook's cell and line, since the student has never seen its script."""

from __future__ import annotations

import os

from .notebook_code import CELL_MARK, lines_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def by_cells(error: dict[str, Any], directory: str) -> dict[str, Any]:
    """Of what `describe_error` gives."""
    shown: list[str] = []
    place = None
    is_start = False
    for text in error["traceback"].split("\n"):
        if text.endswith(", in <notebook>") or (is_start and text.startswith("    ")):
            is_start = True
            continue
        is_start = False
        name, _, rest = text.removeprefix('  File "').partition('", line ')
        line, comma, function = rest.partition(",")
        if text.startswith('  File "') and line.isdecimal():
            place = cell_above(lines_of(os.path.join(directory, name)), int(line))
            if place:
                label, start = place
                function = "" if function == " in <module>" else comma + function
                text = f'  File "{name[:-3]}.ipynb", cell {label}, line {int(line) - start}{function}'
        elif place and error["phase"] == "compile" and not text.startswith(" "):
            text = counted_from(place[1], text)
        shown.append(text)
    error = error | {"traceback": "\n".join(shown)}
    if place and error["line"]:
        error |= {"cell": int(place[0].partition(" ")[0]), "line": error["line"] - place[1]}
    return error


def cell_above(lines: list[str], line: int) -> tuple[str, int] | None:
    """The cell's number with its label, and the line of its mark."""
    for start in range(min(line, len(lines)), 0, -1):
        label = lines[start - 1].removeprefix(CELL_MARK).partition(":")[0]
        if lines[start - 1].startswith(CELL_MARK) and label.partition(" ")[0].isdecimal():
            return label, start
    return None


def counted_from(start: int, message: str) -> str:
    """A syntax error may end in "on line 9" or "(detected at line 9)"."""
    before, word, rest = message.rpartition(" line ")
    number = rest.removesuffix(")")
    return f"{before}{word}{int(number) - start}{rest[len(number) :]}" if number.isdecimal() else message
