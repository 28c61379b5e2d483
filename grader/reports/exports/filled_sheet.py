"""The teacher's own sheet, with only its grade and feedback cells changed."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from grader.base import Catalogue, listed
from grader.gradebook import GradeSheet, Row, read_number
from grader.judging import format_points
from grader.model import Gradebook, Status
from grader.reports.common import scaled_points
from grader.reports.exports.feedback_cell import TOTAL, course_phrases, feedback_lines, title_of
from grader.reports.exports.shared_cell import SharedCells


class FilledSheet(NamedTuple):
    data: bytes
    filled: int
    """How many grades were written."""
    warnings: list[str]


def fill_sheet(
    sheet: GradeSheet, gradebook: Gradebook, rows: Mapping[str, int], catalogue: Catalogue
) -> FilledSheet:
    """`rows` gives each student's place among the sheet's people."""
    table, exercises = sheet.table, gradebook.exercises
    is_moodle = table.roster.system == "Moodle"
    titles = [*map(title_of, exercises), TOTAL.render(catalogue)]
    shared = SharedCells(is_moodle, titles, course_phrases(exercises, catalogue))
    changes: list[tuple[Row, Mapping[int, str]]] = []
    told: dict[str, list[str]] = defaultdict(list)
    graded = [
        student for student in gradebook.students if student.id in rows and student.status is Status.GRADED
    ]
    bearers = Counter(student.name for student in gradebook.students)
    for student in sorted(graded, key=lambda student: rows[student.id]):
        row, maximum = table.rows[rows[student.id]], sheet.maximums[rows[student.id]]
        name = student.name if bearers[student.name] == 1 else f"{student.name} [{student.id}]"
        in_sheet = partial(_scaled, student.max_score, maximum, sheet.decimal_mark)
        grade = student.grade if sheet.takes_bands else in_sheet(student.score or Fraction(0))
        before = row.cell(sheet.grade_column)
        if sheet.is_excused(rows[student.id]):
            told["Excused or not assigned, so left as they were"].append(f"{name} ({before}, earned {grade})")
            continue
        if sheet.grade_column in row.formulas:
            told["Your formulas were left as they were"].append(f"{name} (earned {grade})")
            continue
        if grade is None:
            told["Below the lowest of the `grade_bands`, so left as they were"].append(name)
            continue
        if before not in ("", "-", grade) and (
            sheet.takes_bands or read_number(before) != read_number(grade)
        ):
            told["Grades that were in the sheet have been replaced"].append(
                f"{name} ({before} is now {grade})"
            )
        if is_moodle and grade == "0":
            told["Some versions of Moodle skip a grade of 0. After the upload, check"].append(name)
        cells = {sheet.grade_column: grade}
        if (column := table.columns.get("feedback")) is not None and column not in row.formulas:
            lines = feedback_lines(exercises, student, in_sheet, catalogue)
            cells[column], is_unsure = shared.rewritten(row.cell(column), lines)
            if is_unsure:
                told["Words within the grader's old feedback were kept as yours. Check"].append(name)
        changes.append((row, cells))
    warnings = [f"{what}: {listed(names, 200)}." for what, names in told.items()]
    return FilledSheet(table.with_cells(changes), len(changes), warnings)


def _scaled(whole: Fraction, maximum: Fraction | None, decimal_mark: str, points: Fraction) -> str:
    return format_points(scaled_points(points, whole, maximum)).replace(".", decimal_mark)
