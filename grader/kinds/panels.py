"""A labelled piece of text about a case, before it becomes a terminal's lines or HTML."""

from typing import NamedTuple

from grader.base import Message, say
from grader.model import Excerpt

MOST_LINES = 24
_LONGEST_LINE = 400


class Panel(NamedTuple):
    label: Message
    text: Excerpt

    @property
    def omission(self) -> Message | None:
        if table := self.text.table:
            return say("{type} of shape {shape}", type=table.type_name, shape=str(table.shape))
        if sketch := self.text.sketch:
            return say("pink marks the difference") if sketch.is_marked else None
        shown = len(self.text.lines)
        if shown >= self.text.total_lines:
            return None
        first = self.text.first_line
        last = first + shown - 1
        return say("Lines {first}-{last} of {total}", first=first, last=last, total=self.text.total_lines)


def first_lines(text: str, most_lines: int = MOST_LINES) -> Excerpt:
    if not text:
        return Excerpt(())
    text = text.removesuffix("\n")
    lines = (line.removesuffix("\r") for line in text.split("\n", most_lines)[:most_lines])
    shown = tuple(line if len(line) <= _LONGEST_LINE else line[:_LONGEST_LINE] + "..." for line in lines)
    return Excerpt(shown, total_lines=text.count("\n") + 1)
