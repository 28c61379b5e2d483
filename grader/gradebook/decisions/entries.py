"""What a teacher can settle. Each class is a section of decisions.yaml, and its fields are the keys."""

from dataclasses import Field, dataclass, field, fields
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple

from grader.base import Message, Problem, say

DECISIONS_FILE = "decisions.yaml"
DECISIONS_FORMAT = 1


class Amount(NamedTuple):
    """Points, or a percentage."""

    number: Fraction
    is_percentage: bool = False

    def of(self, whole: Fraction) -> Fraction:
        return whole * self.number / 100 if self.is_percentage else self.number


@dataclass(frozen=True, kw_only=True)
class Decision:
    SECTION: ClassVar[str]
    ONE_OF: ClassVar[tuple[str, ...]] = ()
    """Keys of which an entry has exactly one."""
    MAY_BE_GENERAL: ClassVar[bool] = False
    """With an empty `exercise`, it holds for every exercise that has no entry of its own."""

    exercise: str
    reason: str = ""
    row: int | None = field(default=None, compare=False)
    """The line of decisions.yaml where it stands, once it does."""
    doubt: str = field(default="", compare=False)
    """Why it may not say what was meant."""

    @classmethod
    def yaml_keys(cls) -> "list[Field[Any]]":
        return [key for key in fields(cls) if key.compare]

    @property
    def said_reason(self) -> tuple[Message, ...]:
        return (say("Reason: {reason}", reason=self.reason),) if self.reason else ()

    def problem(self, text: str) -> Problem:
        return Problem(DECISIONS_FILE, self.row, text)


@dataclass(frozen=True, kw_only=True)
class DroppedCase(Decision):
    SECTION = "dropped"

    case: str


@dataclass(frozen=True, kw_only=True)
class StudentDecision(Decision):
    student: str
    """An id, or a name that only one student has."""


@dataclass(frozen=True, kw_only=True)
class WorkDecision(StudentDecision):
    """Made on the work as it then was."""

    work: str = ""
    """`fingerprint_of` that program. Without it, the decision holds for any."""


@dataclass(frozen=True, kw_only=True)
class FileChoice(StudentDecision):
    SECTION = "files"

    file: str


@dataclass(frozen=True, kw_only=True)
class ScoreChange(WorkDecision):
    SECTION = "scores"

    score: Amount
    reason: str = field()
    """Required here."""


@dataclass(frozen=True, kw_only=True)
class Adjustment(WorkDecision):
    SECTION = "adjust"

    points: Amount
    """Below zero, they are taken away."""


@dataclass(frozen=True, kw_only=True)
class LatePenalty(StudentDecision):
    """One student's own penalty, or how late they were, for the late rule to price."""

    SECTION = "late"
    ONE_OF = ("penalty", "days")

    penalty: Amount | None = None
    days: Fraction | None = None


@dataclass(frozen=True, kw_only=True)
class LateRule(Decision):
    SECTION = "late_rules"
    MAY_BE_GENERAL = True

    per_day: Amount
    """For each day begun after the grace period. A percentage is of the score."""
    grace_minutes: Fraction | None = None
    cap: Amount | None = None
    due: str = ""
    """With its time zone. Only for an LMS that says when work came, and not how late."""


@dataclass(frozen=True, kw_only=True)
class Extension(StudentDecision):
    SECTION = "extensions"
    MAY_BE_GENERAL = True

    days: Fraction


@dataclass(frozen=True, kw_only=True)
class Mark(WorkDecision):
    SECTION = "marks"
    ONE_OF = ("score", "level")

    item: str
    score: Amount | None = None
    level: str = ""


@dataclass(frozen=True, kw_only=True)
class LevelPoints(Decision):
    """Changes a level of the rubric for everyone who has it, or adds one."""

    SECTION = "levels"

    item: str
    level: str
    score: Amount


@dataclass(frozen=True, kw_only=True)
class Comment(WorkDecision):
    SECTION = "comments"

    file: str = ""
    """As in `Program.files`. A `line` without it is in the file that starts the program."""
    line: int | None = None
    text: str


SECTIONS: dict[str, type[Decision]] = {
    each.SECTION: each
    for each in (
        *(FileChoice, ScoreChange, Adjustment, DroppedCase),
        *(LatePenalty, LateRule, Extension, Mark, LevelPoints, Comment),
    )
}
