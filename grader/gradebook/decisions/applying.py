"""Applies the teacher's decisions to the exercises and the scores."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial, reduce
from typing import Any, TypeVar

from grader.base import (
    CourseError,
    Figure,
    Message,
    Problem,
    advising_teacher,
    quoted,
    say,
    suggestion,
    verbatim,
)
from grader.gradebook.decisions.entries import (
    Adjustment,
    Comment,
    Decision,
    DroppedCase,
    Extension,
    FileChoice,
    LatePenalty,
    LateRule,
    LevelPoints,
    Mark,
    ScoreChange,
    StudentDecision,
)
from grader.gradebook.decisions.lateness import lateness_of, why_unusable, with_lateness
from grader.gradebook.decisions.marking import (
    fault_in,
    is_stale,
    misplacement,
    with_comments,
    with_level,
    with_marks,
)
from grader.judging import format_points
from grader.model import Exercise, ExerciseResult, Status, Student, identify

Kind = TypeVar("Kind", bound=Decision)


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
    if dropped and not (cases or exercise.rubric):
        raise CourseError([[*dropped.values()][-1].problem(f"this leaves {exercise.id} with no case.")])
    return replace(exercise, cases=cases)


def with_decided_levels(exercise: Exercise, decisions: Sequence[Decision]) -> Exercise:
    changes = (each for each in decisions if isinstance(each, LevelPoints) and each.exercise == exercise.id)
    return reduce(with_level, changes, exercise)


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
        self.exercises = {exercise.id: exercise for exercise in exercises}
        """By id, with the levels that were decided."""
        self._filed: dict[tuple[type[Decision], str, str], list[Any]] = {}
        self._names = {student.id: student.name for student in students}
        self._lateness = {student.id: student.lateness for student in students if student.submissions}
        self._identify = cache(partial(identify, names=self._names))
        self._of_strangers: dict[str, list[Decision]] = {}
        problems = []
        for decision in sorted(decisions, key=lambda each: not isinstance(each, LevelPoints)):
            is_asked = decision.exercise in self.exercises or not decision.exercise
            if is_asked and (fault := self._accept(decision)):
                problems.append(decision.problem(fault))
        if problems:
            raise CourseError(problems)
        for label, (first, *more) in self._of_strangers.items():
            likewise = f" More entries with this name: {len(more)}." * bool(more)
            self.unapplied.append(first.problem(self._unknown(label) + likewise))
        self.unapplied += [*self._without_rule(decisions), *self._unusable_rules()]

    def _accept(self, decision: Decision) -> str | None:
        """Says why, if it cannot."""
        if isinstance(decision, DroppedCase):
            note = f"{decision.exercise}: the case {decision.case} is dropped for everyone. {decision.reason}"
            self.notes.append(verbatim(note.strip()))
            return None
        if isinstance(decision, ScoreChange):
            most = self.exercises[decision.exercise].max_score
            if decision.score.of(most) > most:
                return f"the score is above the maximum, which is {format_points(most)}."
        if isinstance(decision, Mark | LevelPoints):
            exercise = self.exercises[decision.exercise]
            if fault := fault_in(decision, exercise):
                return fault
            if isinstance(decision, LevelPoints):
                self.exercises[exercise.id] = with_level(exercise, decision)
        alike = self._filed.setdefault((type(decision), self._whose(decision), decision.exercise), [])
        rival = next((other for other in alike if _contradicts(decision, other)), None)
        alike.append(decision)
        return f"line {rival.row} already decides this. Remove one." if rival else None

    def _whose(self, decision: Decision) -> str:
        if not isinstance(decision, StudentDecision):
            return ""
        if (id := self._identify(decision.student)) is None:
            self._of_strangers.setdefault(decision.student, []).append(decision)
        return id or f"?{decision.student}"

    def _without_rule(self, decisions: Sequence[Decision]) -> list[Problem]:
        unruled = [id for id in self.exercises if not self._one(LateRule, "", id)]
        return [
            each.problem("these days change nothing, since there is no rule under `late_rules`.")
            for each in decisions
            if isinstance(each, Extension | LatePenalty) and each.days is not None
            if each.exercise in unruled or (not each.exercise and len(unruled) == len(self.exercises))
        ]

    def _unusable_rules(self) -> list[Problem]:
        is_by_hand = any(section is LatePenalty for section, _, _ in self._filed)
        said = [each for each in self._lateness.values() if each or not is_by_hand]
        rules = dict.fromkeys(filter(None, (self._one(LateRule, "", id) for id in self.exercises)))
        return [rule.problem(text) for rule in rules if (text := why_unusable(rule, said))]

    def _unknown(self, label: str) -> str:
        if ids := [id for id, name in self._names.items() if name == label]:
            return (
                f"not applied, since several students are named {quoted(label)}. Use an id: {', '.join(ids)}."
            )
        labels = [*self._names, *self._names.values()]
        return f"not applied, since there is no student {quoted(label)}.{suggestion(label, labels)}"

    def _all(self, section: type[Kind], student_id: str, exercise_id: str) -> Sequence[Kind]:
        return self._filed.get((section, student_id, exercise_id), ())

    def _one(self, section: type[Kind], student_id: str, exercise_id: str) -> Kind | None:
        found = self._all(section, student_id, exercise_id) or self._all(section, student_id, "")
        return found[0] if found else None

    def applied(self, student_id: str, result: ExerciseResult) -> ExerciseResult:
        """Marks add to the cases, and a changed score replaces both. Then adjustments, then lateness."""
        whose = student_id, result.id
        rule = self._one(LateRule, "", result.id)
        if result.status is not Status.MISSING and (
            late := lateness_of(self._lateness.get(student_id), rule)
        ):
            result = replace(result, lateness=late)
        result = with_marks(self.exercises[result.id], result, self._all(Mark, *whose))
        if not self._filed:
            return result
        if choice := self._one(FileChoice, *whose):
            result = replace(result, notes=(*result.notes, *choice.said_reason))
        changes, adjustments = self._all(ScoreChange, *whose), self._all(Adjustment, *whose)
        if any(is_stale(each, result.program) for each in (*changes, *adjustments)):
            result = _outdated(result)
        else:
            result = reduce(_with_score, changes, result)
            result = self._adjusted(result, adjustments) if adjustments else result
        result = with_lateness(result, self._one(LatePenalty, *whose), rule, self._one(Extension, *whose))
        for comment in self._all(Comment, *whose):
            if fault := misplacement(comment, result.program):
                self.unapplied.append(comment.problem(f"the comment stands at no line, since {fault}"))
        return with_comments(result, self._all(Comment, *whose))

    def _adjusted(self, result: ExerciseResult, adjustments: Sequence[Adjustment]) -> ExerciseResult:
        """Only the sum is kept within bounds, so the order of the entries does not count."""
        if result.status is Status.NEEDS_REVIEW and result.case_score is not None:
            return result  # They apply once the marks are in.
        if result.status is not Status.GRADED or result.score is None:
            text = "not applied, since there is no score to adjust yet. Give one under `scores`."
            self.unapplied += [adjustment.problem(text) for adjustment in adjustments]
            return result
        notes, total = list(result.notes), result.score
        for adjustment in adjustments:
            points = adjustment.points.of(result.max_score)
            total += points
            signed = Figure("+" * (points > 0) + format_points(points))
            notes += [
                say("The teacher adjusted the score by {points}.", points=signed),
                *adjustment.said_reason,
            ]
        score = min(max(total, Fraction(0)), result.max_score)
        if score != total:
            notes.append(say("A score stays between zero and the maximum."))
        return replace(result, score=score, notes=tuple(notes))


def _contradicts(one: Decision, other: Decision) -> bool:
    """Of one section, student and exercise. Two assistants who give the same mark do not."""
    if isinstance(one, Mark) and isinstance(other, Mark):
        return one.item == other.item and (one.score, one.level) != (other.score, other.level)
    if isinstance(one, LevelPoints) and isinstance(other, LevelPoints):
        return (one.item, one.level) == (other.item, other.level) and one.score != other.score
    return not isinstance(one, Adjustment | Comment) and not (isinstance(one, LateRule) and one == other)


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


def _outdated(result: ExerciseResult) -> ExerciseResult:
    note = advising_teacher(
        say("The work has changed since the teacher set or adjusted its score."),
        "Keep or remove that in `grader review`, or delete its `work` in decisions.yaml.",
    )
    notes = (*result.notes, note)
    return replace(result, status=Status.NEEDS_REVIEW, score=None, notes=notes, has_stale_score=True)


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
    whole = [say("That score is for the whole exercise, so no marks are added to it.")] * bool(result.marks)
    notes = (*result.notes, note, *change.said_reason, *whole)
    return replace(result, status=Status.GRADED, score=score, notes=notes)
