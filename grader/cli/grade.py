"""`grader grade`: grades a class, and writes the results."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import click

from grader.cli.console import progress_bar, warn
from grader.cli.destinations import FILLED_SHEET, plan_destinations, require_writable
from grader.cli.grade_input import COLUMN_ROLES, read_class
from grader.cli.grade_output import report_what_is_open, write_feedback, write_report, write_sheet
from grader.cli.options import course_option, exercise_option, locale_option
from grader.cli.run_options import run_options
from grader.course.loading import load_course
from grader.engine.engine import Engine
from grader.engine.options import RunOptions
from grader.reports.catalogue import load_catalogue
from grader.reports.formats import FORMATS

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
    help="Name a column: " + ", ".join(COLUMN_ROLES) + ".",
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

    sheet, roster = read_class(course, sheet_path, roster_path, columns)
    options = replace(options, cluster=cluster, private=(*options.private, *inputs))
    explains = feedback is not None or any(destination.format == "html" for destination in destinations)
    with Engine(course, options) as engine, progress_bar("Grading") as progress:
        # The fork servers start on another processor while the rest loads and the class is read.
        engine.warm_up_for(submissions)
        from grader.intake.decisions import read_decisions
        from grader.intake.gathering import gather_students
        from grader.workflows.deciding import file_choices
        from grader.workflows.grading import grade_class

        decisions = read_decisions(course)
        intake = gather_students(
            course,
            submissions,
            every_exercise=bool(exercise_ids),
            pattern=pattern,
            roster=roster,
            choices=file_choices(decisions),
        )
        gradebook = grade_class(
            engine,
            replace(course, exercises=intake.exercises),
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
            write_sheet(destination, sheet, gradebook, intake.roster_rows, catalogue)
        else:
            write_report(destination, gradebook, catalogue)
    if feedback:
        write_feedback(feedback, gradebook, catalogue)
    if sheet and all(destination.format != FILLED_SHEET for destination in destinations):
        warn("The sheet was used only as the list of the class. To fill it in, add: -o filled.csv")
    report_what_is_open(gradebook, destinations, engine.warnings)
