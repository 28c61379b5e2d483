"""The generated inputs from which the audit takes its cases: random ones, and some aimed at the edges."""

import time
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from grader.analysis.generation import Bench, Drawn, Recipe, Sample, Sampler, numbered_recipe

RANDOM_INPUTS = 72
SMALL_INPUTS = 24
CORNERS = 24
INPUTS_A_CORNER = 3
CROWDS = (0.25, 0.5, 0.8, 0.3, 0.55, 0.75)
LONG_RUNS = 144
SMALL_SHAPES = 4
SMALL_BOARD = 16
BATCH = 24
MOST_CHOICES = 2_000_000
"""In the whole pool; it bounds our memory where inputs are huge."""

Bounds = dict[str, tuple[int, int]]


class Pool(NamedTuple):
    samples: list[Sample]
    """Answered. Mutants and students are tried on these."""
    long_runs: list[Sample]
    """Inputs of modest size with a setting at its greatest, among which some go round in a cycle."""
    sizes: list[str]
    """The numbers that decide how much more is drawn, such as a board's height."""
    settings: list[str]
    """The other numbers, such as a step count."""


class PoolMaker:
    def __init__(self, bench: Bench, sampler: Sampler, seed: str, deadline: float) -> None:
        self._bench, self._sampler, self._seed, self._deadline = bench, sampler, seed, deadline
        self._seen: set[object] = set()
        self._choices = 0

    def make(self) -> Pool:
        samples = self.collect(self._recipes("small", SMALL_INPUTS, scale=0.2))
        samples += self.collect(self._recipes("random", RANDOM_INPUTS))
        if not samples:
            return Pool([], [], [], [])
        bounds = _widest_bounds(samples)
        sizes = self._sizes(samples, list(bounds))
        settings = [name for name in bounds if name not in sizes]
        samples += self.collect(list(self._corners(bounds, sizes)))
        names = list(samples[-1].drawn)
        samples += self.collect(
            list(self._one_step(bounds, sizes, names) if bounds else _nearly_full(samples))
        )
        long_runs = self.collect(list(self._long_runs(bounds, sizes))) if sizes and settings else []
        return Pool(samples, long_runs, sizes, settings)

    def collect(self, recipes: Sequence[Recipe]) -> list[Sample]:
        samples: list[Sample] = []
        for start in range(0, len(recipes), BATCH):
            if time.monotonic() > self._deadline or self._choices > MOST_CHOICES:
                break
            made = {each.case.given: each for each in self._sampler.make(recipes[start : start + BATCH])}
            new = [sample for question, sample in made.items() if question not in self._seen]
            self._seen.update(made)
            self._choices += sum(sample.size[0] for sample in new)
            samples += self._bench.answer(new)
        return samples

    def _recipes(self, kind: str, count: int, scale: float = 1.0, given: Drawn | None = None) -> list[Recipe]:
        return [numbered_recipe(f"{self._seed}/{kind}", number, scale, given) for number in range(count)]

    def _sizes(self, samples: Sequence[Sample], names: Sequence[str]) -> list[str]:
        largest = max(samples, key=lambda sample: sample.size)
        sizes = []
        for name in names:
            lowered = self._sampler.make([largest.replaying({name: largest.bounds[name][:1]})])
            if lowered and lowered[0].size[0] != largest.size[0]:
                sizes.append(name)
        return sizes

    def _corners(self, bounds: Bounds, sizes: Sequence[str]) -> Iterator[Recipe]:
        edges = [
            (high, low) if name in sizes else (high, low + 1, low) for name, (low, high) in bounds.items()
        ]
        corners = list(islice(product(*edges), CORNERS**2))
        # With many numbers, a spread of the corners. An odd stride does not keep the last number at one edge.
        for number, corner in enumerate(corners[:: len(corners) // CORNERS | 1]):
            given = {name: [value] for name, value in zip(bounds, corner, strict=True)}
            yield from self._recipes(f"corner/{number}", INPUTS_A_CORNER, given=given)

    def _one_step(self, bounds: Bounds, sizes: Sequence[str], names: Sequence[str]) -> Iterator[Recipe]:
        """The largest size at several densities; each side in turn cut short; a board of one sign."""
        largest = {name: [high if name in sizes else low + 1] for name, (low, high) in bounds.items()}
        yield from (Recipe(f"{self._seed}/crowd/{tilt}", tilt, given=largest) for tilt in CROWDS)
        for name in sizes:
            for length in (sum(bounds[name]) // 2, bounds[name][0] + 1):
                yield from self._recipes(f"short/{name}/{length}", 2, given={**largest, name: [length]})
        modest = largest | {name: [bounds[name][0] + 3] for name in sizes}
        for choice in (0, 1):  # The tilt decides every repeated choice but the first.
            yield Recipe(f"{self._seed}/plain", choice, given={name: [choice] for name in names} | modest)

    def _long_runs(self, bounds: Bounds, sizes: Sequence[str]) -> Iterator[Recipe]:
        for number in range(LONG_RUNS):
            given = {
                name: [low + 3 + number // 3 ** sizes.index(name) % 3 if name in sizes else high]
                for name, (low, high) in bounds.items()
            }
            yield Recipe(f"{self._seed}/long/{number}", (0.3, 0.4, 0.5, 0.6)[number % 4], given=given)


def _nearly_full(samples: Sequence[Sample]) -> Iterator[Recipe]:
    """Where no size can be raised: chance seldom fills a small board but for a cell or two."""
    shapes = {
        tuple(each[0] for each in sample.drawn.values() if len(each) == 1): sample for sample in samples
    }
    for sample in sorted(shapes.values(), key=lambda each: each.size)[:SMALL_SHAPES]:
        for name, values in sample.drawn.items():
            if 1 < len(values) <= SMALL_BOARD:
                for start, gap in product(range(len(values)), (1, 2, 3)):
                    cells = [int(not start <= place < start + gap) for place in range(len(values))]
                    yield sample.replaying({name: cells})


def _widest_bounds(samples: Sequence[Sample]) -> Bounds:
    """Of the numbers that every input draws just once."""
    return {
        name: (min(each.bounds[name][0] for each in samples), max(each.bounds[name][1] for each in samples))
        for name in samples[0].numbers
        if all(name in each.numbers for each in samples)
    }
