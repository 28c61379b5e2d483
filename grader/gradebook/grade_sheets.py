"""Reads the teacher's own grade sheet: where each grade goes, and out of how much."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

from grader.base import UsageError, listed, squeezed
from grader.gradebook.class_lists import ClassList, is_points_possible, read_class_list
from grader.gradebook.late_cells import status_parts
from grader.gradebook.rows import Document, Row
from grader.model import Course, name_with_id

# What Moodle's `Status` says of work that came in time; anything else is passed on, in whatever language.
_USUAL_STATUS = (
    "Submitted for grading, Graded, Not marked, In marking, Marking completed, In review, Ready for release, "
    "Released, Przesłane do oceny, Ocenione, Zur Bewertung abgegeben, Bewertet"
)


class GradeSheet(NamedTuple):
    table: ClassList
    grade_column: int
    maximums: list[Fraction | None]
    """For each person; `None` where the sheet sets none."""
    decimal_mark: str
    takes_bands: bool
    """The sheet wants a word from a scale, not a number."""

    def is_excused(self, place: int) -> bool:
        """A number would end Canvas's excusal, and `N/A` is where the work was never set."""
        cell = self.table.rows[place].cell(self.grade_column)
        return cell.lower() in ("ex", "excused", "n/a") and not self.takes_bands

    def remarks(self, places: Iterable[int]) -> list[str]:
        """What Moodle's worksheet says of these people that the teacher must know."""
        table = self.table
        usual = {"", *map(squeezed, _USUAL_STATUS.split(", "))}
        unusual, locked = [], []
        for at in sorted(places) if table.roster.system == "Moodle" else ():
            row, person = table.rows[at], table.roster.people[at]
            parts = status_parts(row.cell(table.columns.get("status")))
            if said := [part for part in parts if squeezed(part) not in usual]:
                unusual.append(f"{name_with_id(person.name, person.id)}: {', '.join(said)}")
            if squeezed(row.cell(table.columns.get("open"))) in ("no", "nie", "nein"):
                locked.append(name_with_id(person.name, person.id))
        remarks = {
            "Moodle flags these; only `late_rules` or `late` in decisions.yaml take off points": unusual,
            "Moodle will skip these rows, since their grades are locked in its gradebook": locked,
        }
        return [f"{what}. {'; '.join(whose)}." for what, whose in remarks.items() if whose]


def read_grade_sheet(document: Document, course: Course, named: Mapping[str, str]) -> GradeSheet:
    table = read_class_list(document, named)
    is_canvas = table.roster.system == "Canvas"
    column = (
        _canvas_column(table, course) if is_canvas and "grade" not in named else table.columns.get("grade")
    )
    if column is None:
        raise UsageError(
            f"{document.name} has no column of grades that the grader knows. Name it, as in: "
            f"--column grade=Points\nThe columns are: {listed(table.header.cells, 30)}"
        )
    if all(column in row.formulas for row in table.rows):
        raise UsageError(
            f"{document.name} computes `{table.header.cell(column)}` by formulas. Name the column "
            f"for the scores, as in: --column grade=Points\nThe columns are: {listed(table.header.cells, 30)}"
        )
    takes_bands = "scale" in table.columns and "max" not in table.columns
    if takes_bands:
        _require_bands_in_scale(table, course)
    if is_canvas:
        cells = [(_points_possible(table, column), column)] * len(table.rows)
    else:
        cells = [(row, table.columns["max"]) for row in table.rows if "max" in table.columns]
    maximums: list[Fraction | None] = [_maximum(table, row, at) for row, at in cells]
    if table.roster.system == "Moodle" and not cells and not takes_bands:
        raise UsageError(
            f"{document.name} has no column of maximum grades that the grader knows, so it cannot "
            'scale the scores. Name it, as in: --column max="Maximum Grade"\n'
            f"The columns are: {listed(table.header.cells, 30)}"
        )
    numbers = [row.cell(at) for row, at in cells] + [row.cell(column) for row in table.rows]
    marks = (match[1] for text in numbers if (match := re.fullmatch(r"[\d.,\s]*([.,])\d+", text)))
    # Moodle reads a point in every language, but English Moodle reads 7,5 as 7.
    mark = "." if table.roster.system == "Moodle" else next(marks, "," if table.separator == ";" else ".")
    return GradeSheet(table, column, maximums or [None] * len(table.rows), mark, takes_bands)


def read_number(text: str) -> Fraction | None:
    """The last dot or comma is the decimal mark."""
    match = re.fullmatch(r"(\d[\d.,]{0,20}?)(?:[.,](\d{1,20}))?([eE][-+]\d\d?)?", re.sub(r"[\s'’]", "", text))
    return Fraction(f"{re.sub('[.,]', '', match[1])}.{match[2] or 0}{match[3] or ''}") if match else None


def _maximum(table: ClassList, row: Row, column: int) -> Fraction:
    text = row.cell(column)
    maximum = read_number(text)
    place = f"{table.document.name}:{row.line}"
    if not maximum:
        raise UsageError(f"{place}: the maximum grade must be a number above 0, but it is `{text}`.")
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):
        raise UsageError(
            f"{place}: the mark in `{text}` may part thousands or decimals. Write it as 1000 or 1.00."
        )
    return maximum


def _points_possible(table: ClassList, column: int) -> Row:
    for row in table.other_rows:
        if is_points_possible(row) or read_number(row.cell(column)):
            return row
    raise UsageError(
        f"{table.document.name} lacks Canvas's row `Points Possible`. Export the gradebook again."
    )


def _canvas_column(table: ClassList, course: Course) -> int | None:
    """The only assignment, or the only one that is named after the only exercise."""
    names = {
        at: m[1] for at, cell in enumerate(table.header.cells) if (m := re.fullmatch(r"(.*)\(\d+\)\s*", cell))
    }
    if not names:  # A column that the teacher added has no number yet, but has its points.
        rows = [row for row in table.other_rows if is_points_possible(row)]
        names = {
            at: cell for at, cell in enumerate(table.header.cells) for r in rows if read_number(r.cell(at))
        }
    if len(names) > 1 and len(course.exercises) == 1:
        wanted = {squeezed(course.exercises[0].id), squeezed(course.exercises[0].title)}
        names = {at: name for at, name in names.items() if squeezed(name) in wanted} or names
    if len(names) > 1:
        headers = [table.header.cell(at) for at in names]
        raise UsageError(
            f'{table.document.name} has several assignments. Name one, as in: --column grade="{headers[0]}"\n'
            f"They are: {listed(headers, 50)}"
        )
    return next(iter(names), None)


def _require_bands_in_scale(table: ClassList, course: Course) -> None:
    """Moodle parts the steps with line breaks, or with three spaces in their place."""
    scale = re.split(r"\s*(?:[\r\n]| {3})\s*", table.rows[0].cell(table.columns["scale"]))
    if not course.grade_bands or not {grade for grade, _ in course.grade_bands} <= set(scale):
        raise UsageError(
            f"{table.document.name} takes grades from a scale: {listed(scale, 30)}. "
            "Use these words for `grade_bands` in grader.yaml."
        )
