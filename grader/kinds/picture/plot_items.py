"""A chart's data as small items, such as the pieces of its lines, and which of them another chart lacks."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from grader.kinds.picture.data import Chart, Mark, Point
from grader.kinds.picture.tick_names import BARS
from grader.model import Comparison

ROUNDING = 1e-6
LIKE_CURVES = 0.005
"""The share of their height by which two samplings of one curve may differ."""
MOST_NAMED = 200
MOST_CURVES = 20


class Item(NamedTuple):
    kind: str
    numbers: tuple[float, ...]
    name: str
    slack: float
    """Of its place along the axis."""


def items_of(chart: Chart) -> dict[str, list[Item]]:
    """By kind. Points on every corner of a line are only that line's markers."""
    dots = {point for mark in chart.marks if mark.kind == "points" for point in mark.points}
    lines = (mark.points for mark in chart.marks if mark.kind == "line")
    markers = {point for line in lines if dots.issuperset(line) for point in line}
    items: dict[str, list[Item]] = {}
    for mark in dict.fromkeys(mark for mark in chart.marks if mark.kind not in (*BARS, "slice", "box")):
        for numbers in _pieces(mark, markers):
            items.setdefault(mark.kind, []).append(Item(mark.kind, numbers, mark.name, mark.slack))
    middles = sorted({mark.numbers[0] for mark in chart.marks if mark.kind in BARS})
    room = 0.5 * min((second - first for first, second in pairwise(middles)), default=math.inf)
    for kind, numbers, name, slack in chart.marks:
        if kind in BARS:
            items.setdefault(kind, []).append(Item(kind, (numbers[0], *numbers[2:]), name, min(slack, room)))
        elif kind in ("slice", "box") and any(numbers):
            items.setdefault(kind, []).append(Item(kind, numbers, name, 0))
    return items


def _pieces(mark: Mark, markers: set[Point]) -> Iterator[tuple[float, ...]]:
    if mark.kind == "line":
        for side in pairwise(zip(mark.numbers[::2], mark.numbers[1::2], strict=False)):
            if None not in side[0] and None not in side[1] and side[0] != side[1]:
                yield (*min(side), *max(side))
    elif mark.kind in ("points", "area"):
        yield from (point for point in mark.points if mark.kind == "area" or point not in markers)
    elif mark.kind == "image":
        rows, columns, kept, *values = mark.numbers
        for index, value in enumerate(values):
            if value is not None:
                yield (*divmod(index, kept), rows, columns, value)
    elif mark.kind != "decoration":
        yield mark.numbers


def lacking(
    wanted: Sequence[Item],
    given: Sequence[Item],
    comparison: Comparison,
    names_agree: Callable[[str, str], bool] = lambda one, other: True,
) -> list[Item]:
    """The first of `wanted` that have no like in `given`."""
    if not (wanted and given and wanted[0].numbers):
        return list(wanted[:MOST_NAMED])
    kind = wanted[0].kind
    columns = list(zip(*(item.numbers for item in wanted), strict=True))
    spans = [max(column) - min(column) for column in columns]
    # A share, or a place in an image, is not what the exercise's tolerance is for.
    exact = {"image": range(4), "slice": range(1)}.get(kind, ())
    sideways = {"line": (0, 2), "points": (0,), **dict.fromkeys(BARS, (0,))}.get(kind, ())
    slacks = [max(item.slack for item in side) * (1 + ROUNDING) for side in (wanted, given)]
    slack = min(slacks) if kind in BARS and not all(slacks) else max(slacks)
    absolute, relative = float(comparison.tolerance or 0), float(comparison.relative_tolerance or 0)

    def reach(column: int, value: float) -> float:
        size, span = abs(value), spans[column]
        noise = min(ROUNDING * size, 100 * ROUNDING * span or ROUNDING * size) + 1e-9 * max(size, span)
        if column in exact:
            return 1e-6 if kind == "image" else max(1e-6, relative * size, min(absolute, 0.005))
        return max(noise, absolute, relative * size, slack * (column in sideways))

    key = max(range(len(columns)), key=lambda column: len(set(columns[column])))
    others = sorted(given, key=lambda item: item.numbers[key])
    keys, same = [item.numbers[key] for item in others], {(item.numbers, item.name) for item in given}
    found = []
    for item in wanted:
        if (item.numbers, item.name) in same:
            continue
        reaches = [reach(column, value) for column, value in enumerate(item.numbers)]
        at = item.numbers[key]
        near = others[bisect_left(keys, at - reaches[key]) : bisect_right(keys, at + reaches[key])]
        if not any(
            all(abs(a - b) <= most for a, b, most in zip(item.numbers, other.numbers, reaches, strict=True))
            and names_agree(item.name, other.name)
            for other in near
        ):
            found.append(item)
            if len(found) == MOST_NAMED:
                break
    return found


def resampled(wanted: Chart, given: Chart) -> Chart:
    """`given`, with the expected line in place of one that is the same curve at other even steps."""
    curves = [mark for mark in wanted.marks if _is_evenly_sampled(mark)][:MOST_CURVES]

    def as_expected(mark: Mark) -> Mark:
        alike = (curve for curve in curves if _is_same_curve(curve.points, mark.points))
        curve = next(alike, mark) if curves and _is_evenly_sampled(mark) else mark
        return mark._replace(numbers=curve.numbers)

    return given._replace(marks=tuple(map(as_expected, given.marks)))


def _is_evenly_sampled(mark: Mark) -> bool:
    if mark.kind != "line" or None in mark.numbers:
        return False
    steps = [second - first for first, second in pairwise(mark.numbers[::2])]
    return bool(steps) and min(steps) > 0.999 * max(steps) > 0


def _is_same_curve(one: list[Point], other: list[Point]) -> bool:
    if len(one) == len(other):
        return False
    width, height = (max(column) - min(column) for column in zip(*one, strict=True))
    ends = [(one[end], other[end]) for end in (0, -1)]
    if any(abs(a[0] - b[0]) > ROUNDING * width or abs(a[1] - b[1]) > ROUNDING * height for a, b in ends):
        return False
    for points, curve in ((one, other), (other, one)):
        for index, (_, y) in enumerate(points[:-1]):
            at, share = divmod(index * (len(curve) - 1) / (len(points) - 1), 1)
            between = curve[int(at)][1] * (1 - share) + curve[int(at) + 1][1] * share
            if abs(y - between) > LIKE_CURVES * height + ROUNDING * abs(y):
                return False
    return True
