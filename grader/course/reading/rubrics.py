"""Reads an exercise's `rubric`: the points that a person gives."""

from collections.abc import Iterable
from fractions import Fraction

from grader.base import quoted
from grader.base.yaml.nodes import Node
from grader.base.yaml.typed_text import prose
from grader.course.reading.cases import MAX_POINTS
from grader.judging import format_points
from grader.model import Level, RubricItem

LEVEL_KEYS = ("name", "points", "description")
ITEM_KEYS = (*LEVEL_KEYS, "levels")


def read_rubric(node: Node) -> tuple[RubricItem, ...]:
    items = tuple(map(_item, node.items()))
    _require_distinct(zip((item.name for item in items), node.items(), strict=True), "items")
    return items


def _item(node: Node) -> RubricItem:
    fields = node.fields(ITEM_KEYS)
    levels = _levels(fields["levels"]) if "levels" in fields else ()
    if isinstance(node.value, dict) and not (_text(fields, "name") and (levels or "points" in fields)):
        node.fail("an item of the rubric needs a `name` and its `points`, as in {name: style, points: 2}.")
    best = max((level.points for level in levels), default=Fraction(0))
    points = fields["points"].number(0, MAX_POINTS) if "points" in fields else best
    if best > points:
        fields["levels"].fail(f"a level gives more than the item's `points`, {format_points(points)}.")
    return RubricItem(_text(fields, "name"), points, _text(fields, "description"), levels)


def _levels(node: Node) -> tuple[Level, ...]:
    """Points by name, or a list where levels have descriptions."""
    if not isinstance(node.value, list):
        return tuple(Level(name.strip(), each.number(0, MAX_POINTS)) for name, each in node.entries().items())
    levels = tuple(map(_level, node.value))
    _require_distinct(zip((level.name for level in levels), node.value, strict=True), "levels")
    return levels


def _level(node: Node) -> Level:
    fields = node.fields(LEVEL_KEYS)
    if isinstance(node.value, dict) and not (_text(fields, "name") and "points" in fields):
        node.fail("a level needs a `name` and its `points`, as in {name: clear, points: 2}.")
    points = fields["points"].number(0, MAX_POINTS) if "points" in fields else Fraction(0)
    return Level(_text(fields, "name"), points, _text(fields, "description"))


def _text(fields: dict[str, Node], key: str) -> str:
    return prose(fields[key]).strip() if key in fields else ""


def _require_distinct(named: Iterable[tuple[str, Node]], what: str) -> None:
    seen = set()
    for name, node in named:
        if name and name in seen:
            node.fail(f"two {what} are named {quoted(name)}. Marks go by that name, so rename one.")
        seen.add(name)
