"""What is wrong with a run, before it is tied to a case and its points."""

from fractions import Fraction
from typing import NamedTuple

from grader.base import Message
from grader.model import Excerpt, Verdict


class Finding(NamedTuple):
    verdict: Verdict
    message: Message
    advice: tuple[Message, ...] = ()
    error: str = ""
    """As in `CaseResult`."""
    expected: Excerpt | None = None
    actual: Excerpt | None = None
    printed: Excerpt | None = None
    signature: str = ""
    """Equal for runs that go wrong in the same way. Bundles store its digest, so it must never change."""
    share: Fraction = Fraction(0)
    """How much of the case's points the run still earns."""
