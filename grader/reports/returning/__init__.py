"""The way back: feedback in one zip, named as the LMS that the download came from wants it."""

from grader.reports.returning.packing import FeedbackZip, pack_feedback
