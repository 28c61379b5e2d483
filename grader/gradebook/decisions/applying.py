"""Applies the teacher's decisions to the exercises and the scores."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from grader.base import CourseError, Message, Problem, quoted, say, suggestion, verbatim
from grader.gradebook.decisions.entries import (
    Adjustment,
    Decision,
    DroppedCase,
    FileChoice,
    LatePenalty,
    ScoreChange,
    StudentDecision,
)
from grader.judging import format_points
from grader.model import Exercise, ExerciseResult, Status, Student, identify


def file_choices(decisions: Sequence[Decision]) -> dict[str, dict[str, str]]:
    choices: dict[str, dict[str, str]] = {}
    for decision in decisions:
        if isinstance(decision, FileChoice):
            choices.setdefault(decision.student, {})[decision.exercise] = decision.file
    return choices


def doubts_about(decisions: Sequence[Decision]) -> list[Problem]:
    return [decision.problem(decision.doubt) for decision in decisions if decision.doubt]


def without_dropped_cases(exercise: Exercise, decisions: Sequence[Decision]) -> Exercise:
    dropped = dropped_from(exercise, decisions)
    cases = tuple(case for case in exercise.cases if case.name not in dropped)
    if dropped and not cases:
        raise CourseError([[*dropped.values()][-1].problem(f"this leaves {exercise.id} with no case.")])
    return replace(exercise, cases=cases)


def dropped_from(exercise: Exercise, decisions: Sequence[Decision]) -> dict[str, Decision]:
    """By the case's name."""
    return {d.case: d for d in decisions if isinstance(d, DroppedCase) and d.exercise == exercise.id}


class Rulings:
    """The decisions, checked against the class and the cases before any student's program runs."""

    def __init__(
        self, decisions: Sequence[Decision], students: Sequence[Student], exercises: Sequence[Exercise]
    ):
        self.notes: list[Message] = []
        self.unapplied: list[Problem] = []
        self._by_result: dict[tuple[type[Decision], str, str], list[Any]] = {}
        self._names = {student.id: student.name for student in students}
        by_id = {exercise.id: exercise for exercise in exercises}
        problems = []
        for decision in decisions:
            if (exercise := by_id.get(decision.exercise)) and (fault := self._accept(decision, exercise)):
                problems.append(decision.problem(fault))
        if problems:
            raise CourseError(problems)

    def _accept(self, decision: Decision, exercise: Exercise) -> str | None:
        """Says why, if it cannot."""
        if isinstance(decision, DroppedCase):
            note = f"{exercise.id}: the case {decision.case} is dropped for everyone. {decision.reason}"
            self.notes.append(verbatim(note.strip()))
            return None
        assert isinstance(decision, StudentDecision)
        if isinstance(decision, ScoreChange) and decision.score.of(exercise.max_score) > exercise.max_score:
            return f"the score is above the maximum, which is {format_points(exercise.max_score)}."
        id = identify(decision.student, self._names)
        if id is None:
            self.unapplied.append(decision.problem(self._unknown(decision.student)))
        alike = self._by_result.setdefault((type(decision), id or f"?{decision.student}", exercise.id), [])
        alike.append(decision)
        if len(alike) > 1 and not isinstance(decision, Adjustment):
            return f"line {alike[0].line} already decides this. Remove one."
        return None

    def _unknown(self, label: str) -> str:
        if ids := [id for id, name in self._names.items() if name == label]:
            return (
                f"not applied, since several students are named {quoted(label)}. Use an id: {', '.join(ids)}."
            )
        labels = [*self._names, *self._names.values()]
        return f"not applied, since there is no student {quoted(label)}.{suggestion(label, labels)}"

    def applied(self, student: Student, result: ExerciseResult) -> ExerciseResult:
        """First a changed score, then the adjustments, and a late penalty comes off all that."""
        for choice in self._by_result.get((FileChoice, student.id, result.id), ()):
            result = replace(result, notes=(*result.notes, *_reason(choice)))
        for change in self._by_result.get((ScoreChange, student.id, result.id), ()):
            result = _with_score(result, change)
        if adjustments := self._by_result.get((Adjustment, student.id, result.id)):
            result = self._adjusted(result, adjustments)
        for late in self._by_result.get((LatePenalty, student.id, result.id), ()):
            result = _with_penalty(result, late)
        return result

    def _adjusted(self, result: ExerciseResult, adjustments: Sequence[Adjustment]) -> ExerciseResult:
        """Only the sum is kept within bounds, so the order of the entries does not count."""
        if result.status is not Status.GRADED or result.score is None:
            text = "not applied, since there is no score to adjust yet. Give one under `scores`."
            self.unapplied += [adjustment.problem(text) for adjustment in adjustments]
            return result
        notes, total = list(result.notes), result.score
        for adjustment in adjustments:
            points = adjustment.points.of(result.max_score)
            total += points
            signed = "+" * (points > 0) + format_points(points)
            notes += [say("The teacher adjusted the score by {points}.", points=signed), *_reason(adjustment)]
        score = min(max(total, Fraction(0)), result.max_score)
        if score != total:
            notes.append(say("A score stays between zero and the maximum."))
        return replace(result, score=score, notes=tuple(notes))


def tells_points(note: Message) -> bool:
    """Whether it is a decision's note with a figure in the exercise's own points."""
    return bool({"new", "points"} & dict(note.values).keys())


def require_dropped_cases_exist(decisions: Sequence[Decision], exercises: Sequence[Exercise]) -> None:
    """`exercises` have their generated cases."""
    problems = []
    for exercise in exercises:
        names = [case.name for case in exercise.cases]
        problems += [
            decision.problem(f"{exercise.id} has no case {quoted(name)}.{suggestion(name, names)}")
            for name, decision in dropped_from(exercise, decisions).items()
            if name not in names
        ]
    if problems:
        raise CourseError(problems)


def _with_score(result: ExerciseResult, change: ScoreChange) -> ExerciseResult:
    score = change.score.of(result.max_score)
    if result.status is Status.GRADED and result.score is not None:
        note = say(
            "The teacher changed the score from {old} to {new}.",
            old=format_points(result.score),
            new=format_points(score),
        )
    else:
        note = say("The teacher set the score to {new}.", new=format_points(score))
    return replace(result, status=Status.GRADED, score=score, notes=(*result.notes, note, *_reason(change)))


def _with_penalty(result: ExerciseResult, late: LatePenalty) -> ExerciseResult:
    if result.status is not Status.GRADED or result.score is None:
        return replace(result, notes=(*result.notes, say("A late penalty applies once there is a score.")))
    score = max(result.score - late.penalty.of(result.score), Fraction(0))
    note = say(
        "Late penalty of {penalty}: the score goes from {old} to {new}.",
        penalty=format_points(late.penalty.number) + "%" * late.penalty.is_percentage,
        old=format_points(result.score),
        new=format_points(score),
    )
    return replace(result, score=score, notes=(*result.notes, note, *_reason(late)))


def _reason(decision: Decision) -> tuple[Message, ...]:
    return (say("Reason: {reason}", reason=decision.reason),) if decision.reason else ()
