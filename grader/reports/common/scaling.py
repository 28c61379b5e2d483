"""Points as a grade sheet counts them, where its maximum is not the course's."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from grader.base import say
from grader.judging import format_points
from grader.model import ExerciseResult, Gradebook, StudentResult
from grader.reports.common.notes import is_changed_by_hand


def scaled_points(points: Fraction, whole: Fraction, maximum: Fraction | None) -> Fraction:
    if maximum is None or not whole:
        return points
    # Moodle skips a grade that rounding has lifted above the maximum.
    return min(points / whole * maximum, Fraction(int(maximum * 100), 100))


def as_in_sheet(gradebook: Gradebook, maximums: Mapping[str, Fraction | None]) -> Gradebook:
    """For feedback, which must agree with the grade in the LMS. `maximums` are by the students' ids."""
    students = (_scaled_student(student, maximums.get(student.id)) for student in gradebook.students)
    return replace(gradebook, students=tuple(students))


def _scaled_student(student: StudentResult, maximum: Fraction | None) -> StudentResult:
    whole = student.max_score
    if maximum in (None, whole):
        return student

    def scaled(result: Any) -> Any:
        """An exercise's result, and then those of its cases and marks."""
        changes: dict[str, object] = {}
        for name, value in vars(result).items():
            if name.endswith("score") and value is not None:
                changes[name] = scaled_points(value, whole, maximum)
            elif name in ("cases", "marks"):
                changes[name] = tuple(map(scaled, value))
        return replace(result, **changes)

    return replace(student, exercises=tuple(scaled(_with_scaling_note(each)) for each in student.exercises))


def _with_scaling_note(result: ExerciseResult) -> ExerciseResult:
    """The figures within a decision's sentence stay as the teacher gave them."""
    if not is_changed_by_hand(result):
        return result
    note = say(
        "In the notes below, points are before scaling, out of {maximum}.",
        maximum=format_points(result.max_score),
    )
    return replace(result, notes=(note, *result.notes))
