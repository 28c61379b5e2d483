"""An exercise, with every default already applied."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from enum import Enum
from fractions import Fraction

from grader.model.case import Case
from grader.model.program import Program
from grader.model.run import Limits, Prompts

PICTURE_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
}
LARGEST_PICTURE_IN_FEEDBACK = 300 * 1024
"""Each student's page holds a copy, and an LMS limits the size of an upload."""


class Whitespace(Enum):
    NORMALIZE = "normalize"
    TRAILING = "trailing"
    ANY = "any"
    EXACT = "exact"


class Reveal(Enum):
    """What feedback tells of hidden cases, beside their verdicts."""

    NOTHING = "nothing"
    HINTS = "hints"
    CASES = "cases"


@dataclass(frozen=True)
class Comparison:
    """Which differences between two answers do not count."""

    whitespace: Whitespace = Whitespace.NORMALIZE
    tolerance: Decimal | None = None
    relative_tolerance: Decimal | None = None
    ignore_case: bool = False
    only: str | None = None
    """`numbers`, where the words of an output do not count."""


class CheckerStyle(Enum):
    GRADER = "grader"
    TESTLIB = "testlib"
    KATTIS = "kattis"
    SINOL = "sinol"


@dataclass(frozen=True)
class Checker:
    """A program that judges answers where several are right."""

    program: Program
    style: CheckerStyle = CheckerStyle.GRADER
    args: tuple[str, ...] = ()
    """Follow the style's own arguments."""
    share: bool = False
    """Students may be given it."""


@dataclass(frozen=True)
class CaseGenerator:
    """A program that makes valid inputs."""

    program: Program
    count: int = 10
    """How many hidden cases it adds."""
    seed: int = 0
    points: Fraction = Fraction(1)
    """Of each case."""


@dataclass(frozen=True)
class Mistake:
    """A known wrong solution, and what to tell a student who fails in the same way."""

    name: str
    advice: str
    program: Program | None = None
    """Absent from the students' copy."""
    answers: Mapping[str, str] = field(default_factory=dict)
    """`CaseResult.answer_digest` by the name of each case that it fails."""


@dataclass(frozen=True)
class Grid:
    """The output is a board: one line a row, one character a cell."""

    cells: str = ".#"
    """The empty cell first."""
    input: str = ""
    """Makes an input from `{rows}`, `{columns}`, `{step}` and `{board}`, so that a page can play it."""
    start: str = ""
    """The board that the player shows first."""
    max_size: int = 20
    max_step: int = 10


@dataclass(frozen=True)
class Level:
    """A named mark. Whoever gets it has its points, whatever they become."""

    name: str
    points: Fraction
    description: str = ""


@dataclass(frozen=True)
class RubricItem:
    """Points that a person gives."""

    name: str
    points: Fraction
    description: str = ""
    levels: tuple[Level, ...] = ()


@dataclass(frozen=True)
class Exercise:
    """One file of `testcases/`, with the programs that it names."""

    id: str
    cases: tuple[Case, ...]
    file: str = ""
    """The YAML's path within the course."""
    title: str = ""
    statement: str = ""
    constraints: str = ""
    notes: str = ""
    pictures: Mapping[str, bytes] = field(default_factory=dict)
    """Those that the three texts show, by their paths within the course."""
    chapter: str = ""
    difficulty: str = ""
    tags: tuple[str, ...] = ()
    compare: Comparison = Comparison()
    limits: Limits = field(default_factory=Limits)
    """For cases that are made later; each case carries its own."""
    time_factors: Mapping[str, float] = field(default_factory=dict)
    """By language id; replaces the language's own factor."""
    languages: tuple[str, ...] = ()
    """The ids of those allowed; empty allows all."""
    strict: bool = False
    prompts: Prompts = Prompts.AUTO
    reveal: Reveal = Reveal.NOTHING
    packages: tuple[str, ...] = ()
    """What Python programs may import, as pip names it: `pandas>=2`."""
    setup: str = ""
    forbid: tuple[str, ...] = ()
    require: tuple[str, ...] = ()
    entry: str = ""
    """The file that starts a student's program."""
    submit: tuple[str, ...] = ()
    """The files that are to be handed in."""
    reference: Program | None = None
    starter: Program | None = None
    checker: Checker | None = None
    interactor: Checker | None = None
    """Talks with the student's program in every case of plain input, and gives the verdict."""
    generator: CaseGenerator | None = None
    mistakes: tuple[Mistake, ...] = ()
    grid: Grid | None = None
    rubric: tuple[RubricItem, ...] = ()
    withheld_cases: int = 0
    """How many hidden cases were left out of this copy."""
    withheld_checker: bool = False
    """Several answers are right, and this copy cannot tell which."""

    @property
    def case_points(self) -> Fraction:
        return sum((case.points for case in self.cases), Fraction(0))

    @property
    def rubric_points(self) -> Fraction:
        return sum((item.points for item in self.rubric), Fraction(0))

    @property
    def max_score(self) -> Fraction:
        return self.case_points + self.rubric_points

    @property
    def is_marked_by_hand_alone(self) -> bool:
        return bool(self.rubric) and not (self.cases or self.withheld_cases or self.generator)

    def without_rules(self) -> Exercise:
        """For the teacher's own programs, where only the answers matter."""
        return replace(self, forbid=(), require=(), languages=(), mistakes=())
