"""What a set of cases should hold, whatever the reference's code looks like.

Each goal stands for a family of wrong programs: those that assume a size, a shape or a number of steps. A
goal is a phrase, judged from the input and the reference's answers, for written and generated cases alike.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product

from grader.analysis.audit.pool import Pool
from grader.analysis.audit.readings import Readings, text_of
from grader.analysis.bench import Bench
from grader.model.exercise import Case

MOST_KINDS = 8
"""With more first words than this, they are data and not kinds of answer."""
STEPS_BACK = 10
CYCLE = "the answer alternates"


class Goals:
    def __init__(self, bench: Bench, readings: Readings, pool: Pool) -> None:
        self._bench, self._readings, self._pool = bench, readings, pool
        self._has_kinds = 1 < len({_first_word(sample.case) for sample in pool.samples}) <= MOST_KINDS
        self._has_cells = any(
            len(values) > 8 and set(values) == {0, 1}
            for each in pool.samples[-8:]
            for values in each.drawn.values()
        )

    def met_by(self, cases: Sequence[Case]) -> list[set[str]]:
        numbers = [self._numbers(case) for case in cases]
        # One batch of runs, which `_histories` then finds answered.
        earlier = [
            self._earlier(case, name, each[name], 2)
            for case, each in zip(cases, numbers, strict=True)
            for name in self._near_greatest(each)
        ]
        self._bench.answer_cases([case for row in earlier for case in row], may_fail=True)
        return [set(self._goals(case, each)) for case, each in zip(cases, numbers, strict=True)]

    def bounds_touched(self, case: Case) -> Iterator[str]:
        for name, values in self._readings.values(case).items():
            yield from (f"{name} = {bound}" for bound in self._readings.bounds[name] if bound in values)

    def _numbers(self, case: Case) -> dict[str, int]:
        values = self._readings.values(case)
        return {name: values[name][0] for name in self._pool.sizes + self._pool.settings if name in values}

    def _goals(self, case: Case, numbers: Mapping[str, int]) -> Iterator[str]:
        yield from self.bounds_touched(case)
        if self._has_kinds and _first_word(case):
            yield f"the answer {_first_word(case)}"
        yield from self._crowds(case, numbers)
        for name in self._near_greatest(numbers):
            yield from self._histories(case, name, numbers)
        if _is_telling(case):
            yield from self._edges(numbers)
            yield from self._shapes(numbers)

    def _edges(self, numbers: Mapping[str, int]) -> Iterator[str]:
        bounds, sizes = self._readings.bounds, self._pool.sizes
        for first, second in combinations(numbers, 2):
            for one, other in product((0, 1), repeat=2):
                at_edges = (numbers[first], numbers[second]) == (bounds[first][one], bounds[second][other])
                if at_edges and (
                    (one and other) or ((one or other) and (first in sizes) == (second in sizes))
                ):
                    yield f"{first} = {numbers[first]} with {second} = {numbers[second]}"

    def _shapes(self, numbers: Mapping[str, int]) -> Iterator[str]:
        bounds = self._readings.bounds
        roomy = [
            name for name in self._pool.sizes if name in numbers and numbers[name] >= bounds[name][0] + 3
        ]
        for first, second in combinations(roomy, 2):
            if abs(numbers[first] - numbers[second]) > 1 and self._is_one_step(numbers):
                yield f"{first} {'<' if numbers[first] < numbers[second] else '>'} {second}"

    def _crowds(self, case: Case, numbers: Mapping[str, int]) -> Iterator[str]:
        """Between them, a thin, an even and a crowded board hold every kind of neighbourhood."""
        if not (self._has_cells and self._is_largest(numbers) and self._is_one_step(numbers)):
            return
        cells = Counter(re.sub(r"\s", "", text_of(case).partition("\n")[2] or text_of(case)))
        for commonest, count in cells.most_common(1):
            if count < 0.6 * cells.total():
                yield "largest size, evenly mixed"
            elif 0.68 < count / cells.total() < 0.86:
                yield f"largest size, mostly {commonest!r}"

    def _is_one_step(self, numbers: Mapping[str, int]) -> bool:
        """One step shows every wrong cell; later steps can wipe a mistake out."""
        return all(numbers.get(name) == self._readings.bounds[name][0] + 1 for name in self._pool.settings)

    def _is_largest(self, numbers: Mapping[str, int]) -> bool:
        sizes = self._pool.sizes
        return bool(sizes) and all(numbers.get(name) == self._readings.bounds[name][1] for name in sizes)

    def _near_greatest(self, numbers: Mapping[str, int]) -> list[str]:
        bounds = self._readings.bounds
        return [
            name for name in self._pool.settings if name in numbers and numbers[name] >= bounds[name][1] - 1
        ]

    def _histories(self, case: Case, name: str, numbers: Mapping[str, int]) -> Iterator[str]:
        """How the answer depends on a setting: programs cap a step count, stop early, or skip cycles."""
        value, bounds = numbers[name], self._readings.bounds
        answers = self._answers_back(case, name, value, 2)
        if len(answers) < 3:
            return
        if answers[0] == answers[1] == answers[2]:
            yield f"the answer {'settles' if _is_telling(case) else 'fades out'} as {name} grows"
        elif answers[0] == answers[2]:
            answers = self._answers_back(case, name, value, STEPS_BACK)
            repeats = next((n for n in range(len(answers) - 2) if answers[n] != answers[n + 2]), 0)
            if repeats >= 3:  # The cycle is entered after a while, and goes on long enough to be noticed.
                yield f"{CYCLE} as {name} grows, ending on an {'odd' if repeats % 2 else 'even'} turn"
        elif answers[0] != answers[1]:
            yield f"the answer still changes at {name} = {value}"
            if value == bounds[name][1] and self._is_largest(numbers):
                yield f"largest size, still changing at {name} = {value}"

    def _earlier(self, case: Case, name: str, value: int, count: int) -> list[Case]:
        values = range(value - 1, max(value - count, self._readings.bounds[name][0]) - 1, -1)
        return [each for lower in values if (each := self._readings.with_number(case, name, lower))]

    def _answers_back(self, case: Case, name: str, value: int, count: int) -> list[str]:
        earlier = self._bench.answer_cases(self._earlier(case, name, value, count), may_fail=True)
        return [] if None in earlier else [answer_of(each) for each in [case, *earlier] if each]


def answer_of(case: Case) -> str:
    parts = [case.output, case.returns, case.raises, *case.output_files.values()]
    return "".join(part for part in parts if part)


def _first_word(case: Case) -> str:
    found = re.match(r"\W*([^\W\d]+)", answer_of(case))
    return found[1] if found else ""


def _is_telling(case: Case) -> bool:
    """An answer that is blank, or a copy of the input, is one that many wrong programs give too."""
    answer = answer_of(case).strip()
    return len(answer) < 4 or (len(set(answer) - set(" \n")) > 1 and answer not in case.input)
