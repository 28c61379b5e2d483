"""The scores as CSV: plain, or for an Excel that writes decimal commas."""

import csv
import io
import re

from grader.judging import format_points
from grader.model import Gradebook
from grader.reports.exports.score_rows import Cell, score_rows


def render_csv(gradebook: Gradebook) -> str:
    return _written([[_plain(cell) for cell in row] for row in score_rows(gradebook)], ",")


def render_semicolon_csv(gradebook: Gradebook) -> str:
    """Excel takes a file for UTF-8 only if it starts with a byte order mark."""
    return "\ufeff" + _written([[_for_excel(cell) for cell in row] for row in score_rows(gradebook)], ";")


def without_formula(text: str) -> str:
    """Also after a separator or a line break, where a spreadsheet set to another dialect starts a cell."""
    return re.sub(r'(^|[;,\t\r\n])([ "]*[=+@-])', r"\1'\2", text)


def _plain(cell: Cell) -> str:
    if cell is None:
        return ""
    return without_formula(cell) if isinstance(cell, str) else format_points(cell)


def _for_excel(cell: Cell) -> str:
    if not isinstance(cell, str):
        return _plain(cell).replace(".", ",")
    # Excel would make 123 of 00123, and a date of 1-2.
    is_rewritten = re.fullmatch(r"\d[\d\s.,:/eE%-]*", cell) and not re.fullmatch(r"0|[1-9]\d{0,10}", cell)
    return f"'{cell}" if is_rewritten else without_formula(cell)


def _written(rows: list[list[str]], separator: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()
