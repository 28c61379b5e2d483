"""What a program is given, and what it should give back."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, ClassVar, TypeVar

from grader.model.run import Limits

AnyCase = TypeVar("AnyCase", bound="Case")


@dataclass(frozen=True)
class Case:
    """The fields that every kind of case has; a kind with more has a subclass. They bear the YAML's names.

    An answer that is `None` is still to be supplied by the reference.
    """

    QUESTION: ClassVar[str] = "input"
    """The field that says what is asked. In YAML, its key marks a case as one of this kind."""
    ANSWERS: ClassVar[tuple[str, ...]] = ("output",)
    """The fields that can hold the answer. One is enough."""

    name: str
    input: str = ""
    output: str | None = None
    points: Fraction = Fraction(1)
    hidden: bool = False
    hint: str = ""
    group: str = ""
    """Cases of one group earn their points only when all of them pass."""
    random: tuple[str, ...] = ()
    """What the program's draws give, in turn, as each value prints."""
    seed: int | None = None
    limits: Limits = field(default_factory=Limits)
    args: tuple[str, ...] = ()
    files: Mapping[str, bytes] = field(default_factory=dict)
    output_files: Mapping[str, str | None] = field(default_factory=dict)
    exit_status: int = 0
    ignore_output: bool = False
    ignore_order: bool = False
    """Of the output's lines, or of a returned value's items or rows."""
    contains: tuple[str, ...] = ()
    """Whole words and numbers that the output has, in this order."""
    lacks: tuple[str, ...] = ()
    matches: str = ""
    """A regular expression for the whole output."""
    draws: str = ""
    """`turtle` or `plot`, where a picture counts. Output or a value then counts only if it is written."""
    picture: str | None = None
    """JSON, which `kinds/picture/data.py` reads; empty for none."""
    ignore_picture: bool = False
    """Any picture will do."""
    match_colours: bool = False
    line: int | None = field(default=None, compare=False)
    """Where the case starts in the exercise's file; `None` for a generated case."""

    @property
    def question(self) -> str:
        question: str = getattr(self, self.QUESTION)
        return question

    @property
    def size(self) -> int:
        """Of what the program is given."""
        return sum(map(len, (*{self.input, self.question}, *self.args, *self.files.values())))

    @property
    def checks_output(self) -> bool:
        is_unasked = self.draws and self.output is None and not self.has_wording
        return "output" in self.ANSWERS and not (self.ignore_output or is_unasked)

    @property
    def lacks_picture(self) -> bool:
        return bool(self.draws) and self.picture is None and not self.ignore_picture

    @property
    def has_wording(self) -> bool:
        """Then `output` counts only if it is written."""
        return bool(self.contains or self.lacks or self.matches)

    @property
    def chance(self) -> str:
        """As a `Job` has it; empty where chance is left alone."""
        return "\n".join((str(self.seed or 0), *self.random)) if self.random or self.seed is not None else ""

    @property
    def given(self) -> tuple[object, ...]:
        """Equal for cases that ask a program the same thing."""
        wording = self.contains, self.lacks, self.matches
        files = *sorted(self.files.items()), tuple(self.output_files)
        return self.input, self.question, self.args, self.chance, self.draws, wording, *files

    @property
    def answer(self) -> str:
        """All its parts, as one text."""
        parts = [*(getattr(self, name) for name in self.ANSWERS), *self.output_files.values(), self.picture]
        return "".join(filter(None, parts)) or " ".join(self.contains) or self.matches

    @property
    def missing_answer(self) -> str | None:
        """The key that the reference must supply, if any."""
        if self.lacks_picture:
            return "picture"
        is_wanted = not (self.has_wording or self.draws or (self.ignore_output and "output" in self.ANSWERS))
        if is_wanted and all(getattr(self, name) is None for name in self.ANSWERS):
            return self.ANSWERS[0]
        return "output_files" if None in self.output_files.values() else None

    def unanswered(self: AnyCase, question: str | None = None) -> AnyCase:
        """Without its answers, and perhaps with another question."""
        changes: dict[str, Any] = dict.fromkeys(self.ANSWERS) | {self.QUESTION: question or self.question}
        return replace(self, output_files=dict.fromkeys(self.output_files), picture=None, **changes)
