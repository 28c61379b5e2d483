"""Looks for pairs of submissions that are alike. No program is run."""

from grader.analysis.similarity import Leads, find_leads
from grader.app.classes import ClassRequest, read_class
from grader.model import Course


def find_similar(
    course: Course, request: ClassRequest, least_similarity: float, warnings: list[str]
) -> Leads:
    intake = read_class(course, request, groups_as_one=True).intake
    warnings += intake.file_notes
    return find_leads(course, intake.students, least_similarity)
