"""What a set of cases should hold, whatever the reference's code looks like.

Each goal stands for a family of wrong programs: those that assume a size, a shape or a number of steps. A
goal is a phrase, judged from the input and the reference's answers, for written and generated cases alike.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from grader.analysis.audit.answers import is_telling
from grader.analysis.audit.histories import CHANGING, Histories
from grader.analysis.audit.pool import Pool
from grader.analysis.audit.readings import Readings
from grader.analysis.generation import Bench, Sample
from grader.model import Case

MOST_KINDS = 8
"""With more first words than this, they are data and not kinds of answer."""


class Goals:
    def __init__(self, bench: Bench, readings: Readings, pool: Pool) -> None:
        self._readings, self._pool = readings, pool
        self._histories = Histories(bench, readings, pool.settings)
        self._has_kinds = 1 < len({_first_word(sample.case) for sample in pool.samples}) <= MOST_KINDS
        self._signs = _board_signs(pool.samples)

    def met_by(self, cases: Sequence[Case]) -> list[set[str]]:
        self._histories.prepare(cases)
        return [set(self._goals(case)) for case in cases]

    def _goals(self, case: Case) -> Iterator[str]:
        values = self._readings.values(case)
        numbers = {name: values[name][0] for name in self._pool.sizes + self._pool.settings if name in values}
        for name, drawn in values.items():
            yield from (f"{name} = {bound}" for bound in self._readings.bounds[name] if bound in drawn)
        if self._has_kinds and _first_word(case):
            yield f"the answer {_first_word(case)}"
        yield from self._crowds(case, numbers)
        for goal in self._histories.goals(case):
            yield goal
            if goal.startswith(CHANGING) and self._is_at_greatest(numbers, list(numbers)):
                yield "every number at its greatest, and the answer still changes"
        if is_telling(case):
            yield from self._edges(numbers)
            yield from self._shapes(numbers)

    def _edges(self, numbers: Mapping[str, int]) -> Iterator[str]:
        bounds, sizes = self._readings.bounds, self._pool.sizes
        for first, second in combinations(numbers, 2):
            # Both at their greatest; and two of a kind, such as a board's sides, at opposite ends.
            ends = [(1, 1), (0, 1), (1, 0)] if (first in sizes) == (second in sizes) else [(1, 1)]
            if (numbers[first], numbers[second]) in [(bounds[first][a], bounds[second][b]) for a, b in ends]:
                yield f"{first} = {numbers[first]} with {second} = {numbers[second]}"
        for name in sizes:
            if numbers.get(name) == bounds[name][0] + 1 and self._is_one_step(numbers):
                yield f"{name} = {numbers[name]}"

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
        cells = Counter("".join(word for word in case.question.split() if self._signs.issuperset(word)))
        if not (cells and self._is_one_step(numbers)):
            return
        ((commonest, count),) = cells.most_common(1)
        share, is_largest = count / cells.total(), self._is_at_greatest(numbers, self._pool.sizes)
        if share == 1 and count > 8:
            yield f"nothing but {commonest!r}"
        elif is_largest and share < 0.6:
            yield "largest size, evenly mixed"
        elif is_largest and 0.68 < share < 0.86:
            yield f"largest size, mostly {commonest!r}"

    def _is_one_step(self, numbers: Mapping[str, int]) -> bool:
        """One step shows every wrong cell; later steps can wipe a mistake out."""
        return all(numbers.get(name) == self._readings.bounds[name][0] + 1 for name in self._pool.settings)

    def _is_at_greatest(self, numbers: Mapping[str, int], names: Sequence[str]) -> bool:
        return bool(names) and all(numbers.get(name) == self._readings.bounds[name][1] for name in names)


def _board_signs(samples: Sequence[Sample]) -> set[str]:
    """The two signs of the board, if the largest input that holds both is nearly all board."""
    for sample in sorted(samples, key=lambda each: each.size, reverse=True):
        if any(set(values) == {0, 1} for values in sample.drawn.values()):
            signs = Counter("".join(sample.case.question.split()))
            common = dict(signs.most_common(2))
            return set(common) if sum(common.values()) > 0.8 * signs.total() else set()
    return set()


def _first_word(case: Case) -> str:
    found = re.match(r"\W*([^\W\d]+)", case.answer)
    return found[1] if found else ""
