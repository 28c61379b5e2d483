"""Works out where a generator's numbers stand in its inputs, so as to read them from a written case too."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from grader.analysis.generation import Sample
from grader.model import Case

WHOLE_NUMBER = r"-?\d{1,40}"
SAMPLES_COMPARED = 40
PLACES = (*range(8), -1, -2, -3)

Reader = Callable[[str], list[int]]


class Readings:
    def __init__(self, samples: Sequence[Sample]) -> None:
        self.bounds: dict[str, tuple[int, int]] = {}
        for sample in samples:
            for name, (low, high) in sample.bounds.items():
                least, most = self.bounds.get(name, (low, high))
                self.bounds[name] = min(least, low), max(most, high)
        self._known = {sample.case.given: sample for sample in samples}
        self._readers: dict[str, Reader] = {}
        self._places: dict[str, int] = {}
        for name in self.bounds:
            having = [sample for sample in samples if name in sample.drawn]
            self._locate(name, having[:: len(having) // SAMPLES_COMPARED + 1])

    def can_read(self, name: str) -> bool:
        return name in self._readers

    def values(self, case: Case) -> dict[str, Sequence[int]]:
        """Of the whole numbers behind `case`, those that are known or can be read."""
        if sample := self._known.get(case.given):
            return {name: sample.drawn[name] for name in sample.bounds}
        found = {name: read(case.question) for name, read in self._readers.items()}
        return {name: values for name, values in found.items() if values}

    def with_number(self, case: Case, name: str, value: int) -> Case | None:
        """For measuring only: it did not come from the generator, so it may not be valid input."""
        text, place = case.question, self._places.get(name)
        if place is None or not (found := _at(list(re.finditer(WHOLE_NUMBER, text)), place)):
            return None
        text = f"{text[: found[0].start()]}{value}{text[found[0].end() :]}"
        return case.unanswered(text)

    def _locate(self, name: str, samples: Sequence[Sample]) -> None:
        examples = [(sample.case.question, list(sample.drawn[name])) for sample in samples]
        if len({tuple(values) for _, values in examples}) < 2:
            return
        for place, read in _readers():
            if all(read(text) == values for text, values in examples):
                self._readers[name] = read
                if place is not None:
                    self._places[name] = place
                return


def _readers() -> Iterator[tuple[int | None, Reader]]:
    """Each with the place of the one number that it reads, if it is of that kind."""
    for place in PLACES:
        yield place, partial(_number_at, place)
    for skipped in range(4):
        yield None, partial(_count, str.splitlines, skipped)
        yield None, partial(_count, _numbers, skipped)
    for place in PLACES:
        yield None, partial(_measure_line, len, place)
        yield None, partial(_measure_line, lambda line: len(line.split()), place)
    for step in (1, 2, 3):
        for start in range(6):
            for end in (None, -1, -2):
                yield None, partial(_numbers_in, slice(start, end, step))


def _at(items: list[re.Match[str]], place: int) -> list[re.Match[str]]:
    return items[place : place + 1 or None]


def _numbers(text: str) -> list[int]:
    return list(map(int, re.findall(WHOLE_NUMBER, text)))


def _number_at(place: int, text: str) -> list[int]:
    return _numbers(text)[place : place + 1 or None]


def _numbers_in(part: slice, text: str) -> list[int]:
    return _numbers(text)[part]


def _count(split: Callable[[str], Sequence[object]], skipped: int, text: str) -> list[int]:
    return [len(split(text)) - skipped]


def _measure_line(measure: Callable[[str], int], place: int, text: str) -> list[int]:
    return list(map(measure, text.splitlines()[place : place + 1 or None]))
