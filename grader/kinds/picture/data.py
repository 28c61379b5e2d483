"""Reads the JSON in which a picture leaves a program, which can forge it, and stands in a bundle."""

import json
import re
from typing import Any, NamedTuple

from grader.base import printable

Point = tuple[float, float]
LARGEST_NUMBER = 1e100
LONGEST_TEXT = 500
MOST_CHARTS = 500
NUMBERS_IN_A_MARK = {"bar": 4, "lying bar": 4, "slice": 1, "level": 1, "upright": 1, "box": 5, "unread": 0}
"""A bar is its middle, width and two ends; a slice its share; a box its whiskers and quartiles."""
PATHS = ("line", "points", "area", "decoration")
"""These hold x and y in turn. An image holds its rows, its columns, how many columns follow, and values."""


class Stroke(NamedTuple):
    kind: str
    """`line`, `fill`, `dot` or `text`."""
    colour: str
    size: float
    points: tuple[Point, ...]
    text: str = ""
    align: str = ""


class Drawing(NamedTuple):
    """A turtle's, from the bottom up."""

    strokes: tuple[Stroke, ...] = ()
    background: str = "#ffffff"
    scale: Point = (1, 1)
    """From coordinates to pixels, in which sizes are."""
    is_partial: bool = False


class Mark(NamedTuple):
    kind: str
    numbers: tuple[Any, ...]
    """In a path or an image, `None` is a gap."""
    name: str = ""
    slack: float = 0
    """By how much its place along the axis may be off: a bar in a group, a day of a month."""

    @property
    def points(self) -> list[Point]:
        pairs = zip(self.numbers[::2], self.numbers[1::2], strict=False)
        return [pair for pair in pairs if None not in pair] if self.kind in PATHS else []


class Label(NamedTuple):
    role: str
    """`title`, `x`, `y` or `legend`."""
    text: str
    is_asked: bool
    """By the program, and not added by pandas or seaborn."""


class Chart(NamedTuple):
    marks: tuple[Mark, ...]
    labels: tuple[Label, ...]
    names: tuple[tuple[tuple[float, str], ...], ...]
    """For each axis, the places whose ticks bear names."""
    scales: tuple[str, ...]
    figure: int


class Plot(NamedTuple):
    charts: tuple[Chart, ...] = ()
    is_partial: bool = False


def read_picture(draws: str, text: str | bytes) -> Drawing | Plot | None:
    """`None` if it is malformed."""
    try:
        fields = json.loads(text)
        return _drawing(fields) if draws == "turtle" else _plot(fields)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        return None


def _drawing(fields: Any) -> Drawing:
    across, up = map(_number, fields["scale"])
    _require(min(abs(across), abs(up)) > 1 / LARGEST_NUMBER)
    strokes = []
    for kind, colour, size, numbers, *words in fields["marks"]:
        points = tuple(zip(map(_number, numbers[::2]), map(_number, numbers[1::2]), strict=True))
        _require(kind in ("line", "fill", "dot", "text") and points and _number(size) >= 0)
        _require(words[1:] in (["left"], ["center"], ["right"]) if kind == "text" else not words)
        strokes.append(Stroke(kind, _colour(colour), size, points, *map(_text, words)))
    return Drawing(tuple(strokes), _colour(fields["background"]), (across, up), fields["partial"] is True)


def _plot(fields: Any) -> Plot:
    charts = [_chart(chart, number) for number, figure in enumerate(fields["figures"]) for chart in figure]
    return Plot(tuple(charts[:MOST_CHARTS]), fields["partial"] is True or len(charts) > MOST_CHARTS)


def _chart(fields: Any, figure: int) -> Chart:
    labels = tuple(Label(role, _text(text), is_asked is True) for role, text, is_asked in fields["labels"])
    names = tuple(tuple(sorted((_number(at), _text(name)) for at, name in axis)) for axis in fields["names"])
    scales = tuple(map(_text, fields["scales"]))
    _require(all(label.role in ("title", "x", "y", "legend") for label in labels))
    _require(len(names) == len(scales) == 2)
    return Chart(tuple(map(_mark, fields["marks"])), labels, names, scales, figure)


def _mark(fields: Any) -> Mark:
    numbers: tuple[Any, ...]
    kind, numbers = (
        fields["kind"],
        tuple(each if each is None else _number(each) for each in fields["numbers"]),
    )
    if kind == "image":
        _require(min(numbers[:3]) >= 1 and numbers[3:] and len(numbers[3:]) % int(numbers[2]) == 0)
    elif kind not in PATHS:
        _require(len(numbers) == NUMBERS_IN_A_MARK[kind] and None not in numbers)
    return Mark(kind, numbers, _text(fields.get("name", "")), abs(_number(fields.get("slack", 0))))


def _number(value: Any) -> float:
    _require(abs(value) <= LARGEST_NUMBER)
    return float(value)


def _text(value: Any) -> str:
    return printable(" ".join(value[:LONGEST_TEXT].split()))


def _colour(value: Any) -> str:
    _require(re.fullmatch("#[0-9a-f]{6}", value))
    return str(value)


def _require(condition: object) -> None:
    if not condition:
        raise ValueError
