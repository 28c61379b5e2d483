"""How an answer changes as a setting grows. Programs cap a step count, stop early, or skip cycles."""

import re
from collections.abc import Iterable, Iterator, Sequence

from grader.analysis.audit.answers import is_telling
from grader.analysis.audit.readings import Readings
from grader.analysis.generation import Bench, Recipe, Sample
from grader.model import Case

STEPS_BACK = 10
LEAST_REPEATS = 3
"""A cycle must go on for this long before a program that looks for cycles has acted on it."""
CYCLE = "the answer alternates"
CHANGING = "the answer still changes"


class Histories:
    def __init__(self, bench: Bench, readings: Readings, settings: Sequence[str]) -> None:
        self._bench, self._readings, self._settings = bench, readings, settings

    def prepare(self, cases: Sequence[Case]) -> None:
        """Makes in one batch most of the runs that `goals` will ask for."""
        earlier = [
            each
            for case in cases
            for name, value in self._near_greatest(case)
            for each in self._variants(case, name, self._landmarks(name, value))
        ]
        self._bench.answer_cases(earlier, may_fail=True)

    def goals(self, case: Case) -> Iterator[str]:
        for name, value in self._near_greatest(case):
            if not (answers := self._answers(case, name, self._landmarks(name, value))):
                continue
            now, (before, two_before, early) = case.answer, answers
            if now == before == two_before != early:
                yield f"the answer {'settles' if is_telling(case) else 'fades out'} as {name} grows"
            elif now == two_before != before:
                yield from self._cycle(case, name, value)
            elif now != before:
                yield f"{CHANGING} at {name} = {value}"

    def _cycle(self, case: Case, name: str, value: int) -> Iterator[str]:
        low = self._readings.bounds[name][0]
        steps = range(value - 1, max(value - STEPS_BACK, low) - 1, -1)
        answers = [case.answer, *self._answers(case, name, steps)]
        repeats = next((n for n in range(len(answers) - 2) if answers[n] != answers[n + 2]), None)
        if repeats is None and (value - low) % 2:
            yield f"{CYCLE} from the start, with {name} = {value}"
        elif repeats is not None and repeats >= LEAST_REPEATS:
            yield f"{CYCLE} as {name} grows, ending on an {'odd' if repeats % 2 else 'even'} turn"

    def _near_greatest(self, case: Case) -> Iterator[tuple[str, int]]:
        values = self._readings.values(case)
        for name in self._settings:
            low, high = self._readings.bounds[name]
            if name in values and values[name][0] >= max(high - 1, low + 2):
                yield name, values[name][0]

    def _landmarks(self, name: str, value: int) -> list[int]:
        return [value - 1, value - 2, self._readings.bounds[name][0] + 1]

    def _variants(self, case: Case, name: str, values: Iterable[int]) -> list[Case]:
        return [each for value in values if (each := self._readings.with_number(case, name, value))]

    def _answers(self, case: Case, name: str, values: Iterable[int]) -> list[str]:
        """Empty unless the reference answers them all."""
        answered = self._bench.answer_cases(self._variants(case, name, values), may_fail=True)
        return [] if None in answered else [each.answer for each in answered if each]


def other_turns(sample: Sample, settings: Sequence[str]) -> Iterator[Recipe]:
    """From an input that ends in a cycle: the same with one step less, and one that starts in the cycle."""
    for name in settings:
        shorter = {name: [sample.numbers[name] - 1]}
        yield sample.replaying(shorter)
        answer = re.sub(r"\s", "", sample.case.answer)
        board = re.sub(r"\s", "", sample.case.input)[-len(answer) :]
        for cells, values in sample.drawn.items():
            choice = dict(zip(board, values, strict=False))
            if len(values) == len(answer) and choice.keys() >= set(answer):
                restart = {cells: [choice[sign] for sign in answer]}
                yield from (sample.replaying(restart), sample.replaying(restart | shorter))
