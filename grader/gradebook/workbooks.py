"""Reads the tabs of an .xlsx workbook as rows of text."""

import io
import re
import warnings
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import openpyxl
from openpyxl.cell.read_only import EMPTY_CELL

from grader.base import UsageError
from grader.gradebook.rows import Changes, Row
from grader.gradebook.workbook_cells import with_new_cells

_MOST_ROWS, _MOST_COLUMNS = 20_000, 1_000
"""A sheet that was formatted down to its end lists a million empty rows."""


class Tab(NamedTuple):
    file: str
    title: str
    is_hidden: bool
    all_rows: Sequence[Row]
    workbook: bytes
    format: str = "xlsx"

    @property
    def name(self) -> str:
        return f"{self.file} [{self.title}]"

    @property
    def text(self) -> str:
        return "\n".join(",".join(row.cells) for row in self.all_rows)

    def rows(self, separator: str) -> Iterator[Row]:
        return iter(self.all_rows)

    def with_cells(self, separator: str, changes: Changes, kept: frozenset[int]) -> bytes:
        return with_new_cells(self.workbook, self.title, changes, kept)


def read_tabs(file: str, data: bytes) -> list[Tab]:
    """Those that hold anything."""
    try:
        with warnings.catch_warnings():
            # They tell what openpyxl would lose on saving, which it is never asked to do.
            warnings.simplefilter("ignore")
            shown, typed = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=results).worksheets
                for results in (True, False)
            )
            tabs = [
                Tab(file, sheet.title, sheet.sheet_state != "visible", _rows(sheet, twin), data)
                for sheet, twin in zip(shown, typed, strict=True)
            ]
    except Exception as error:  # A damaged workbook fails in zip, XML or openpyxl, each in its own way.
        raise UsageError(
            f"{file} cannot be read as an .xlsx workbook. Open it, and save it as .xlsx or CSV."
        ) from error
    if any(row.line == _MOST_ROWS for tab in tabs for row in tab.all_rows[-1:]):
        raise UsageError(f"{file} has a tab of {_MOST_ROWS:,} rows or more. Save the class's tab alone.")
    return [tab for tab in tabs if tab.all_rows]


def _rows(shown: Any, typed: Any) -> list[Row]:
    for sheet in (shown, typed):
        sheet.reset_dimensions()  # Some programs state them wrongly.
    rows = []
    for line, pair in enumerate(islice(zip(shown.rows, typed.rows, strict=True), _MOST_ROWS), 1):
        cells = list(islice(zip(*pair, strict=True), _MOST_COLUMNS))
        formulas = {at: source for at, (_, source) in enumerate(cells) if source.data_type == "f"}
        texts = [_text(cell, source) for cell, source in cells]
        if any(texts) and not any(map(_sums_up_its_column, formulas.values())):
            rows.append(Row(line, texts, formulas=frozenset(formulas)))
    width = max((len(row.cells) for row in rows), default=0)
    return [row._replace(cells=row.cells + [""] * (width - len(row.cells))) for row in rows]


def _text(cell: Any, source: Any) -> str:
    """As the teacher sees it. A formula whose result was not saved stays a formula."""
    value = None if cell is EMPTY_CELL else cell.value
    if value is None:
        return str(source.value) if source.data_type == "f" and cell.data_type == "n" else ""
    if isinstance(value, float):
        value = int(value) if value.is_integer() else round(value, 10)
    if type(value) is int and re.fullmatch("0+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    return str(value)


def _sums_up_its_column(cell: Any) -> bool:
    """A row with the class's average is nobody's."""
    column = rf"\$?{cell.column_letter}\$?"
    ranges = re.findall(rf"(?<![!$\w]){column}(\d+):{column}(\d+)", str(cell.value))
    return any(int(first) < int(last) < cell.row for first, last in ranges)
