"""The results as JSON, for other programs."""

import json
from fractions import Fraction

from grader.model import CaseResult, ExerciseResult, Gradebook, MarkResult, StudentResult

FORMAT = 1


def render_json(gradebook: Gradebook) -> str:
    """One student a line. ASCII only, so that it survives any console and shell."""
    head = {
        "format": FORMAT,
        "notes": [str(note) for note in gradebook.notes],
        "missing_protections": gradebook.missing_protections,
    }
    students = ",\n".join(json.dumps(_student(student)) for student in gradebook.students)
    return f'{json.dumps(head)[:-1]}, "students": [\n{students}\n]}}\n'


def _student(student: StudentResult) -> dict[str, object]:
    return {
        "id": student.id,
        "name": student.name,
        **_points(student),
        "grade": student.grade,
        "aliases": student.aliases,
        "excused": student.is_excused,
        "exercises": [_exercise(exercise) for exercise in student.exercises],
    }


def _exercise(result: ExerciseResult) -> dict[str, object]:
    return {
        "id": result.id,
        "status": result.status.value,
        **_points(result),
        "notes": [str(note) for note in result.notes],
        "cases": [_case(case) for case in result.cases],
        "marks": [vars(mark) | _points(mark) for mark in result.marks],
        "comments": [vars(comment) for comment in result.comments],
    } | ({"left_out": result.left_out} if result.left_out else {})


def _case(case: CaseResult) -> dict[str, object]:
    return {
        "name": case.name,
        "verdict": case.verdict.value,
        **_points(case),
        "message": str(case.message) if case.message else "",
        "advice": [str(advice) for advice in case.advice],
        "hidden": case.hidden,
    }


def _points(result: StudentResult | ExerciseResult | CaseResult | MarkResult) -> dict[str, object]:
    return {"score": _number(result.score), "max_score": _number(result.max_score)}


def _number(points: Fraction | None) -> int | float | None:
    if points is None:
        return None
    return points.numerator if points.denominator == 1 else float(points)
