"""The class report: one HTML file that needs no network.

Each student's source and differences are stored as text, compressed in a large class, and
become elements only when they are opened. That keeps the page quick with a thousand students.
"""

import base64
import zlib
from collections.abc import Callable
from typing import NamedTuple

from markupsafe import Markup

from grader.model import Exercise, ExerciseResult, Gradebook, Verdict
from grader.reports.common import (
    MARKS,
    STATUS_WORDS,
    Failure,
    distinct_failures,
    grouped_notes,
    hardest_first,
    is_changed_by_hand,
    left_out,
    missing_work,
    percent,
    rates_by_exercise,
    shared_mistakes,
    student_labels,
    summarise,
    verdicts_in,
)
from grader.reports.html.gallery import galleries
from grader.reports.html.work_views import WorkViews

_MOST_EXPLAINED = 8
_MOST_UNPACKED = 100
"""Up to so many students, the file is small enough to stay text that any tool can search."""
_CELLS = {
    verdict: f'<td class={mark.look} title="{mark.label}">{mark.symbol}' for verdict, mark in MARKS.items()
} | {Verdict.PASSED: f"<td class=green>{MARKS[Verdict.PASSED].symbol}"}


class _Parts(NamedTuple):
    """Explanations, each stored once however many students share it."""

    render: Callable[[Exercise, Failure], Markup]
    numbers: dict[object, int]
    html: list[Markup]

    def numbers_for(self, exercise: Exercise, result: ExerciseResult) -> list[int]:
        numbers = []
        for failure in distinct_failures(exercise, result)[:_MOST_EXPLAINED]:
            key = exercise.id, failure.result, len(failure.repeats)
            if key not in self.numbers:
                self.numbers[key] = len(self.html)
                self.html.append(self.render(exercise, failure))
            numbers.append(self.numbers[key])
        return numbers


def render_class_report(gradebook: Gradebook) -> str:
    views = WorkViews()
    views.pages.tests["changed"] = is_changed_by_hand
    parts = _Parts(views.macros["failure"], {}, [])
    summary = summarise(gradebook)
    only = gradebook.exercises[0] if len(gradebook.exercises) == 1 else None
    return views.pages.get_template("class_report.html").render(
        gradebook=gradebook,
        title=(only.title or only.id) if only else gradebook.title or "Scores",
        summary=summary,
        left_out=left_out(gradebook, summary),
        full_marks=sum(student.score == student.max_score for student in gradebook.students),
        labels=student_labels(gradebook.students),
        numbers={student.id: number for number, student in enumerate(gradebook.students)},
        has_grades=any(student.grade for student in gradebook.students),
        rates=rates_by_exercise(summary),
        hardest=hardest_first(summary),
        missing=missing_work(gradebook),
        stored=_packed if len(gradebook.students) > _MOST_UNPACKED else Markup,
        mistakes=shared_mistakes(gradebook),
        reviews=grouped_notes(gradebook, under_review=True),
        notes=grouped_notes(gradebook, under_review=False),
        verdicts=verdicts_in(gradebook),
        parts=parts,
        galleries=galleries(gradebook),
        listings=views.listings,
        case_cells=_case_cells,
        percent=percent,
        STATUS_WORDS=STATUS_WORDS,
    )


def _packed(html: str) -> str:
    return base64.b64encode(zlib.compress(html.encode(errors="backslashreplace"))).decode()


def _case_cells(exercise: Exercise, result: ExerciseResult) -> Markup:
    """Made here because a template is too slow for tens of thousands of cells."""
    cells = {case.name: _CELLS[case.verdict] for case in result.cases}
    return Markup("".join(cells.get(case.name, "<td>") for case in exercise.cases))
