"""A call of the student's code, and what it should return, raise or print."""

from __future__ import annotations

from dataclasses import dataclass, replace

from grader.model import Case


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

    def __post_init__(self) -> None:
        if self.output is not None or self.has_wording:
            object.__setattr__(self, "prints", True)

    @property
    def checks_output(self) -> bool:
        return self.prints

    @property
    def answer(self) -> str:
        return (self.output or "") + super().answer

    @property
    def missing_answer(self) -> str | None:
        if self.has_wording or not self.prints:
            return super().missing_answer
        return Case(self.name, output=self.output, output_files=self.output_files).missing_answer

    def unanswered(self, question: str | None = None) -> FunctionCase:
        return replace(super().unanswered(question), output=None)
