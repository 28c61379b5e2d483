"""Simpler versions of the choices behind an input. The generator replays them, so all are valid input."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from grader.analysis.generation.sampling import Drawn, Recipe, Sample, numbered_recipe

FRESH_TRIES = 6


def reductions(sample: Sample) -> Iterator[Recipe]:
    """The boldest first. Some come out no simpler than `sample`; the caller drops those."""
    for changes in _lowered_numbers(sample):
        yield sample.replaying(changes)
    for parts in (2, 4, None):
        for changes in _cuts(sample, parts):
            yield sample.replaying(changes)
    yield from _fresh_contents(sample)
    for changes in _plainer_values(sample):
        yield sample.replaying(changes)


def _simplest(sample: Sample, name: str) -> int:
    low, high = sample.bounds.get(name, (0, 0))
    return min(max(0, low), high)


def _towards(simplest: int, value: int) -> list[int]:
    """The simplest value and the next, then ever nearer to `value`, as in a binary search."""
    distance, sign = abs(value - simplest), 1 if value > simplest else -1
    gaps = [0, 1, *(distance - (distance >> shift) for shift in range(1, distance.bit_length()))]
    return [simplest + sign * gap for gap in dict.fromkeys(gaps) if gap < distance]


def _lowered_numbers(sample: Sample) -> Iterator[Drawn]:
    for name, value in sample.numbers.items():
        for lower in _towards(_simplest(sample, name), value):
            yield {name: [lower]}


def _cuts(sample: Sample, parts: int | None) -> Iterator[Drawn]:
    """Lowers a number, and takes out what it counted: items of a list, rows or columns of a board."""
    repeated = {name: values for name, values in sample.drawn.items() if len(values) > 1}
    for name, count in sample.numbers.items():
        counted = {
            other: values for other, values in repeated.items() if count > 1 and len(values) % count == 0
        }
        if not counted:
            continue
        width = max(count // parts, 1) if parts else 1
        for start in range(0, count, width):
            gone = range(start, min(start + width, count))
            for rest in _without(sample, counted, count, gone):
                yield {**rest, name: [count - len(gone)]}


def _without(sample: Sample, counted: Drawn, count: int, gone: range) -> Iterator[Drawn]:
    """How the generator's loops nest is not recorded, so each way that fits the lengths is offered."""
    for stride in dict.fromkeys([None, 1, *sample.numbers.values()]):
        strides = {name: stride or len(values) // count for name, values in counted.items()}
        rest = {
            name: [value for place, value in enumerate(values) if place // strides[name] % count not in gone]
            for name, values in counted.items()
            if strides[name] > 0 and len(values) % (strides[name] * count) == 0
        }
        if rest:
            yield rest
    for name, lengths in counted.items():  # Items of different lengths, such as words.
        if len(lengths) == count:
            ends = [0, *accumulate(lengths)]
            for other, values in sample.drawn.items():
                if other != name and len(values) == ends[-1]:
                    yield {
                        name: [*lengths[: gone.start], *lengths[gone.stop :]],
                        other: [*values[: ends[gone.start]], *values[ends[gone.stop] :]],
                    }


def _fresh_contents(sample: Sample) -> Iterator[Recipe]:
    """A fault that takes this board three steps to show may take another board one."""
    numbers = {name: [value] for name, value in sample.numbers.items()}
    if len(numbers) == len(sample.drawn):
        return
    for name, value in sample.numbers.items():
        lower = _towards(_simplest(sample, name), value)
        for target in dict.fromkeys(lower[1:2] + lower[-1:]):
            for number in range(FRESH_TRIES):
                yield numbered_recipe("fresh", number, given={**numbers, name: [target]})


def _plainer_values(sample: Sample) -> Iterator[Drawn]:
    rest = {name: values for name, values in sample.drawn.items() if name not in sample.numbers}
    for name, values in rest.items():
        yield from ({name: plainer} for plainer in _blanked(values, _simplest(sample, name)))
    for name, values in rest.items():
        for place, value in enumerate(values):
            for lower in _towards(_simplest(sample, name), value)[1:]:
                yield {name: [*values[:place], lower, *values[place + 1 :]]}
    for name, values in rest.items():  # Values that must stay equal can only be lowered together.
        for value in dict.fromkeys(values):
            for lower in _towards(_simplest(sample, name), value)[:2]:
                yield {name: [lower if each == value else each for each in values]}


def _blanked(values: Sequence[int], simplest: int) -> Iterator[list[int]]:
    width = len(values)
    while width:
        for start in range(0, len(values), width):
            part = values[start : start + width]
            if any(value != simplest for value in part):
                yield [*values[:start], *[simplest] * len(part), *values[start + width :]]
        width //= 2
