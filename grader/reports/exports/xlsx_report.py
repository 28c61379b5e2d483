"""The scores as an Excel workbook. Every cell has a type, so text is never taken for anything else."""

import io

import xlsxwriter

from grader.base import printable
from grader.model import Gradebook
from grader.reports.exports.score_rows import Cell, score_rows

_LONGEST_CELL = 32_767
_WIDEST_COLUMN = 60


def render_xlsx(gradebook: Gradebook) -> bytes:
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as workbook:
        rows = score_rows(gradebook)
        scores = _add_sheet(workbook, "Scores", rows)
        scores.freeze_panes(1, 2)
        scores.autofilter(0, 0, len(rows) - 1, len(rows[0]) - 1)
        if gradebook.notes:
            _add_sheet(workbook, "Notes", [[printable(str(note))] for note in ("notes", *gradebook.notes)])
    return stream.getvalue()


def _add_sheet(
    workbook: xlsxwriter.Workbook, name: str, rows: list[list[Cell]]
) -> xlsxwriter.worksheet.Worksheet:
    sheet = workbook.add_worksheet(name)
    heading = workbook.add_format({"bold": True, "bottom": 1})
    # The text format keeps a cell text even after the teacher edits it.
    text = workbook.add_format({"num_format": "@"})
    decimals = workbook.add_format({"num_format": "0.00"})
    for column, cells in enumerate(zip(*rows, strict=True)):
        width = max(len(cell) if isinstance(cell, str) else 5 for cell in cells)
        sheet.set_column(column, column, min(width + 3, _WIDEST_COLUMN))
        for row, cell in enumerate(cells):
            if isinstance(cell, str) and cell:
                # XlsxWriter would copy a string that starts with <r> into the XML as it is.
                cell = " " * cell.startswith("<r>") + cell
                sheet.write_string(row, column, cell[:_LONGEST_CELL], text if row else heading)
            elif cell is not None and not isinstance(cell, str):
                sheet.write_number(row, column, float(cell), decimals if cell.denominator > 1 else None)
    return sheet
