"""An exercise and its cases, with every default already applied."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from enum import Enum
from fractions import Fraction

from grader.model.program import Program
from grader.model.record import Record
from grader.model.run import Job, Limits


class Whitespace(Enum):
    NORMALIZE = "normalize"
    TRAILING = "trailing"
    ANY = "any"
    EXACT = "exact"


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Record):
    """Which differences between two answers do not count."""

    whitespace: Whitespace = Whitespace.NORMALIZE
    tolerance: Decimal | None = None
    relative_tolerance: Decimal | None = None
    ignore_case: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class Case(Record):
    """An answer that is `None` is still to be supplied by the reference."""

    name: str
    input: str = ""
    output: str | None = None
    """Stays `None` in a function case, where what is printed is ignored."""
    points: Fraction = Fraction(1)
    hidden: bool = False
    hint: str = ""
    group: str = ""
    """Cases of one group earn their points only when all of them pass."""
    limits: Limits = field(default_factory=Limits)
    args: tuple[str, ...] = ()
    files: Mapping[str, bytes] = field(default_factory=dict)
    output_files: Mapping[str, str | None] = field(default_factory=dict)
    exit_status: int = 0
    call: str | None = None
    """Python statements that end in an expression."""
    returns: str | None = None
    """A Python literal."""
    raises: str | None = None
    """The name of an exception class."""
    line: int | None = field(default=None, compare=False)
    """Where the case starts in the exercise's file; `None` for a generated case."""

    @property
    def is_answered(self) -> bool:
        if None in self.output_files.values():
            return False
        if self.call is None:
            return self.output is not None
        return self.returns is not None or self.raises is not None


class CheckerStyle(Enum):
    GRADER = "grader"
    TESTLIB = "testlib"
    KATTIS = "kattis"
    SINOL = "sinol"


@dataclass(frozen=True, eq=False, repr=False)
class Checker(Record):
    """A program that judges answers where several are right."""

    program: Program
    style: CheckerStyle = CheckerStyle.GRADER
    args: tuple[str, ...] = ()
    """Follow the style's own arguments."""
    share: bool = False
    """Students may be given it."""


@dataclass(frozen=True, eq=False, repr=False)
class Generator(Record):
    """A program that makes valid inputs."""

    program: Program
    count: int = 10
    """How many hidden cases it adds."""
    seed: int = 0
    points: Fraction = Fraction(1)
    """Of each case."""


@dataclass(frozen=True, eq=False, repr=False)
class Mistake(Record):
    """A known wrong solution, and what to tell a student who fails in the same way."""

    name: str
    advice: str
    program: Program | None = None
    """Absent from the students' copy."""
    answers: Mapping[str, str] = field(default_factory=dict)
    """`CaseResult.answer_digest` by the name of each case that it fails."""


@dataclass(frozen=True, eq=False, repr=False)
class Grid(Record):
    """The output is a board: one line a row, one character a cell."""

    cells: str = ".#"
    """The empty cell first."""
    input: str = ""
    """Makes an input from `{rows}`, `{columns}`, `{step}` and `{board}`, so that a page can play it."""
    start: str = ""
    """The board that the player shows first."""
    max_size: int = 20
    max_step: int = 10


@dataclass(frozen=True, eq=False, repr=False)
class Exercise(Record):
    """One file of `testcases/`, with the programs that it names."""

    id: str
    cases: tuple[Case, ...]
    file: str = ""
    """The YAML's path within the course."""
    title: str = ""
    statement: str = ""
    constraints: str = ""
    notes: str = ""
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
    setup: str = ""
    forbid: tuple[str, ...] = ()
    require: tuple[str, ...] = ()
    reference: Program | None = None
    starter: Program | None = None
    checker: Checker | None = None
    generator: Generator | None = None
    mistakes: tuple[Mistake, ...] = ()
    grid: Grid | None = None
    withheld_cases: int = 0
    """How many hidden cases were left out of this copy."""
    withheld_checker: bool = False
    """Several answers are right, and this copy cannot tell which."""

    @property
    def max_score(self) -> Fraction:
        return sum((case.points for case in self.cases), Fraction(0))

    def job(self, program: Program, case: Case) -> Job:
        factor = self.time_factors.get(program.language.id, program.language.time_factor)
        return Job(
            program,
            case.limits if factor == 1 else replace(case.limits, time=case.limits.time * factor),
            stdin=case.input.encode(),
            args=case.args,
            files=case.files,
            collect=tuple(case.output_files),
            call=case.call,
            setup=self.setup,
        )
