"""Reads the sheet or the roster that `grader grade` is given."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from grader.model.course import Course
from grader.model.errors import UsageError

if TYPE_CHECKING:
    from grader.intake.grade_sheets import GradeSheet
    from grader.intake.roster import Roster

COLUMN_ROLES = ("id", "name", "grade", "max", "feedback", "group")


def read_class(
    course: Course, sheet_path: Path | None, roster_path: Path | None, columns: Sequence[str]
) -> tuple[GradeSheet | None, Roster | None]:
    named = {
        role.strip().lower(): header for role, _, header in (column.partition("=") for column in columns)
    }
    if not all(role in COLUMN_ROLES and header.strip() for role, header in named.items()):
        raise UsageError(
            f"Write --column ROLE=HEADER, as in grade=Points. The roles: {', '.join(COLUMN_ROLES)}."
        )
    if sheet_path and roster_path:
        raise UsageError("The sheet already lists the class. Leave out --roster.")
    if sheet_path:
        from grader.intake.grade_sheets import read_grade_sheet

        sheet = read_grade_sheet(sheet_path, course, named)
        return sheet, sheet.table.roster
    if roster_path:
        from grader.intake.class_lists import read_roster

        return None, read_roster(roster_path, course.legacy_encoding, named)
    if named:
        raise UsageError("--column names a column of --gradebook or --roster, but neither was given.")
    return None, None
