"""Pairs off two collections in any order, where items that are only close cannot be looked up."""

import math
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from grader.judging.values.data import Data
from grader.judging.values.literals import literal
from grader.model import Comparison

LARGEST = 10**300
ROUNDING = 1e-12


class Place(NamedTuple):
    """Two keys that match have the same words, and differ by at most `reach` in both directions."""

    words: frozenset[object]
    position: float
    across: float
    reach: float


class Unpaired(NamedTuple):
    missing: int | None
    """The position of an expected item for which there is no partner."""
    spare: list[int]
    """Those of the actual items that were left."""


def unpaired(
    expected: Sequence[Any],
    actual: Sequence[Any],
    match: Callable[[Any, Any], bool],
    likeness: Callable[[Any], Hashable],
    comparison: Comparison,
) -> Unpaired:
    """Gives each expected item a partner of its own. Those of one `likeness` are tried first, for speed."""
    owners: dict[int, int] = {}
    partners: dict[int, int] = {}
    alike: dict[Hashable, deque[int]] = defaultdict(deque)
    for number, item in enumerate(actual):
        alike[likeness(item)].append(number)
    for number, item in enumerate(expected):
        if (waiting := alike[likeness(item)]) and match(item, actual[waiting[0]]):
            partners[number] = waiting.popleft()
            owners[partners[number]] = number
    lonely = [number for number in range(len(expected)) if number not in partners]
    lines: dict[frozenset[object], list[tuple[float, int]]] = defaultdict(list)
    places = [_place_of(key, comparison) for key in actual] if lonely else []
    for number, place in enumerate(places):
        lines[place.words].append((place.position, number))
    for line in lines.values():
        line.sort()

    def find_partner(first: int) -> bool:
        """A partner that is taken may be given up, if its owner can find another."""
        wanted_by: dict[int, int] = {}
        seekers = [first]
        tried = set()
        for seeker in seekers:
            if (text := literal(expected[seeker])) in tried:
                continue
            tried.add(text)
            place = _place_of(expected[seeker], comparison)
            taken = []
            for other in _nearest_first(lines[place.words], place):
                if other in wanted_by or abs(places[other].across - place.across) > place.reach:
                    continue
                if other in owners:
                    taken.append(other)
                elif match(expected[seeker], actual[other]):
                    wanted_by[other] = seeker
                    while other >= 0:
                        owner = owners[other] = wanted_by[other]
                        partners[owner], other = other, partners.get(owner, -1)
                    return True
            for other in taken:
                if match(expected[seeker], actual[other]):
                    wanted_by[other] = seeker
                    seekers.append(owners[other])
        return False

    missing = next((number for number in lonely if not find_partner(number)), None)
    return Unpaired(missing, [number for number in range(len(actual)) if number not in owners])


def _nearest_first(line: list[tuple[float, int]], place: Place) -> Iterator[int]:
    right = bisect_left(line, (place.position, 0))
    left = right - 1
    while True:
        before = place.position - line[left][0] if left >= 0 else math.inf
        after = line[right][0] - place.position if right < len(line) else math.inf
        if min(before, after) > place.reach:
            return
        if before < after:
            yield line[left][1]
            left -= 1
        else:
            yield line[right][1]
            right += 1


def _place_of(key: object, comparison: Comparison) -> Place:
    absolute, relative = float(comparison.tolerance or 0), float(comparison.relative_tolerance or 0)
    words, position, across, reach = set(), 0.0, 0.0, 0.0
    for leaf, weight in _leaves(key, 1.0):
        if not isinstance(leaf, int | float | complex | Decimal | Fraction):
            words.add(leaf)
        elif (real := leaf.real) == real and -LARGEST < real < LARGEST:
            number = float(real)
            position += abs(weight) * number
            across += weight * number
            reach += abs(weight) * (absolute + relative * abs(number) + ROUNDING * (absolute + abs(number)))
    return Place(frozenset(words), position, across, min(reach, LARGEST))


def _leaves(key: object, weight: float) -> Iterator[tuple[object, float]]:
    """The weights are unrelated to each other, so that the points of a grid fall on different places."""
    if isinstance(key, Data):
        yield from _leaves(key.parts(), weight)
    elif isinstance(key, tuple | list | deque | frozenset | set | dict):
        is_ordered = isinstance(key, tuple | list | deque)
        for index, item in enumerate(key.items() if isinstance(key, dict) else key):
            factor = (-1) ** index / math.log(3 + index) if is_ordered else 1
            yield from _leaves(item, weight * factor)
    else:
        yield key, weight
