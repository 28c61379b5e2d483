"""The class as rows and columns, for every kind of spreadsheet."""

from fractions import Fraction

from grader.base import printable
from grader.model import Gradebook, Verdict

Cell = str | Fraction | None
"""`None` is a blank: no grade, which is not a zero."""


def score_rows(gradebook: Gradebook) -> list[list[Cell]]:
    """A header, then a row per student. One exercise gives a column per case; several, one each."""
    by_case = len(gradebook.exercises) == 1
    if by_case:
        parts = [case.name for case in gradebook.exercises[0].cases]
    else:
        parts = [exercise.id for exercise in gradebook.exercises]
    rows: list[list[Cell]] = [["id", "name", "status", "score", "max_score", "grade", *parts, "notes"]]
    for student in gradebook.students:
        total = student.score
        if by_case:
            cases = student.exercises[0].cases
            scores = [
                None if total is None and case.verdict is not Verdict.PASSED else case.score for case in cases
            ]
        else:
            scores = [result.score for result in student.exercises]
        notes = [
            str(note) if by_case else f"{result.id}: {note}"
            for result in student.exercises
            for note in result.notes
        ]
        head: list[Cell] = [student.id, student.name, student.status.value]
        head += [total, student.max_score, student.grade]
        rows.append([*head, *(scores or [None] * len(parts)), " ".join(notes)])
    return [[printable(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
