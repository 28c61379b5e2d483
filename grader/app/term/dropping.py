"""Chooses the weeks that a student is best off without."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from grader.base import say
from grader.model import ExerciseResult


def with_lowest_dropped(weeks: Sequence[ExerciseResult], count: int) -> tuple[ExerciseResult, ...]:
    """One week always stays. While any needs review, the lowest is not known."""
    counted = [week for week in weeks if not week.left_out]
    count = min(count, len(counted) - 1)
    if count <= 0 or any(week.score is None for week in counted):
        return tuple(weeks)
    dropped, note = _costliest(counted, count), say("Dropped, as one of the lowest.")
    return tuple(replace(w, left_out="dropped", notes=(note,)) if w.id in dropped else w for w in weeks)


def _costliest(weeks: Sequence[ExerciseResult], count: int) -> set[str]:
    """Those whose loss leaves the highest percentage: 50% of an exam can cost more than 0% of a quiz.

    Dinkelbach's method: rank the weeks by their gain over the best share so far, until that stops rising.
    """
    share = Fraction(0)
    while True:
        ranked = sorted(weeks, key=lambda week: ((week.score or 0) - share * week.max_score, week.max_score))
        kept = ranked[count:]
        reached = Fraction(sum(week.score or 0 for week in kept)) / (
            sum(week.max_score for week in kept) or 1
        )
        if reached <= share:
            return {week.id for week in ranked[:count]}
        share = reached
