"""From what a person asks for to the edits of decisions.yaml."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any, NamedTuple

from grader.app.reviewing.review import EVERYONE, Review, Work
from grader.app.reviewing.subjects import Conflict, gist, handle_of, rivals
from grader.base import CourseError, UsageError
from grader.base.yaml.dumping import dump_yaml
from grader.gradebook import Comment, Decision, Edit, WorkDecision, fingerprint_of, is_stale, parse_decisions
from grader.model import Course

_NUMBERS = ("score", "points", "penalty", "days", "per_day", "grace_minutes", "cap")


class Decided(NamedTuple):
    change: int | None
    """For `Review.undo`."""
    spared: int = 0
    """How many of the others keep a different decision of their own."""


def typed_decision(course: Course, section: str, typed: Mapping[str, str]) -> Decision:
    """Reads a form just as the file is read, except that a decimal comma and a real minus sign will do."""
    keys = {
        key: re.sub(r"\s", "", text).replace(",", ".").replace("−", "-") if key in _NUMBERS else text
        for key, text in typed.items()
    }
    try:
        [decision] = parse_decisions(dump_yaml({section: [keys]}).encode(), course)
    except CourseError as error:
        raise UsageError(
            " ".join(each.text[:1].upper() + each.text[1:] for each in error.problems)
        ) from error
    return decision


def decide(
    review: Review,
    whose: tuple[str, str],
    fingerprint: str,
    seen: Sequence[str],
    new: Decision | None,
    others: Sequence[str] = (),
) -> Decided:
    """Puts `new` in the place of the decisions whose handles are `seen`, and does likewise for `others`.

    `whose` is the student's id and the exercise's, and `fingerprint` that of the work which was on screen.
    """
    if not (new or seen):
        raise Conflict
    spared: list[str] = []

    def plan() -> list[Edit]:
        work = review.work(*whose)
        if isinstance(new, WorkDecision):
            _require_same(work, fingerprint)
        olds = _seen([*work.decisions, *review.decisions_about(EVERYONE)], seen)
        edits = list(_replacing(olds, new and _stamped(new, work), work))
        spared.clear()
        for other in (review.work(id, whose[1]) for id in others if id != whose[0]):
            is_twin = other.result.program == work.result.program
            if (same := _likewise(other, olds, new, is_twin)) is None:
                spared.append(other.student.id)
            edits += same or ()
        return edits

    return Decided(review.save(plan), len(spared))


def confirm(review: Review, whose: tuple[str, str], fingerprint: str) -> int | None:
    """Says that what was decided on an earlier version holds for this one."""

    def plan() -> list[Edit]:
        work = review.work(*whose)
        _require_same(work, fingerprint)
        return [Edit(each, _stamped(each, work)) for each in work.decisions if _is_stale(each, work)]

    return review.save(plan)


def _require_same(work: Work, fingerprint: str) -> None:
    if fingerprint_of(work.result.program) != fingerprint:
        raise Conflict


def _is_stale(decision: Decision, work: Work) -> bool:
    return isinstance(decision, WorkDecision) and is_stale(decision, work.result.program)


def _stamped(decision: Decision, work: Work) -> Decision:
    if isinstance(decision, WorkDecision):
        return replace(decision, work=fingerprint_of(work.result.program))
    return decision


def _seen(decisions: list[Decision], handles: Sequence[str]) -> list[Decision]:
    by_handle = {handle_of(each): each for each in decisions}
    if not by_handle.keys() >= set(handles):
        raise Conflict
    return [by_handle[handle] for handle in handles]


def _replacing(olds: Sequence[Decision], new: Decision | None, work: Work) -> Iterator[Edit]:
    """A request that is sent twice adds nothing the second time."""
    is_repeat = new and any(gist(each) == gist(new) for each in work.decisions if each not in olds)
    return (Edit(*pair) for pair in zip_longest(olds, [new] if new and not is_repeat else []))


def _likewise(work: Work, olds: Sequence[Decision], new: Decision | None, is_twin: bool) -> list[Edit] | None:
    """`None` where this student has a decision of their own, which a group's must not overrule.

    A twin has the very same program, as the members of a team do, so that lines mean the same.
    """
    personal = ("work", "file", "line") if isinstance(new or olds[0], Comment) and not is_twin else ("work",)
    gists = {gist(each, *personal) for each in (*olds, new) if each}
    own = [each for each in work.decisions if gist(each, *personal) in gists]
    if new is None:
        return [Edit(each, None) for each in own]
    if any(each not in own for each in rivals(new, work.decisions)):
        return None
    theirs: dict[str, Any] = {"student": work.student.id}
    if own and not is_twin:
        # Nobody has just looked at their work, so a flag on it stays.
        kept = [key for key in personal if hasattr(new, key)]
        return [Edit(each, replace(new, **theirs, **{k: getattr(each, k) for k in kept})) for each in own]
    theirs |= {"file": "", "line": None} if "line" in personal else {}
    return [Edit(*pair) for pair in zip_longest(own, [_stamped(replace(new, **theirs), work)])]
