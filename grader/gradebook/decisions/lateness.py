"""What late work costs: the teacher's own penalty, or else the late rule's."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from grader.base import Figure, Message, advising_teacher, say
from grader.base.moments import read_moment
from grader.gradebook.decisions.entries import Amount, Extension, LatePenalty, LateRule
from grader.judging import format_points
from grader.model import ExerciseResult, Lateness, Status

DAY = 24 * 60 * 60


def lateness_of(said: Lateness | None, rule: LateRule | None) -> Lateness | None:
    """`None` unless the work is known to be late."""
    if said and said.handed_in:
        due = read_moment(rule.due) if rule else None
        said = Lateness(max(int((said.handed_in - due).total_seconds()), 0)) if due else None
    return said if said and said.seconds != 0 else None


def why_unusable(rule: LateRule, said: Sequence[Lateness | None]) -> str | None:
    """`said` is of each student who handed something in."""
    if said and not any(said):
        return (
            "the late rule is not applied, since nothing here says how late work is. Add Moodle's worksheet "
            "or Gradescope's grades with --gradebook, or give each late student's `days` under `late`."
        )
    if not rule.due and any(each and each.handed_in for each in said):
        return (
            "the late rule is not applied, since Gradescope's export says when work came, but not when it "
            "was due. Add that to the rule, as in `due: 2026-03-01 23:59 +01:00`."
        )
    return None


def with_lateness(
    result: ExerciseResult, decided: LatePenalty | None, rule: LateRule | None, extension: Extension | None
) -> ExerciseResult:
    if decided and decided.penalty is not None:
        return _with_penalty(result, decided.penalty, after=decided.said_reason)
    if rule is None or not (decided or result.lateness):
        return result
    seconds = decided.days * DAY if decided and decided.days is not None else None
    if seconds is None and result.lateness and result.lateness.seconds is not None:
        seconds = Fraction(result.lateness.seconds)
    if seconds is None:
        return _of_unknown_amount(result)
    notes: tuple[Message, ...] = ()
    if extension:
        seconds -= extension.days * DAY
        notes = (say("Days of extension: {days}.", days=format_points(extension.days)),)
    days = math.ceil(Fraction(seconds - (rule.grace_minutes or 0) * 60) / DAY)
    if days <= 0:
        forgiven = [say("The work was late, but within the time allowed.")] * (not decided)
        return replace(result, notes=(*result.notes, *notes, *forgiven))
    if extension:
        notes += (say("Days late beyond the extension, counting each one begun: {days}.", days=days),)
    else:
        notes += (say("Days late, counting each one begun: {days}.", days=days),)
    penalty = _by_rule(rule, days, result.score or Fraction(0))
    reasons = (decided.said_reason if decided else ()) or rule.said_reason
    return _with_penalty(replace(result, notes=(*result.notes, *notes)), penalty, after=reasons)


def _by_rule(rule: LateRule, days: int, score: Fraction) -> Amount:
    owed = rule.per_day._replace(number=rule.per_day.number * days)
    limits = [owed, *([rule.cap] if rule.cap else []), Amount(Fraction(100), is_percentage=True)]
    return min(limits, key=lambda amount: amount.of(score))


def _of_unknown_amount(result: ExerciseResult) -> ExerciseResult:
    if result.score == 0:
        return result
    note = advising_teacher(
        say("This work is late, but it is not known by how much."),
        "Give the days in `grader review`, or as `days` under `late` in decisions.yaml.",
    )
    return replace(result, status=Status.NEEDS_REVIEW, score=None, notes=(*result.notes, note))


def _with_penalty(result: ExerciseResult, penalty: Amount, after: tuple[Message, ...]) -> ExerciseResult:
    if result.status is not Status.GRADED or result.score is None:
        return replace(result, notes=(*result.notes, say("A late penalty applies once there is a score.")))
    score = max(result.score - penalty.of(result.score), Fraction(0))
    note = say(
        "Late penalty of {penalty}: the score goes from {old} to {new}.",
        penalty=Figure(format_points(penalty.number) + "%" * penalty.is_percentage),
        old=format_points(result.score),
        new=format_points(score),
    )
    return replace(result, score=score, notes=(*result.notes, note, *after))
