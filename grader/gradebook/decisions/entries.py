"""What a teacher can settle. Each class is a section of decisions.yaml, and its fields are the keys."""

from dataclasses import Field, dataclass, field, fields
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple

from grader.base import Problem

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

    exercise: str
    reason: str = ""
    line: int | None = field(default=None, compare=False)
    """Where it stands in the file, once it does."""
    doubt: str = field(default="", compare=False)
    """Why it may not say what was meant."""

    @classmethod
    def yaml_keys(cls) -> "list[Field[Any]]":
        return [key for key in fields(cls) if key.compare]

    def problem(self, text: str) -> Problem:
        return Problem(DECISIONS_FILE, self.line, text)


@dataclass(frozen=True, kw_only=True)
class DroppedCase(Decision):
    SECTION = "dropped"

    case: str


@dataclass(frozen=True, kw_only=True)
class StudentDecision(Decision):
    student: str
    """An id, or a name that only one student has."""


@dataclass(frozen=True, kw_only=True)
class FileChoice(StudentDecision):
    SECTION = "files"

    file: str


@dataclass(frozen=True, kw_only=True)
class ScoreChange(StudentDecision):
    SECTION = "scores"

    score: Amount
    reason: str = field()
    """Required here."""


@dataclass(frozen=True, kw_only=True)
class Adjustment(StudentDecision):
    SECTION = "adjust"

    points: Amount
    """Below zero, they are taken away."""


@dataclass(frozen=True, kw_only=True)
class LatePenalty(StudentDecision):
    SECTION = "late"

    penalty: Amount


SECTIONS: dict[str, type[Decision]] = {
    each.SECTION: each for each in (FileChoice, ScoreChange, Adjustment, DroppedCase, LatePenalty)
}
