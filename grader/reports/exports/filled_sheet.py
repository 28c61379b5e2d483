"""The teacher's own sheet, with only its grade and feedback cells changed."""

import html
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from grader.base import Catalogue, listed
from grader.gradebook import GradeSheet, Row, read_number
from grader.judging import format_points
from grader.model import Gradebook, Status, StudentResult
from grader.reports.exports.csv_report import without_formula
from grader.reports.exports.feedback_cell import feedback_summary

FEEDBACK_MARK = "[grader]"
"""What stands before it in a cell is the teacher's, and is kept; what follows is replaced by a regrade."""


class FilledSheet(NamedTuple):
    data: bytes
    filled: int
    """How many grades were written."""
    warnings: list[str]


def fill_sheet(
    sheet: GradeSheet, gradebook: Gradebook, rows: Mapping[str, int], catalogue: Catalogue
) -> FilledSheet:
    """`rows` gives each student's place among the sheet's people."""
    table = sheet.table
    changes: list[tuple[Row, Mapping[int, str]]] = []
    replaced = []
    graded = [
        student for student in gradebook.students if student.id in rows and student.status is Status.GRADED
    ]
    for student in sorted(graded, key=lambda student: rows[student.id]):
        row = table.rows[rows[student.id]]
        grade = _grade(sheet, student, sheet.maximums[rows[student.id]])
        before = row.cell(sheet.grade_column)
        if before not in ("", "-", grade) and (
            sheet.takes_bands or read_number(before) != read_number(grade)
        ):
            replaced.append(f"{student.name} ({before} is now {grade})")
        cells = {sheet.grade_column: grade}
        if (column := table.columns.get("feedback")) is not None:
            summary = feedback_summary(gradebook, student, catalogue)
            cells[column] = _feedback(row.cell(column), summary, table.roster.system == "Moodle")
        changes.append((row, cells))
    warnings = (
        [f"Grades that were in the sheet have been replaced: {listed(replaced, 200)}."] if replaced else []
    )
    return FilledSheet(table.document.with_cells(table.separator, changes), len(changes), warnings)


def _grade(sheet: GradeSheet, student: StudentResult, maximum: Fraction | None) -> str:
    if sheet.takes_bands:
        return student.grade or ""
    score = student.score or Fraction(0)
    if maximum is not None and student.max_score:
        # Moodle skips a grade that rounding has lifted above the maximum.
        score = min(score / student.max_score * maximum, Fraction(int(maximum * 100), 100))
    return format_points(score).replace(".", sheet.decimal_mark)


def _feedback(before: str, summary: str, is_html: bool) -> str:
    """Moodle shows the cell as HTML, so a student's text must be escaped there."""
    lines = [FEEDBACK_MARK + " " + without_formula(summary.strip())]
    if is_html:
        lines = html.escape(lines[0], quote=False).splitlines()
    kept = before.partition(FEEDBACK_MARK)[0].strip().removesuffix("<br>")
    return ("<br>" if is_html else "\n").join([kept, *lines] if kept else lines)
