"""Reads a class's work, in the same way for every use case."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from grader.base import CourseError, UsageError
from grader.gradebook import (
    Decision,
    GradeSheet,
    file_choices,
    open_list,
    read_decisions,
    read_grade_sheet,
    read_roster,
)
from grader.intake import Intake, gather_students
from grader.model import Course, Roster, Student

COLUMN_ROLES = ("id", "name", "grade", "max", "feedback", "group")


@dataclass(frozen=True)
class ClassRequest:
    """Where the work is, and how to tell whose it is."""

    submissions: Path | None = None
    """A folder or a download; by default the course's own."""
    pattern: str | None = None
    roster: Path | None = None
    sheet: Path | None = None
    columns: Sequence[str] = ()
    """Each as `ROLE=HEADER`."""
    tab: str | None = None
    """Of a roster or a sheet that is a workbook."""
    keeps_files: bool = False
    """Whether each student's `files` are kept, for a person to look at."""

    def paths(self, course: Course) -> list[Path]:
        """Everything that will be read, the work first."""
        work = self.submissions or course.root / "submissions"
        return [work, *filter(None, (self.roster, self.sheet))]


class ClassWork(NamedTuple):
    intake: Intake
    decisions: list[Decision]
    sheet: GradeSheet | None


def read_class(
    course: Course,
    request: ClassRequest,
    groups_as_one: bool = False,
    decisions: list[Decision] | None = None,
) -> ClassWork:
    sheet, roster = read_class_list(course, request)
    decisions = read_decisions(course) if decisions is None else decisions
    intake = gather_students(
        course,
        request.paths(course)[0],
        pattern=request.pattern,
        roster=roster,
        choices=file_choices(decisions),
        groups_as_one=groups_as_one,
        keeps_files=request.keeps_files,
    )
    return ClassWork(intake, decisions, sheet)


def students_so_far(course: Course, request: ClassRequest, warnings: list[str]) -> tuple[Student, ...]:
    """For what is worth doing before anything is handed in, when the usual folder may be empty."""
    if request != ClassRequest():
        return read_class(course, request).intake.students
    [folder] = request.paths(course)
    if not folder.is_dir() or all(path.name.startswith(".") for path in folder.iterdir()):
        return ()
    try:
        return read_class(course, request).intake.students
    except CourseError:
        raise
    except UsageError as error:
        warnings.append(f"No student's work was read. {error}")
        return ()


def read_class_list(course: Course, request: ClassRequest) -> tuple[GradeSheet | None, Roster | None]:
    pairs = (column.partition("=") for column in request.columns)
    named = {role.strip().lower(): header for role, _, header in pairs}
    if not all(role in COLUMN_ROLES and header.strip() for role, header in named.items()):
        raise UsageError(
            f"Write --column ROLE=HEADER, as in grade=Points. The roles: {', '.join(COLUMN_ROLES)}."
        )
    if request.sheet and request.roster:
        raise UsageError("The sheet already lists the class. Leave out --roster.")
    if (path := request.sheet or request.roster) is None:
        if named or request.tab:
            flag = "--column names a column" if named else "--tab names a tab"
            raise UsageError(f"{flag} of --gradebook or --roster, but neither was given.")
        return None, None
    document = open_list(path, course.legacy_encoding, named, request.tab)
    if request.roster:
        return None, read_roster(document, named)
    if path.suffix.lower() == ".xlsm":
        raise UsageError(f"{path} holds macros, and cannot be filled. Save a copy as .xlsx.")
    sheet = read_grade_sheet(document, course, named)
    return sheet, sheet.table.roster
