"""Writes a class's results wherever the call says."""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from grader.app.grading import Graded
from grader.app.outputs import Output, Outputs
from grader.base import UsageError, listed
from grader.base.catalogue import load_catalogue
from grader.cli.console import tell, terminal_style
from grader.cli.delivery import deliver
from grader.cli.grade_options import GradeCall
from grader.cli.statuses import EXIT_NOT_JUDGED
from grader.model import Course, Gradebook, Status, name_with_id
from grader.reports.common import grouped_notes
from grader.reports.exports.filled_sheet import fill_sheet
from grader.reports.formats import REPORT_FORMATS, render
from grader.reports.terminal.score_table import render_table

_ON_SCREEN = Output(None, "table")


class ClassOutputs:
    """Checks every place as it is made, before any program runs."""

    def __init__(self, call: GradeCall, course: Course) -> None:
        self._call, self._course = call, course
        outputs = self._outputs = Outputs(course, call.work.paths(course))
        planned = self._planned = _plan(outputs, call.output_paths, call.format_name)
        feedback = call.feedback
        for path, name in planned:
            if path and not (call.work.sheet and name in ("csv", "xlsx")):
                outputs.require_no_sheet(path, name)
        self._is_zipped = feedback is not None and feedback.suffix.lower() == ".zip" and not feedback.is_dir()
        if feedback:
            outputs.require_free(feedback, is_folder=not self._is_zipped)
        self.explains = feedback is not None or any(output.format == "html" for output in planned)
        """Whether counterexamples would be shown."""

    def write(self, graded: Graded, warnings: list[str]) -> None:
        call, course, outputs, planned = self._call, self._course, self._outputs, self._planned
        gradebook, (intake, _, sheet), _ = graded
        feedback = call.feedback
        is_for_students = feedback or sheet or call.format_name == "gradescope"
        catalogue = load_catalogue(course.locale) if is_for_students else {}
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
        if feedback and self._is_zipped:
            from grader.reports.handing_back import feedback_zip

            packed = feedback_zip(graded, catalogue)
            deliver(outputs, Output(feedback, "zip"), packed.data, f". {packed.summary}")
            warnings += packed.warnings
        elif feedback:
            from grader.reports.handing_back import feedback_pages

            source = f"{call.work.paths(course)[0].resolve()} {sorted(call.exercise_ids)}"
            warnings += _write_pages(outputs, feedback, feedback_pages(graded, catalogue), planned, source)
        if sheet and (own := sheet.table.document.format) not in (output.format for output in planned):
            warnings.append(
                f"The sheet was used only as the list of the class. To fill it in, add: -o filled.{own}"
            )
        if _ON_SCREEN not in planned:
            warnings += _what_is_open(gradebook)
        if gradebook.has_grader_error:
            warnings.append(
                "Some cases could not be judged, through no fault of the students. "
                "Their grades are left blank."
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
