"""How a picture differs from the expected one, in words and in pictures."""

from typing import NamedTuple

from grader.base import Message
from grader.kinds.picture.data import Point
from grader.model import Sketch


class Difference(NamedTuple):
    message: Message
    advice: tuple[Message, ...] = ()
    is_certain: bool = True
    """Otherwise only a person can tell whether the picture is wrong."""
    expected: Sketch | None = None
    actual: Sketch | None = None


def number_text(number: float, digits: int = 6) -> str:
    return f"{number + 0.0:.{digits}g}"


def point_text(point: Point) -> str:
    return f"({number_text(point[0])}, {number_text(point[1])})"
