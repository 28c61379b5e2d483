"""A call of the student's code, and the value or the exception that it should give."""

from dataclasses import dataclass

from grader.model import Case


@dataclass(frozen=True)
class FunctionCase(Case):
    """What the call prints is ignored, so `output` stays `None`."""

    QUESTION = "call"
    ANSWERS = ("returns", "raises")

    call: str = ""
    """Python statements that end in an expression."""
    returns: str | None = None
    """A Python literal."""
    raises: str | None = None
    """The name of an exception class."""
