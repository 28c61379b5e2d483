"""What an audit found."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from grader.model import Case, Counterexample, Exercise


class Survivor(NamedTuple):
    """A mutant that passes every case."""

    file: str
    line: int
    before: str
    after: str
    caught_by: str | None
    """The proposed case that proves it wrong. Without one, it may be equivalent to the reference."""


class SourceLine(NamedTuple):
    file: str
    line: int
    text: str


class Bound(NamedTuple):
    name: str
    value: int
    is_certain: bool
    """False where the number cannot be read from a written case, which may touch the bound after all."""


class WrongStudent(NamedTuple):
    id: str
    name: str
    counterexample: Counterexample
    caught_by: str


class Proposal(NamedTuple):
    case: Case
    reasons: tuple[str, ...]


@dataclass
class Findings:
    exercise: Exercise
    """With its generated cases and its answers."""
    seed: int
    mutants: int = 0
    inputs: int = 0
    students: int = 0
    """How many with full marks were tried."""
    survivors: list[Survivor] = field(default_factory=list)
    unreached: list[SourceLine] | None = None
    """`None` where the reference could not be watched."""
    trivial_scores: dict[str, Fraction] = field(default_factory=dict)
    untouched_bounds: list[Bound] | None = None
    """`None` where no bounds are known."""
    uncaught_mistakes: list[str] = field(default_factory=list)
    wrong_students: list[WrongStudent] = field(default_factory=list)
    proposals: list[Proposal] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What the audit could not do, and why."""
    problems: list[str] = field(default_factory=list)
    """Crashes and hangs of the generator, or of the reference on its inputs."""
    out_of_time: bool = False
