"""The script that a notebook becomes: `HEADER`, then each code cell under a line that gives its number.

Whatever reads Python can read it, and `running/harness/cells.py` runs it one cell at a time.
"""

import re
from typing import NamedTuple

from grader.base.messages import Message, say

HEADER = "# The code cells of a notebook. Cells are counted from its top, text cells too."
CELL_MARK = "# %% cell "
MAX_NOTEBOOKS_MIB = 200
"""One person's notebooks as saved, with their pictures. Only their code counts as the program."""


class ScriptCell(NamedTuple):
    number: int
    start: int
    """The script's line that holds its mark, so that its own line `n` is the script's `start + n`."""
    code: str


def looks_like_notebook(data: bytes) -> bool:
    """As saved, whatever it is called, and even if it is cut short."""
    starts = data[:100].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")
    return starts and bool(re.search(rb'"cell_type":\s*"(?:co|markdown|raw)|"nbformat":', data))


def is_notebook_script(source: str | bytes) -> bool:
    return source.startswith(HEADER) if isinstance(source, str) else source.startswith(HEADER.encode())


def script_cells(source: str | bytes) -> list[ScriptCell]:
    """Empty for any other Python. What stands above the first mark is cell 0."""
    if not is_notebook_script(source):
        return []
    text = source if isinstance(source, str) else source.decode(errors="replace")
    cells, start = [], 1
    for piece in text.split(f"\n{CELL_MARK}"):
        mark, _, code = piece.partition("\n")
        number = re.match(r"[0-9]{1,6}", mark)
        cells.append(ScriptCell(int(number[0]) if number else 0, start, code))
        start += piece.count("\n") + 1
    return cells


def cell_at(source: str | bytes, line: int) -> ScriptCell | None:
    return next((cell for cell in reversed(script_cells(source)) if cell.start < line), None)


def line_in_cell(line: int, cell: int | None) -> int | Message:
    """What follows the word "line" in a sentence."""
    return line if cell is None else say("{line} of cell {cell}", line=line, cell=cell)


def shown_name(name: str, source: str | bytes) -> str:
    """As its author knows the file."""
    return re.sub(r"\.py$", ".ipynb", name) if is_notebook_script(source) else name


def shown_place(name: str, source: str | bytes, line: int) -> str:
    """Such as `life.py:17`, or `life.ipynb, cell 3:2`."""
    cell = cell_at(source, line)
    return f"{shown_name(name, source)}, cell {cell.number}:{line - cell.start}" if cell else f"{name}:{line}"
