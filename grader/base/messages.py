"""Sentences that are chosen in one place and put into the reader's language in another."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

Catalogue = Mapping[str, str]
"""English templates and their translations; empty for English."""


@dataclass(frozen=True)
class Message:
    """An English template and the values that fill it."""

    template: str
    values: tuple[tuple[str, str | int | Message], ...] = ()

    def render(self, catalogue: Catalogue) -> str:
        values = {
            name: value.render(catalogue) if isinstance(value, Message) else value
            for name, value in self.values
        }
        return catalogue.get(self.template, self.template).format_map(values)

    def __str__(self) -> str:
        return self.render({})


def say(template: str, /, **values: str | int | Message) -> Message:
    """A sentence that a student may read. `template` must be a literal: the catalogues list them all."""
    return Message(template, tuple(values.items()))


def verbatim(text: str) -> Message:
    """Text that is never translated: the teacher's own words, or words for the teacher alone."""
    return Message("{text}", (("text", text),))
