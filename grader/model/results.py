"""Verdicts and points, from one case up to the whole class."""

from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from typing import NamedTuple

from grader.base import Message
from grader.model.case import Case
from grader.model.exercise import Exercise
from grader.model.program import Program
from grader.model.sketch import Sketch
from grader.model.submission import Lateness


class Verdict(Enum):
    PASSED = "passed"
    WRONG_ANSWER = "wrong_answer"
    RUNTIME_ERROR = "runtime_error"
    TIME_LIMIT = "time_limit"
    MEMORY_LIMIT = "memory_limit"
    OUTPUT_LIMIT = "output_limit"
    COMPILE_ERROR = "compile_error"
    RULE_VIOLATION = "rule_violation"
    GRADER_ERROR = "grader_error"


class Status(Enum):
    GRADED = "graded"
    MISSING = "missing"
    NEEDS_REVIEW = "needs_review"


class TableExcerpt(NamedTuple):
    """A few rows and columns of an array, a Series or a DataFrame."""

    type_name: str
    shape: tuple[int, ...]
    """Of the whole."""
    cells: tuple[tuple[str, ...], ...]
    """Row by row. The first row and the first column hold the labels."""
    mark: tuple[int, int] | None = None


@dataclass(frozen=True)
class Excerpt:
    """A few lines of a text that may be huge. Bytes that were not UTF-8 appear as `\\xff`."""

    lines: tuple[str, ...]
    first_line: int = 1
    total_lines: int = 0
    mark: tuple[int, int] | None = None
    """The first difference: indexes into `lines` and into that line. Either may be just past the end."""
    table: TableExcerpt | None = None
    """What to show in place of the lines."""
    sketch: Sketch | None = None
    """The picture that the lines describe."""


@dataclass(frozen=True)
class CaseResult:
    """One program's verdict on one case."""

    name: str
    verdict: Verdict
    score: Fraction
    max_score: Fraction
    hidden: bool = False
    message: Message | None = None
    """What happened, in one sentence."""
    advice: tuple[Message, ...] = ()
    """Diagnoses, then the teacher's hint."""
    notes: tuple[Message, ...] = ()
    """What was forgiven. Never depends on the case's data."""
    expected: Excerpt | None = None
    actual: Excerpt | None = None
    printed: Excerpt | None = None
    """The output, where that is not the answer."""
    error: str = ""
    """The student's lines of a traceback, the compiler's words, or the line that breaks a rule."""
    answer_digest: str = ""
    """Equal for programs that fail this case in the same way; empty for a pass."""
    picture: str = ""
    """What the program drew, right or wrong, in the form of `Case.picture`."""


@dataclass(frozen=True)
class Counterexample:
    """A small generated input that the program gets wrong."""

    case: Case
    result: CaseResult


@dataclass(frozen=True)
class MarkResult:
    """One student's points for one item of the rubric."""

    item: str
    score: Fraction | None
    """`None` while it is unmarked."""
    max_score: Fraction
    level: str = ""
    reason: str = ""
    is_stale: bool = False
    """The work has changed since, so the mark does not count until it is given again."""


@dataclass(frozen=True)
class CommentResult:
    """The teacher's words on a line, on a file, or with neither on the whole work."""

    text: str
    file: str = ""
    line: int | None = None
    is_stale: bool = False
    """The work has changed since, so the line may be another."""


@dataclass(frozen=True)
class ExerciseResult:
    """One student's outcome on one exercise. Until decisions are applied, its points are the cases' alone."""

    id: str
    status: Status
    score: Fraction | None
    """`None` while it needs review."""
    max_score: Fraction
    cases: tuple[CaseResult, ...] = ()
    """In the exercise's order; empty where nothing ran."""
    notes: tuple[Message, ...] = ()
    program: Program | None = None
    mistake: str = ""
    """The name of the known mistake that the wrong answers match."""
    counterexample: Counterexample | None = None
    general_notes: tuple[Message, ...] = ()
    """Those of `notes` that are about the student's files as a whole. Reports show them apart."""
    marks: tuple[MarkResult, ...] = ()
    """One for each item of the rubric."""
    case_score: Fraction | None = None
    """Beside `marks`: what the cases earned, unless that itself needs review."""
    comments: tuple[CommentResult, ...] = ()
    lateness: Lateness | None = None
    """Only of work that is known to be late."""
    left_out: str = ""
    """In a term's totals, why it does not count: `excused` or `dropped`."""
    has_stale_score: bool = False
    """The teacher set or adjusted the score of an earlier version."""

    @property
    def unmarked(self) -> tuple[str, ...]:
        """The items that the score waits for. Missing work, and work with a score, wait for none."""
        marks = self.marks if self.status is Status.NEEDS_REVIEW else ()
        return tuple(mark.item for mark in marks if mark.score is None)

    @property
    def is_only_unmarked(self) -> bool:
        """It needs review for no other reason."""
        is_sound = self.case_score is not None and not any(mark.is_stale for mark in self.marks)
        return is_sound and not self.has_stale_score and bool(self.unmarked)


@dataclass(frozen=True)
class StudentResult:
    """One student's outcomes, in the order of the gradebook's exercises."""

    id: str
    name: str
    exercises: tuple[ExerciseResult, ...]
    grade: str | None = None
    """From the course's grade bands."""
    aliases: tuple[str, ...] = ()
    """Other ids, such as an e-mail address, by which a term's results are joined."""
    is_excused: bool = False
    """The grade sheet says so."""

    @property
    def counted(self) -> list[ExerciseResult]:
        return [exercise for exercise in self.exercises if not exercise.left_out]

    @property
    def status(self) -> Status:
        """Missing only if nothing at all came."""
        statuses = {exercise.status for exercise in self.exercises if exercise.left_out != "excused"}
        if Status.NEEDS_REVIEW in statuses:
            return Status.NEEDS_REVIEW
        return Status.GRADED if Status.GRADED in statuses else Status.MISSING

    @property
    def score(self) -> Fraction | None:
        """`None` while any exercise needs review: a partial sum would pass for a grade."""
        counted = self.counted
        scores = [exercise.score for exercise in counted if exercise.score is not None]
        return sum(scores, Fraction(0)) if len(scores) == len(counted) else None

    @property
    def max_score(self) -> Fraction:
        return sum((exercise.max_score for exercise in self.counted), Fraction(0))


@dataclass(frozen=True)
class Gradebook:
    """The whole class's outcomes."""

    exercises: tuple[Exercise, ...]
    """With their answers, in the order of each student's results."""
    students: tuple[StudentResult, ...]
    title: str = ""
    notes: tuple[Message, ...] = ()
    """About the class as a whole, for the teacher."""
    missing_protections: tuple[str, ...] = ()

    @property
    def has_grader_error(self) -> bool:
        return any(
            case.verdict is Verdict.GRADER_ERROR
            for student in self.students
            for exercise in student.exercises
            for case in exercise.cases
        )
