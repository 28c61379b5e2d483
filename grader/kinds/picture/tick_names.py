"""Brings two charts' categories to the same places: libraries number them differently."""

import math
from bisect import bisect
from collections.abc import Mapping
from datetime import date
from itertools import pairwise

from grader.base import Message, say, snippet
from grader.kinds.picture.data import PATHS, Chart, Mark

BARS = ("bar", "lying bar")
"""By the axis that they stand on."""
FIRST_DAY = date(1970, 1, 1)
"""From which matplotlib counts."""


def aligned(wanted: Chart, given: Chart, axis: int, any_order: bool) -> list[tuple[Chart, Chart]] | Message:
    """The ways in which the two may be meant alike, or what is wrong with the names."""
    asked, shown = names_on(wanted, axis), names_on(given, axis)
    side = "xy"[axis]
    if not asked:
        numbers = _as_numbers(given, shown, axis, any_order)
        return [*([(wanted, _moved(given, axis, numbers))] if numbers else []), (wanted, given)]
    if not shown and (numbers := _as_numbers(wanted, asked, axis, any_order)):
        return [(_moved(wanted, axis, numbers), given)]
    wanted = _moved(wanted, axis, {place: place for place in asked})
    if list(asked.values()) == list(shown.values()):
        return [(wanted, _moved(given, axis, dict(zip(shown, asked, strict=True))))]
    if sorted(asked.values()) == sorted(shown.values()):
        if not any_order:
            names = snippet(", ".join(asked.values()), 200)
            return say("The {axis} axis should have this order: {names}.", axis=side, names=names)
        places = {name: place for place, name in asked.items()}
        return [(wanted, _moved(given, axis, {place: places[name] for place, name in shown.items()}))]
    shared = asked.keys() & shown.keys()
    if shared and all(asked[place] == shown[place] for place in shared):
        return [(wanted, given)]  # A long axis names only some of its places.
    if missing := [name for name in asked.values() if name not in shown.values()]:
        return say('The {axis} axis lacks "{name}".', axis=side, name=snippet(missing[0]))
    extra = [name for name in shown.values() if name not in asked.values()] or list(shown.values())
    return say('The {axis} axis has "{name}" too many.', axis=side, name=snippet(extra[0]))


def names_on(chart: Chart, axis: int) -> dict[float, str]:
    """Those beside the data. None, if they only spell their own places."""
    places = [place for mark in chart.marks for place in places_of(mark, axis)]
    low, high = (min(places) - 0.5, max(places) + 0.5) if places else (-math.inf, math.inf)
    names = {place: name for place, name in chart.names[axis] if low <= place <= high}
    return {} if all(_number_in(name) == place for place, name in names.items()) else names


def places_of(mark: Mark, axis: int) -> list[float]:
    if mark.kind in BARS:
        return list(mark.numbers[:1] if mark.kind == BARS[axis] else mark.numbers[2:])
    return [point[axis] for point in mark.points]


def _as_numbers(chart: Chart, names: Mapping[float, str], axis: int, any_order: bool) -> dict[float, float]:
    """pandas puts bars at 0, 1, 2 and names them 2019, 2020, 2021. Heights as text are a mistake."""
    numbers = {place: number for place, name in names.items() if (number := _number_in(name)) is not None}
    is_rising = all(first < second for first, second in pairwise(numbers.values()))
    holds_heights = axis == 1 and any(mark.kind in ("line", "points", "bar") for mark in chart.marks)
    return numbers if len(numbers) == len(names) and (is_rising or any_order) and not holds_heights else {}


def _number_in(name: str) -> float | None:
    try:
        number = float(name.replace("−", "-"))
        return number if abs(number) < 1e100 else None
    except ValueError:
        try:
            return (date.fromisoformat(name) - FIRST_DAY).days
        except ValueError:
            return None


def _moved(chart: Chart, axis: int, targets: Mapping[float, float]) -> Chart:
    """Everything goes with its nearest tick. Bars that stand around one go to its very place."""
    ticks = sorted(targets)
    room = min((second - first for first, second in pairwise(ticks)), default=1) / 2

    def moved(place: float, snaps: bool) -> float:
        after = bisect(ticks, place)
        tick = min(ticks[max(after - 1, 0) : after + 1], key=lambda each: abs(each - place))
        return targets[tick] + (0 if snaps and abs(place - tick) < 0.99 * room else place - tick)

    marks = []
    for mark in chart.marks:
        numbers = list(mark.numbers)
        if mark.kind == BARS[axis]:
            numbers[0] = moved(numbers[0], True)
        elif mark.kind in PATHS:
            numbers[axis::2] = [each if each is None else moved(each, False) for each in numbers[axis::2]]
        marks.append(mark._replace(numbers=tuple(numbers)))
    names = list(chart.names)
    names[axis] = tuple(sorted((targets[place], name) for place, name in names[axis] if place in targets))
    return chart._replace(marks=tuple(marks), names=tuple(names))
