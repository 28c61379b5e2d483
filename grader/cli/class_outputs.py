"""Writes a class's results wherever the call says."""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from grader.app.grading import Graded
from grader.app.outputs import Output, Outputs
from grader.base import UsageError, listed
from grader.base.catalogue import load_catalogue
from grader.cli.console import tell
from grader.cli.delivery import deliver
from grader.cli.grade_options import GradeCall
from grader.cli.reporting import deliver_reports, plan_reports
from grader.cli.statuses import EXIT_NOT_JUDGED
from grader.model import Course


class ClassOutputs:
    """Checks every place as it is made, before any program runs."""

    def __init__(self, call: GradeCall, course: Course) -> None:
        self._call, self._course = call, course
        outputs = self._outputs = Outputs(course, call.work.paths(course))
        planned = self._planned = plan_reports(
            outputs, call.output_paths, call.format_name, bool(call.work.sheet)
        )
        feedback = call.feedback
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
        warnings += deliver_reports(outputs, planned, gradebook, sheet, intake.roster_rows, catalogue)
        if feedback and self._is_zipped:
            from grader.reports.handing_back import feedback_zip

            packed = feedback_zip(graded, catalogue)
            deliver(outputs, Output(feedback, "zip"), packed.data, f". {packed.summary}")
            warnings += packed.warnings
        elif feedback:
            from grader.reports.handing_back import feedback_pages

            source = f"{call.work.paths(course)[0].resolve()} {sorted(call.exercise_ids)}"
            warnings += _write_pages(outputs, feedback, feedback_pages(graded, catalogue), planned, source)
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
