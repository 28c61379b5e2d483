"""One page for each student, ready to hand back. Built from the students' view alone."""

import re
import unicodedata
from dataclasses import replace

from grader.base import Catalogue
from grader.kinds import exercise_in_feedback, result_for_students
from grader.model import LARGEST_PICTURE_IN_FEEDBACK, Gradebook, StudentResult
from grader.reports.common import (
    distinct_failures,
    hidden_hints,
    review_sentences,
    telling_counterexample,
)
from grader.reports.html.statements import statement_sections
from grader.reports.html.work_views import WorkViews

_MOST_EXPLAINED = 10
_MOST_NAME_BYTES = 60
_WINDOWS_DEVICE = r"con|prn|aux|nul|(com|lpt)[0-9¹²³]"


def render_feedback(gradebook: Gradebook, catalogue: Catalogue) -> dict[str, bytes]:
    work_views = WorkViews(catalogue)
    template = work_views.pages.get_template("feedback.html")
    views = [exercise_in_feedback(exercise) for exercise in gradebook.exercises]
    statements = {view.id: statement_sections(view, LARGEST_PICTURE_IN_FEEDBACK) for view in views}
    files = {}
    taken: set[str] = set()
    for student in gradebook.students:
        works = []
        for exercise, view, whole in zip(gradebook.exercises, views, student.exercises, strict=True):
            result = result_for_students(exercise, whole)
            failures = distinct_failures(view, result)[:_MOST_EXPLAINED]
            result = replace(result, counterexample=telling_counterexample(result, failures))
            works.append((view, result, failures, work_views.listings(result.program)))
        page = template.render(
            title=gradebook.title,
            name=student.name,
            score=student.score,
            max_score=student.max_score,
            grade=student.grade,
            works=works,
            statements=statements,
            review_sentences=review_sentences,
            hidden_hints=hidden_hints,
        )
        files[_unused_name(student, taken)] = page.encode()
    return files


def _unused_name(student: StudentResult, taken: set[str]) -> str:
    """Valid on every system, and unique even where letter case does not count."""
    parts = dict.fromkeys(filter(None, map(_safe_part, (student.name, student.id))))
    stem = "_".join(parts) or "student"
    if re.fullmatch(_WINDOWS_DEVICE, stem, re.IGNORECASE):
        stem += "_"
    name, number = stem, 1
    while name.upper().casefold() in taken:
        number += 1
        name = f"{stem}_{number}"
    taken.add(name.upper().casefold())
    return f"{name}.html"


def _safe_part(text: str) -> str:
    words = "-".join(re.findall(r"\w+", unicodedata.normalize("NFC", text)))
    return words.encode()[:_MOST_NAME_BYTES].decode(errors="ignore")
