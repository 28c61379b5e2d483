"""Puts another marker's decisions together with these. Where they differ, a person chooses."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from grader.app.reviewing.review import Dispute, Review
from grader.app.reviewing.subjects import gist, rivals
from grader.base import CourseError, UsageError
from grader.gradebook import Adjustment, Decision, Edit, parse_decisions


class Merged(NamedTuple):
    change: int | None
    added: int
    disputed: int


def merge(review: Review, name: str, data: bytes) -> Merged:
    """Adds what is new and uncontested. Merging the same file again adds nothing."""
    try:
        theirs = parse_decisions(data, review.course)
    except CourseError as error:
        problems = (f"{name}:{each.line or 1}: {each.text}" for each in error.problems)
        raise UsageError("\n".join(problems)) from error
    by_student: dict[str, list[Decision]] = {}
    for decision in theirs:
        by_student.setdefault(review.whose(decision), []).append(decision)
    added: list[Decision] = []
    disputed: list[Decision] = []

    def plan() -> list[Edit]:
        added.clear()
        disputed.clear()
        for whose, decisions in by_student.items():
            mine = review.decisions_about(whose)
            only_mine = _without(mine, decisions)
            for decision in _without(decisions, mine):
                is_disputed = rivals(decision, mine) or _adjustments_beside(decision, only_mine)
                (disputed if is_disputed else added).append(decision)
        return [Edit(None, each) for each in added]

    change = review.save(plan)
    known = {each.decision for each in review.disputes}
    review.disputes += [Dispute(each, f"In {name}") for each in disputed if each not in known]
    return Merged(change, len(added), len(disputed))


def contested_by(review: Review, decision: Decision) -> list[Decision]:
    """What would leave the file if this were taken."""
    return rivals(decision, review.decisions_about(review.whose(decision)))


def settle(review: Review, disputes: Sequence[Dispute], takes: bool) -> int | None:
    """Takes the disputed decisions, or leaves the file as it is."""

    def plan() -> list[Edit]:
        edits: list[Edit] = []
        for decision in (each.decision for each in disputes):
            if not review.holds(decision):
                edits += (Edit(*pair) for pair in zip_longest(contested_by(review, decision), [decision]))
        return edits

    change = review.save(plan) if takes else None
    settled = set(disputes)
    review.disputes = [each for each in review.disputes if each not in settled]
    return change


def _without(decisions: Sequence[Decision], others: Sequence[Decision]) -> list[Decision]:
    """Of one student. Two equal adjustments count twice."""
    spare, left = Counter(map(gist, others)), []
    for decision in decisions:
        spare[gist(decision)] -= 1
        if spare[gist(decision)] < 0:
            left.append(decision)
    return left


def _adjustments_beside(decision: Decision, only_mine: Sequence[Decision]) -> bool:
    """If both markers adjusted the work, adding up could charge one fault twice."""
    return isinstance(decision, Adjustment) and any(
        isinstance(each, Adjustment) and each.exercise == decision.exercise for each in only_mine
    )
