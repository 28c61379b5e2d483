"""A picture that the grader has drawn from a program's data. The y axis points down."""

from typing import NamedTuple

from grader.base import Message

MARKER = "#e6007e"
"""The colour of a difference. A picture brings its own paper, so it is the same in dark mode."""


class Outline(NamedTuple):
    path: str
    """As SVG writes one."""
    line: str = ""
    """A colour, like `fill`; empty for none."""
    width: float = 1
    fill: str = ""
    is_faint: bool = False


class Caption(NamedTuple):
    text: str
    x: float
    y: float
    size: float = 11
    anchor: str = "middle"
    colour: str = "#333333"
    is_upright: bool = False


class Sketch(NamedTuple):
    width: int
    height: int
    background: str
    outlines: tuple[Outline, ...]
    captions: tuple[Caption, ...]
    words: tuple[Message, ...]
    """What stands for it where only text can be shown."""

    @property
    def is_marked(self) -> bool:
        return MARKER in {*(each.line for each in self.outlines), *(each.colour for each in self.captions)}
