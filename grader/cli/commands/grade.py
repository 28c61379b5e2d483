"""`grader grade`: grades a class, and writes the results."""

import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from grader.app.classes import ClassRequest
from grader.app.grading import grade_class
from grader.app.outputs import Output, Outputs
from grader.base import UsageError, listed
from grader.base.catalogue import load_catalogue
from grader.cli.console import progress_bar, tell, terminal_style, warnings_at_end
from grader.cli.delivery import deliver
from grader.cli.options import PATH, class_options, course_option, exercise_option, locale_option, run_options
from grader.cli.statuses import EXIT_NOT_JUDGED
from grader.course import load_course
from grader.engine import RunOptions
from grader.model import Gradebook, Reveal, Status, name_with_id
from grader.reports.common import as_in_sheet, grouped_notes
from grader.reports.exports.filled_sheet import fill_sheet
from grader.reports.formats import REPORT_FORMATS, render
from grader.reports.terminal.score_table import render_table

_ON_SCREEN = Output(None, "table")


@click.command()
@class_options
@course_option
@exercise_option
@click.option(
    "--format",
    "format_name",
    type=click.Choice(REPORT_FORMATS),
    metavar="NAME",
    help=", ".join(REPORT_FORMATS) + ".",
)
@click.option(
    "-o",
    "--output",
    "output_paths",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="Write here, or with - to the screen; the extension picks the format (repeatable).",
)
@click.option(
    "--feedback", type=PATH, metavar="DIR|X.zip", help="Write each student's feedback; a zip goes to the LMS."
)
@click.option("--gradebook", "sheet_path", type=PATH, metavar="SHEET", help="Fill a copy of this sheet.")
@click.option(
    "--reveal",
    type=click.Choice([mode.value for mode in Reveal]),
    help="What feedback tells of hidden cases (default: each exercise's `reveal`).",
)
@locale_option
@click.option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler.")
@run_options
def command(
    work: ClassRequest,
    course_path: Path,
    exercise_ids: tuple[str, ...],
    format_name: str | None,
    output_paths: tuple[Path, ...],
    feedback: Path | None,
    sheet_path: Path | None,
    reveal: str | None,
    locale: str | None,
    cluster: str | None,
    options: RunOptions,
) -> None:
    """Grade a folder or an LMS download (default: submissions/).

    \b
    grader grade
    grader grade -e life -o class.html
    grader grade download.zip --gradebook sheet.csv -o filled.csv --feedback back.zip
    """
    course = load_course(course_path, exercise_ids)
    if reveal:
        course = replace(course, exercises=tuple(replace(e, reveal=Reveal(reveal)) for e in course.exercises))
    work = replace(work, sheet=sheet_path)
    outputs, warnings = Outputs(course, work.paths(course)), warnings_at_end()
    planned = _plan(outputs, output_paths, format_name)
    for path, name in planned:
        if path and not (sheet_path and name in ("csv", "xlsx")):
            outputs.require_no_sheet(path, name)
    is_zipped = feedback is not None and feedback.suffix.lower() == ".zip" and not feedback.is_dir()
    if feedback:
        outputs.require_free(feedback, is_folder=not is_zipped)
    explains = feedback is not None or any(output.format == "html" for output in planned)
    with progress_bar("Grading") as progress:
        options = replace(options, cluster=cluster)
        gradebook, (intake, _, sheet), _ = grade_class(
            course, work, options, warnings, counterexamples=explains, progress=progress
        )

    catalogue = (
        load_catalogue(locale or course.locale) if feedback or sheet or format_name == "gradescope" else {}
    )
    for output in planned:
        if sheet and output.format == sheet.table.document.format:
            filled = fill_sheet(sheet, gradebook, intake.roster_rows, catalogue)
            column = sheet.table.header.cell(sheet.grade_column)
            deliver(
                outputs,
                output,
                filled.data,
                f": `{column}` is filled in for {filled.filled} of {len(sheet.table.rows)}.",
            )
            warnings += filled.warnings
        elif output == _ON_SCREEN:
            click.echo(render_table(gradebook, terminal_style()), nl=False)
        else:
            deliver(outputs, output, render(gradebook, output.format, catalogue))
    maximums = {id: sheet.maximums[row] for id, row in intake.roster_rows.items()} if sheet else {}
    returned = as_in_sheet(gradebook, maximums) if feedback else gradebook
    if feedback and is_zipped:
        from grader.reports.html.feedback import render_feedback
        from grader.reports.returning import pack_feedback

        packed = pack_feedback(
            returned, intake.addresses, partial(render_feedback, catalogue=catalogue), catalogue
        )
        deliver(outputs, Output(feedback, "zip"), packed.data, f". {packed.summary}")
        warnings += packed.warnings
    elif feedback:
        from grader.reports.html.feedback import render_feedback

        pages = render_feedback(returned, catalogue)
        graded = f"{work.paths(course)[0].resolve()} {sorted(exercise_ids)}"
        warnings += _write_pages(outputs, feedback, pages, planned, graded)
    if sheet and (own := sheet.table.document.format) not in (output.format for output in planned):
        warnings.append(
            f"The sheet was used only as the list of the class. To fill it in, add: -o filled.{own}"
        )
    if _ON_SCREEN not in planned:
        warnings += _what_is_open(gradebook)
    if gradebook.has_grader_error:
        warnings.append(
            "Some cases could not be judged, through no fault of the students. Their grades are left blank."
        )
        sys.exit(EXIT_NOT_JUDGED)


def _write_pages(
    outputs: Outputs, folder: Path, pages: dict[str, bytes], planned: Sequence[Output], graded: str
) -> Iterator[str]:
    """Yields warnings."""
    from grader.app.feedback_folder import write_feedback_folder

    reports = {output.path.resolve() for output in planned if output.path}
    for path in (folder / name for name in pages):
        if path.resolve() in reports:
            raise UsageError(f"No feedback was written, since -o and a student's page are both {path}.")
    removed, kept = write_feedback_folder(outputs, folder, pages, graded)
    tell(f"Wrote a page for each student in {folder}{os.sep}")
    if removed:
        tell(f"Removed the outdated pages of an earlier grading: {listed(removed)}")
    if kept:
        yield f"{folder} also holds pages from the grading of other work, which were left: {listed(kept)}"


def _plan(outputs: Outputs, paths: Sequence[Path], format_name: str | None) -> list[Output]:
    if format_name and len(paths) > 1:
        raise UsageError("With several -o, each file's extension gives its format. Leave out --format.")
    if format_name == "xlsx" and not paths and sys.stdout.isatty():
        raise UsageError("An xlsx file cannot be shown here. Name a file, as in: -o grades.xlsx")
    return [outputs.plan(path, format_name, REPORT_FORMATS) for path in paths or [Path("-")]]


def _what_is_open(gradebook: Gradebook) -> Iterator[str]:
    """The table says all this itself; a file or a pipe might hide it from the teacher."""
    yield from map(str, gradebook.notes)
    for student in gradebook.students:
        for result in student.exercises:
            if result.status is Status.NEEDS_REVIEW and not result.is_only_unmarked:
                who = name_with_id(student.name, student.id)
                yield f"{who}, {result.id}, needs review: {' '.join(map(str, result.notes))}"
            elif any(comment.is_stale for comment in result.comments):
                yield f"{name_with_id(student.name, student.id)}, {result.id}: a comment is out of date."
    for group in grouped_notes(gradebook, under_review=True):
        if group.is_routine:
            yield f"{group.exercise_id}: {group.note}"
