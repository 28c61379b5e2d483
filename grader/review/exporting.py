"""The files that the screen hands out. Each is made from a new grading, by the code that `grade` uses."""

from typing import NamedTuple

from grader.app.reviewing import Review
from grader.base.catalogue import load_catalogue
from grader.gradebook import DECISIONS_FILE
from grader.reports.exports.filled_sheet import fill_sheet
from grader.reports.formats import render
from grader.reports.handing_back import feedback_zip


class Export(NamedTuple):
    name: str
    data: bytes
    summary: str = ""
    warnings: tuple[str, ...] = ()
    """They may name students."""


def export(review: Review, what: str) -> Export:
    """`what` is `sheet`, `feedback`, `decisions`, or a format of `grade`."""
    if what == "decisions":
        return Export(DECISIONS_FILE, review.ledger.data)
    graded = review.regrade(counterexamples=what in ("feedback", "html"))
    gradebook, (intake, _, sheet), _ = graded
    catalogue = load_catalogue(review.course.locale)
    if what == "feedback":
        packed = feedback_zip(graded, catalogue)
        return Export("feedback.zip", packed.data, packed.summary, tuple(packed.warnings))
    if what == "sheet" and sheet:
        filled = fill_sheet(sheet, gradebook, intake.roster_rows, catalogue)
        summary = f"Grades filled in: {filled.filled} of {len(sheet.table.rows)}."
        return Export(f"filled.{sheet.table.document.format}", filled.data, summary, tuple(filled.warnings))
    return Export(f"grades.{what}", render(gradebook, what, catalogue))
