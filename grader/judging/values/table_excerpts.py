"""Cuts from a table of any size the few rows and columns that a reader needs."""

import math
from typing import Any

from grader.base import snippet
from grader.judging.values.data import Table
from grader.judging.values.literals import literal
from grader.judging.values.scalars import Scalar
from grader.judging.values.tables import Array, Frame, Series
from grader.model import Excerpt, TableExcerpt

MOST_ROWS = 12
MOST_COLUMNS = 8
LONGEST_CELL = 32
GAP = "…"
LABELS = -1
"""As a row, the header; as a column, the index."""

Cell = tuple[int, int]
"""Its row and column. An array's columns are its last axis, if it has several."""


def excerpt_of_table(table: Table, mark: Cell | None = None) -> Excerpt:
    assert isinstance(table, Array | Frame)
    width = width_of_table(table)
    height = len(table.index.cells) if isinstance(table, Frame) else len(table.cells) // (width or 1)
    rows = _window(height, mark[0] if mark else 0, MOST_ROWS)
    columns = _window(width, mark[1] if mark else 0, MOST_COLUMNS)
    cells = tuple(
        tuple(
            GAP if row is None or column is None else _text(table, row, column, (row, column) == mark)
            for column in columns
        )
        for row in rows
    )
    shown = (rows.index(mark[0]), columns.index(mark[1])) if mark else None
    return Excerpt(
        tuple("  ".join(row) for row in cells),
        total_lines=len(cells),
        mark=shown and (shown[0], sum(len(cell) + 2 for cell in cells[shown[0]][: shown[1]])),
        table=TableExcerpt(snippet(table.type_name), table.shape, cells, shown),
    )


def width_of_table(table: Array | Frame) -> int:
    return table.shape[-1] if len(table.shape) > 1 else 1


def position_in(shape: tuple[int, ...], offset: int) -> str:
    """As it is written between an array's brackets."""
    return ", ".join(str(offset // math.prod(shape[axis + 1 :]) % size) for axis, size in enumerate(shape))


def _window(count: int, centre: int, most: int) -> list[int | None]:
    """The labels, then positions around `centre`. `None` stands for those left out."""
    start = max(min(centre - most // 2, count - most), 0)
    end = min(start + most, count)
    return [LABELS, *[None] * (start > 0), *range(start, end), *[None] * (end < count)]


def _text(table: Array | Frame, row: int, column: int, is_marked: bool) -> str:
    if isinstance(table, Frame):
        if row == column == LABELS:
            return _shown(table.index.name) if any(table.index.names) else ""
        if row == LABELS:
            is_nameless = isinstance(table, Series) and table.name is None
            return "" if is_nameless else _shown(table.columns.cells[column], is_marked)
        return _shown((table.index.cells if column == LABELS else table.data[column])[row], is_marked)
    if row == LABELS:
        return str(column) if column != LABELS and len(table.shape) > 1 else ""
    if column == LABELS:
        return position_in(table.shape[:-1] or table.shape, row)
    return _shown(table.cells[row * width_of_table(table) + column], is_marked)


def _shown(value: Any, is_exact: bool = False) -> str:
    """As pandas prints it; or so that `'1'` and `1`, or two close numbers, can be told apart."""
    if isinstance(value, float) and math.isnan(value):
        text = "NaN"
    elif isinstance(value, Scalar) and value.name == "Interval":
        left, right, closed = value.arguments
        opening, closing = "[("[closed in ("right", "neither")], "])"[closed in ("left", "neither")]
        text = f"{opening}{_shown(left)}, {_shown(right)}{closing}"
    elif isinstance(value, Scalar):
        text = value.arguments[0]
    elif is_exact:
        text = literal(value)
    elif isinstance(value, float):
        text = repr(round(value, 6) if abs(value) >= 1 else float(f"{value:.6g}"))
    elif isinstance(value, tuple):
        text = ", ".join(map(_shown, value[:LONGEST_CELL]))
    else:
        text = value if isinstance(value, str) else literal(value)
    return snippet(text, LONGEST_CELL)
