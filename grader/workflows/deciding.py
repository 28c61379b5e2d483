"""Applies the teacher's decisions to the exercises and the scores."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from grader.course.yaml_nodes import quoted, suggestion
from grader.intake.decisions import Decision
from grader.intake.handins import identify
from grader.judging.scoring import format_points
from grader.model.errors import CourseError
from grader.model.exercise import Exercise
from grader.model.message import Message, say, verbatim
from grader.model.results import ExerciseResult, Status
from grader.model.submission import Student


def file_choices(decisions: Sequence[Decision]) -> dict[str, dict[str, str]]:
    choices: dict[str, dict[str, str]] = {}
    for decision in decisions:
        if decision.kind == "files":
            choices.setdefault(decision.student, {})[decision.exercise] = decision.target
    return choices


def without_dropped_cases(exercise: Exercise, decisions: Sequence[Decision]) -> Exercise:
    dropped = [d for d in decisions if d.kind == "dropped" and d.exercise == exercise.id]
    cases = tuple(case for case in exercise.cases if all(case.name != d.target for d in dropped))
    if dropped and not cases:
        raise CourseError([dropped[-1].problem(f"this leaves {exercise.id} with no case.")])
    return replace(exercise, cases=cases) if dropped else exercise


class Rulings:
    """The decisions, checked against the class and the cases before any student's program runs."""

    def __init__(
        self, decisions: Sequence[Decision], students: Sequence[Student], exercises: Sequence[Exercise]
    ):
        self.notes: list[Message] = []
        self._by_result: dict[tuple[str, str, str], Decision] = {}
        self._students = students
        by_id = {exercise.id: exercise for exercise in exercises}
        problems = []
        for decision in decisions:
            if (exercise := by_id.get(decision.exercise)) and (fault := self._accept(decision, exercise)):
                problems.append(decision.problem(fault))
        if problems:
            raise CourseError(problems)

    def _accept(self, decision: Decision, exercise: Exercise) -> str | None:
        """Says why, if it cannot."""
        if decision.kind == "dropped":
            note = f"{exercise.id}: the case {decision.target} is dropped for everyone. {decision.reason}"
            self.notes.append(verbatim(note.strip()))
            return None
        if decision.kind == "scores" and not decision.is_percentage and decision.amount > exercise.max_score:
            return f"the score is above the maximum, which is {format_points(exercise.max_score)}."
        id = identify(decision.student, self._students)
        if id is None:
            self.notes.append(verbatim(str(decision.problem(self._unknown(decision.student)))))
            return None
        first = self._by_result.setdefault((decision.kind, id, exercise.id), decision)
        return None if first is decision else f"line {first.line} already decides this. Remove one."

    def _unknown(self, label: str) -> str:
        if ids := [student.id for student in self._students if student.name == label]:
            return (
                f"not applied, since several students are named {quoted(label)}. Use an id: {', '.join(ids)}."
            )
        labels = [text for student in self._students for text in (student.id, student.name)]
        return f"not applied, since there is no student {quoted(label)}.{suggestion(label, labels)}"

    def applied(self, student: Student, result: ExerciseResult) -> ExerciseResult:
        """A late penalty comes off a changed score too."""
        if choice := self._by_result.get(("files", student.id, result.id)):
            result = replace(result, notes=(*result.notes, *_reason(choice)))
        if change := self._by_result.get(("scores", student.id, result.id)):
            result = _with_score(result, change)
        if late := self._by_result.get(("late", student.id, result.id)):
            result = _with_penalty(result, late)
        return result


def require_dropped_cases_exist(decisions: Sequence[Decision], exercises: Sequence[Exercise]) -> None:
    """`exercises` have their generated cases."""
    problems = []
    for decision in decisions:
        names = [case.name for e in exercises if e.id == decision.exercise for case in e.cases]
        if decision.kind == "dropped" and names and decision.target not in names:
            fault = f"{decision.exercise} has no case {quoted(decision.target)}."
            problems.append(decision.problem(fault + suggestion(decision.target, names)))
    if problems:
        raise CourseError(problems)


def _with_score(result: ExerciseResult, change: Decision) -> ExerciseResult:
    score = result.max_score * change.amount / 100 if change.is_percentage else change.amount
    if result.status is Status.GRADED and result.score is not None:
        note = say(
            "The teacher changed the score from {old} to {new}.",
            old=format_points(result.score),
            new=format_points(score),
        )
    else:
        note = say("The teacher set the score to {new}.", new=format_points(score))
    return replace(result, status=Status.GRADED, score=score, notes=(*result.notes, note, *_reason(change)))


def _with_penalty(result: ExerciseResult, late: Decision) -> ExerciseResult:
    if result.status is not Status.GRADED or result.score is None:
        return replace(result, notes=(*result.notes, say("A late penalty applies once there is a score.")))
    score = max(
        result.score - (result.score * late.amount / 100 if late.is_percentage else late.amount), Fraction(0)
    )
    note = say(
        "Late penalty of {penalty}: the score goes from {old} to {new}.",
        penalty=format_points(late.amount) + "%" * late.is_percentage,
        old=format_points(result.score),
        new=format_points(score),
    )
    return replace(result, score=score, notes=(*result.notes, note, *_reason(late)))


def _reason(decision: Decision) -> tuple[Message, ...]:
    return (say("Reason: {reason}", reason=decision.reason),) if decision.reason else ()
