"""When two decisions are about the same thing, and so cannot both stand."""

import hashlib
from collections.abc import Iterable

from grader.base import UsageError
from grader.gradebook import DECISIONS_FILE, Adjustment, Comment, Decision, LevelPoints, definition_of


class Conflict(UsageError):
    """The file no longer says what the person saw when they decided."""

    def __init__(self) -> None:
        super().__init__(
            f"This was changed meanwhile, in another tab or in {DECISIONS_FILE}. "
            "The screen now shows that change. To overrule it, decide again."
        )


def handle_of(thing: Decision | str) -> str:
    """Stands for a decision, a student's id or a path in a request, and gives no name away."""
    text = thing if isinstance(thing, str) else f"{thing.SECTION} {definition_of(thing)}"
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:16]


def rivals(decision: Decision, of_same_student: Iterable[Decision]) -> list[Decision]:
    """Comments and adjustments have none: they add up."""
    if isinstance(decision, Adjustment | Comment):
        return []
    return [other for other in of_same_student if _subject(other) == _subject(decision)]


def _subject(decision: Decision) -> tuple[object, ...]:
    level = decision.level if isinstance(decision, LevelPoints) else ""
    return (
        type(decision),
        decision.exercise,
        getattr(decision, "item", ""),
        getattr(decision, "case", ""),
        level,
    )


def gist(decision: Decision, *apart_from: str) -> tuple[object, ...]:
    """Equal for decisions that say the same, whomever they name."""
    keys = (key.name for key in decision.yaml_keys() if key.name not in ("student", *apart_from))
    return type(decision), *(getattr(decision, key) for key in keys)
