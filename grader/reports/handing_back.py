"""A graded class's feedback, with the points as the sheet has them."""

from functools import partial

from grader.app.grading import Graded
from grader.base import Catalogue
from grader.model import Gradebook
from grader.reports.common import as_in_sheet
from grader.reports.html.feedback import render_feedback
from grader.reports.returning import FeedbackZip, pack_feedback


def feedback_pages(graded: Graded, catalogue: Catalogue) -> dict[str, bytes]:
    return render_feedback(_as_returned(graded), catalogue)


def feedback_zip(graded: Graded, catalogue: Catalogue) -> FeedbackZip:
    render = partial(render_feedback, catalogue=catalogue)
    return pack_feedback(_as_returned(graded), graded.work.intake.addresses, render, catalogue)


def _as_returned(graded: Graded) -> Gradebook:
    intake, _, sheet = graded.work
    maximums = {id: sheet.maximums[row] for id, row in intake.roster_rows.items()} if sheet else {}
    return as_in_sheet(graded.gradebook, maximums)
