"""Sentences that are chosen in one place and put into the reader's language in another."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

Catalogue = Mapping[str, str]
"""English templates and their translations; empty for English."""
_ADVISED = "{fact} {advice}"


class Figure(str):
    """A number with a decimal point, which a reader's language may write as a comma."""

    def render(self, catalogue: Catalogue) -> str:
        return self.replace(".", say(".").render(catalogue))


@dataclass(frozen=True)
class Message:
    """An English template and the values that fill it."""

    template: str
    values: tuple[tuple[str, str | int | Message], ...] = ()

    def render(self, catalogue: Catalogue) -> str:
        values = {
            name: value.render(catalogue) if isinstance(value, Message | Figure) else value
            for name, value in self.values
        }
        return catalogue.get(self.template, self.template).format_map(values)

    def __str__(self) -> str:
        return self.render({})

    @property
    def without_advice(self) -> Message:
        """Without what `advising_teacher` added: for a student, and for everyone once it is settled."""
        fact = dict(self.values)["fact"] if self.template == _ADVISED else self
        assert isinstance(fact, Message)
        return fact


def say(template: str, /, **values: str | int | Message) -> Message:
    """A sentence that a student may read. `template` must be a literal: the catalogues list them all."""
    return Message(template, tuple(values.items()))


def verbatim(text: str) -> Message:
    """Text that is never translated: the teacher's own words, or words for the teacher alone."""
    return Message("{text}", (("text", text),))


def advising_teacher(fact: Message, advice: str | Message) -> Message:
    """A sentence for everyone, then what the one who grades can do about it. Feedback gives the first."""
    return Message(_ADVISED, (("fact", fact), ("advice", advice)))
