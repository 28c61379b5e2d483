"""The class as rows and columns, for every kind of spreadsheet."""

from fractions import Fraction

from grader.base import printable
from grader.model import ExerciseResult, Gradebook, Verdict
from grader.reports.common import mark_sentences, notes_and_comments

Cell = str | Fraction | None
"""`None` is a blank: no grade, which is not a zero."""


def score_rows(gradebook: Gradebook) -> list[list[Cell]]:
    """A header, then a row per student. One exercise gives a column per case and mark; several, one each."""
    first = gradebook.students[0].exercises
    names = [*(case.name for case in gradebook.exercises[0].cases), *(mark.item for mark in first[0].marks)]
    in_detail = len(first) == 1 and bool(names)
    parts = names if in_detail else [exercise.id for exercise in gradebook.exercises]
    rows: list[list[Cell]] = [["id", "name", "status", "score", "max_score", "grade", *parts, "notes"]]
    for student in gradebook.students:
        scores: list[Cell] = [None if result.left_out else result.score for result in student.exercises]
        if in_detail:
            scores = _details(student.exercises[0], len(gradebook.exercises[0].cases))
        notes = [
            note if in_detail else f"{result.id}: {note}"
            for result in student.exercises
            for note in (*map(str, () if in_detail else mark_sentences(result)), *notes_and_comments(result))
        ]
        head: list[Cell] = [student.id, student.name, student.status.value]
        rows.append([*head, student.score, student.max_score, student.grade, *scores, " ".join(notes)])
    return [[printable(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]


def _details(result: ExerciseResult, case_count: int) -> list[Cell]:
    is_sure = result.score is not None or result.case_score is not None
    cases: list[Cell] = [c.score if is_sure or c.verdict is Verdict.PASSED else None for c in result.cases]
    return [*(cases or [None] * case_count), *(None if m.is_stale else m.score for m in result.marks)]
