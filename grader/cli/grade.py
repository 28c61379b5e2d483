"""`grader grade`: grades a class, and writes the results."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.console import progress_bar, terminal_style, warn
from grader.cli.destinations import FILLED_SHEET, Destination, plan_destinations, require_writable
from grader.cli.options import course_option, exercise_option, locale_option
from grader.cli.run_options import run_options
from grader.course.atomic_files import write_atomically
from grader.course.loading import load_course
from grader.engine.engine import Engine
from grader.engine.options import RunOptions
from grader.intake.decisions import read_decisions
from grader.intake.gathering import gather_students
from grader.model.course import Course
from grader.model.errors import UsageError
from grader.model.message import Catalogue
from grader.model.results import Gradebook, Status
from grader.model.submission import name_with_id
from grader.reports.catalogue import load_catalogue
from grader.reports.formats import FORMATS, render
from grader.workflows.deciding import file_choices
from grader.workflows.grading import grade_class

if TYPE_CHECKING:
    from grader.intake.grade_sheets import GradeSheet
    from grader.intake.roster import Roster

EXIT_GRADER_ERROR = 3
_COLUMN_ROLES = ("id", "name", "grade", "max", "feedback")
_PATH = click.Path(path_type=Path)


@click.command()
@click.argument("submissions", required=False, type=_PATH)
@course_option
@exercise_option
@click.option(
    "--format", "format_name", type=click.Choice(FORMATS), metavar="NAME", help=", ".join(FORMATS) + "."
)
@click.option(
    "-o",
    "--output",
    "outputs",
    type=_PATH,
    multiple=True,
    metavar="FILE",
    help="Write here, or with - to the screen; the extension picks the format (repeatable).",
)
@click.option("--feedback", type=_PATH, metavar="DIR", help="Write each student's feedback here.")
@click.option("--gradebook", "sheet_path", type=_PATH, metavar="SHEET.csv", help="Fill a copy of this sheet.")
@click.option("--roster", "roster_path", type=_PATH, metavar="FILE", help="The class, as a list or CSV.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="ROLE=HEADER",
    help="Name a column: " + ", ".join(_COLUMN_ROLES) + ".",
)
@click.option("--pattern", metavar="TEXT", help='How files are named, as "{name}_{id}_{file}".')
@locale_option
@click.option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler.")
@run_options
def command(
    submissions: Path | None,
    course_path: Path,
    exercise_ids: tuple[str, ...],
    format_name: str | None,
    outputs: tuple[Path, ...],
    feedback: Path | None,
    sheet_path: Path | None,
    roster_path: Path | None,
    columns: tuple[str, ...],
    pattern: str | None,
    locale: str | None,
    cluster: str | None,
    options: RunOptions,
) -> None:
    """Grade a folder or an LMS download (default: submissions/).

    \b
    grader grade
    grader grade -e life -o class.html
    grader grade download.zip --gradebook sheet.csv -o filled.csv --feedback out
    """
    destinations = plan_destinations(outputs, format_name, has_sheet=sheet_path is not None)
    course = load_course(course_path, exercise_ids)
    submissions = submissions or course.root / "submissions"
    inputs = [path for path in (submissions, sheet_path, roster_path) if path]
    for path in outputs:
        require_writable(path, course, inputs)
    if feedback:
        require_writable(feedback, course, inputs, is_folder=True)
    for problem in course.warnings:
        warn(str(replace(problem, is_warning=False)))

    decisions = read_decisions(course)
    sheet, roster = _read_class(course, sheet_path, roster_path, columns)
    intake = gather_students(
        course,
        submissions,
        every_exercise=bool(exercise_ids),
        pattern=pattern,
        roster=roster,
        choices=file_choices(decisions),
    )
    course = replace(course, exercises=intake.exercises)
    options = replace(options, cluster=cluster, private=(*options.private, *inputs))
    explains = feedback is not None or any(destination.format == "html" for destination in destinations)
    with Engine(course, options) as engine, progress_bar("Grading") as progress:
        gradebook = grade_class(
            engine,
            course,
            intake.students,
            notes=intake.notes,
            decisions=decisions,
            counterexamples=explains,
            progress=progress,
        )

    catalogue = (
        load_catalogue(locale or course.locale) if feedback or sheet or format_name == "gradescope" else {}
    )
    for destination in destinations:
        if sheet and destination.format == FILLED_SHEET:
            _write_sheet(destination, sheet, gradebook, intake.roster_rows, catalogue)
        else:
            _write_report(destination, gradebook, catalogue)
    if feedback:
        _write_feedback(feedback, gradebook, catalogue)
    if sheet and all(destination.format != FILLED_SHEET for destination in destinations):
        warn("The sheet was used only as the list of the class. To fill it in, add: -o filled.csv")
    _report_what_is_open(gradebook, destinations, engine.warnings)


def _read_class(
    course: Course, sheet_path: Path | None, roster_path: Path | None, columns: Sequence[str]
) -> tuple[GradeSheet | None, Roster | None]:
    named = {
        role.strip().lower(): header for role, _, header in (column.partition("=") for column in columns)
    }
    if not all(role in _COLUMN_ROLES and header.strip() for role, header in named.items()):
        raise UsageError(
            f"Write --column ROLE=HEADER, as in grade=Points. The roles: {', '.join(_COLUMN_ROLES)}."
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


def _write_report(destination: Destination, gradebook: Gradebook, catalogue: Catalogue) -> None:
    if destination == (None, "table"):
        from grader.reports.score_table import render_table

        click.echo(render_table(gradebook, terminal_style()).rstrip("\n"))
    else:
        _write(destination.path, render(gradebook, destination.format, catalogue))


def _write_sheet(
    destination: Destination,
    sheet: GradeSheet,
    gradebook: Gradebook,
    rows: Mapping[str, int],
    catalogue: Catalogue,
) -> None:
    from grader.reports.filled_sheet import fill_sheet

    filled = fill_sheet(sheet, gradebook, rows, catalogue)
    column = sheet.table.header.cell(sheet.grade_column)
    _write(
        destination.path,
        filled.data,
        f": `{column}` is filled in for {filled.filled} of {len(sheet.table.rows)}",
    )
    for warning in filled.warnings:
        warn(warning)


def _write(path: Path | None, data: bytes, detail: str = "") -> None:
    if path is None:
        click.echo(data, nl=False)
    else:
        write_atomically(path, data)
        _tell(f"Wrote {path}{detail}.")


def _write_feedback(folder: Path, gradebook: Gradebook, catalogue: Catalogue) -> None:
    from grader.reports.feedback import feedback_files

    for name, data in feedback_files(gradebook, catalogue).items():
        write_atomically(folder / name, data)
    _tell(f"Wrote a page for each student in {folder}{os.sep}")


def _tell(text: str) -> None:
    click.echo(terminal_style(sys.stderr).safe(text), err=True)


def _report_what_is_open(
    gradebook: Gradebook, destinations: Sequence[Destination], warnings: Sequence[str]
) -> None:
    """The table says all this itself; a file or a pipe might hide it from the teacher."""
    if (None, "table") not in destinations:
        for note in gradebook.notes:
            warn(str(note))
        for student in gradebook.students:
            for result in student.exercises:
                if result.status is Status.NEEDS_REVIEW:
                    who = name_with_id(student.name, student.id)
                    warn(f"{who}, {result.id}, needs review: {' '.join(map(str, result.notes))}")
    for warning in warnings:
        warn(warning)
    if gradebook.has_grader_error:
        warn("Some cases could not be judged, through no fault of the students. Their grades are left blank.")
        sys.exit(EXIT_GRADER_ERROR)
