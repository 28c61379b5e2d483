"""A call of the student's code, and what it should return, raise or print."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

from grader.judging import Expectation, parse_literal
from grader.model import Case, Exercise


@dataclass(frozen=True)
class FunctionCase(Case):
    QUESTION = "call"
    ANSWERS = ("returns", "raises")

    call: str = ""
    """Python statements. If the value counts, they end in an expression."""
    returns: str | None = None
    """A Python literal."""
    raises: str | None = None
    """The name of an exception class."""
    raises_anywhere: bool = False
    """It counts also from an earlier line, wrong arguments or a missing method."""
    prints: bool = False
    """What the call prints counts, and its value only if `returns` is given. Any `output` implies it."""
    arrays_as_lists: bool | None = None
    """Lists and dicts in `returns` may be arrays or frames. If unset, where there are `packages`."""

    def __post_init__(self) -> None:
        if self.output is not None or self.has_wording:
            object.__setattr__(self, "prints", True)

    @cached_property
    def _returned(self) -> object:
        """Read once for the class: it may be a large array."""
        return parse_literal(self.returns or "None")

    def expectation(self, exercise: Exercise) -> Expectation:
        as_lists = bool(exercise.packages) if self.arrays_as_lists is None else self.arrays_as_lists
        return Expectation(self._returned, exercise.compare, self.ignore_order, as_lists)

    @property
    def checks_output(self) -> bool:
        return self.prints

    @property
    def answer(self) -> str:
        return (self.output or "") + super().answer

    @property
    def missing_answer(self) -> str | None:
        if self.has_wording or self.lacks_picture or not self.prints:
            return super().missing_answer
        return Case(self.name, output=self.output, output_files=self.output_files).missing_answer

    def unanswered(self, question: str | None = None) -> FunctionCase:
        return replace(super().unanswered(question), output=None, arrays_as_lists=None)
