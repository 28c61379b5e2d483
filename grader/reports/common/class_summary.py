"""Figures about a whole class."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from grader.model import Gradebook, Status, Verdict

BANDS = 10


class PassRate(NamedTuple):
    exercise_id: str
    case_name: str
    passed: int
    total: int
    """The students who got a verdict of their own on this case."""

    @property
    def rate(self) -> Fraction | None:
        return Fraction(self.passed, self.total) if self.total else None


class ClassSummary(NamedTuple):
    counted: int
    """The students behind these figures: those who handed something in and are not under review."""
    mean: Fraction | None
    median: Fraction | None
    pass_rates: tuple[PassRate, ...]
    """Of every case of every exercise, in order."""
    distribution: tuple[int, ...]
    """Students by tenths of the maximum: under 10%, under 20%, ..., from 90% to 100%."""
    out_of: Fraction
    """The largest maximum. Where a term's differ, the mean and the median are scaled to it."""


def summarise(gradebook: Gradebook) -> ClassSummary:
    totals = [
        (score, student.max_score)
        for student in gradebook.students
        if any(result.status is not Status.MISSING for result in student.exercises)
        and (score := student.score) is not None
    ]
    out_of = max((most for _, most in totals), default=Fraction(0))
    scores = sorted(score if most == out_of or not most else score / most * out_of for score, most in totals)
    count = len(scores)
    bands = Counter(min(max(BANDS * score // most, 0), BANDS - 1) if most else 0 for score, most in totals)
    return ClassSummary(
        count,
        sum(scores, Fraction(0)) / count if count else None,
        (scores[count // 2] + scores[(count - 1) // 2]) / 2 if count else None,
        tuple(_pass_rates(gradebook)),
        tuple(bands[band] for band in range(BANDS)),
        out_of,
    )


def _pass_rates(gradebook: Gradebook) -> Iterator[PassRate]:
    for index, exercise in enumerate(gradebook.exercises):
        cases = [case for student in gradebook.students for case in student.exercises[index].cases]
        judged = Counter(case.name for case in cases if case.verdict is not Verdict.GRADER_ERROR)
        passed = Counter(case.name for case in cases if case.verdict is Verdict.PASSED)
        for case in exercise.cases:
            yield PassRate(exercise.id, case.name, passed[case.name], judged[case.name])
