"""Finds a generated input that a program gets wrong, and shrinks it until nothing simpler fails."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from grader.analysis.generation.bench import Bench, is_failure
from grader.analysis.generation.reductions import reductions
from grader.analysis.generation.sampling import Recipe, Sample, Sampler, numbered_recipe
from grader.engine import Engine
from grader.model import CaseResult, Counterexample, Exercise, ExerciseResult, Program, Verdict

PROGRAM_SECONDS = 3.0
CLASS_SECONDS = 30.0
"""After this, a program is only tried on the counterexamples that were found for others."""
STARTS = ((0.1, 36), (0.3, 24), (1.0, 48))
"""The scale and the number of the inputs in each stage of the search."""
MADE_AT_ONCE = 36
TRIED_AT_ONCE = 6
NOT_JUDGED = (Verdict.COMPILE_ERROR, Verdict.RULE_VIOLATION, Verdict.GRADER_ERROR)


class Failing(NamedTuple):
    sample: Sample
    result: CaseResult


def add_counterexamples(
    engine: Engine, exercise: Exercise, results: Sequence[ExerciseResult]
) -> list[ExerciseResult]:
    if exercise.generator is None or exercise.reference is None:
        return list(results)
    sampler = Sampler(engine, exercise, exercise.generator.program)
    finder = Finder(Bench(engine, exercise, exercise.reference), sampler)
    explained = [replace(result, counterexample=finder.find(result)) for result in results]
    # Making the hidden cases may have met the same fault.
    said = "\n".join(engine.warnings)
    engine.warnings.extend(text for text in map(str, sampler.problems) if text not in said)
    return explained


class Finder:
    """Shares its inputs, and what it has found, among the programs of a class."""

    def __init__(self, bench: Bench, sampler: Sampler) -> None:
        self._bench, self._sampler = bench, sampler
        self._deadline = time.monotonic() + CLASS_SECONDS
        self._stages: dict[float, list[Sample]] = {}
        self._found: dict[object, Sample] = {}
        self._by_failures: dict[object, Sample] = {}

    def find(self, result: ExerciseResult) -> Counterexample | None:
        verdicts = {case.verdict for case in result.cases} - {Verdict.PASSED}
        if result.program is None or not verdicts or not verdicts.isdisjoint(NOT_JUDGED):
            return None
        is_late = time.monotonic() > self._deadline
        only_slow = verdicts == {Verdict.TIME_LIMIT}
        if is_late and Verdict.TIME_LIMIT in verdicts:
            return None
        search = Search(self._bench, self._sampler, result.program, counts_time_outs=only_slow)
        failures = tuple((case.verdict, case.answer_digest) for case in result.cases)
        failing = search.first_failing([self._by_failures[failures]] if failures in self._by_failures else [])
        if not failing and is_late:
            failing = search.first_failing(sorted(self._found.values(), key=lambda sample: sample.size))
        elif not failing and (failing := search.first_failing(self._starts())):
            failing = search.shrink(failing)
        if not failing:
            return None
        self._found[failing.sample.case.given] = self._by_failures[failures] = failing.sample
        return search.confirmed(failing)

    def _starts(self) -> Iterator[Sample]:
        for scale, count in STARTS:
            if scale not in self._stages:
                recipes = [numbered_recipe(f"search/{scale}", number, scale) for number in range(count)]
                self._stages[scale] = sorted(self._sampler.make(recipes), key=lambda sample: sample.size)
            yield from self._stages[scale]


class Search:
    """The work on one program. No input is tried twice, and none that is a hidden case."""

    def __init__(self, bench: Bench, sampler: Sampler, program: Program, counts_time_outs: bool) -> None:
        self._bench, self._sampler, self._program = bench, sampler, program
        self._counts_time_outs = counts_time_outs
        self._deadline = time.monotonic() + PROGRAM_SECONDS
        self._tried = {case.given for case in bench.exercise.cases if case.hidden}
        self._in_a_hurry = True

    def first_failing(self, samples: Iterable[Sample]) -> Failing | None:
        untried = filter(self._is_new, samples)
        while time.monotonic() < self._deadline and (batch := list(islice(untried, TRIED_AT_ONCE))):
            batch = self._bench.answer(batch)
            cases = [self._bench.hurried(each.case) if self._in_a_hurry else each.case for each in batch]
            (results,) = self._bench.judge([self._program], cases)
            found = [Failing(*pair) for pair in zip(batch, results, strict=False) if self._counts(pair[1])]
            if found:
                return min(found, key=lambda failing: failing.sample.size)
            if not self._counts_time_outs and {each.verdict for each in results} == {Verdict.TIME_LIMIT}:
                self._in_a_hurry = False  # The program is slow to start, as when it imports a large library.
        return None

    def shrink(self, failing: Failing) -> Failing:
        while simpler := self.first_failing(self._simpler_than(failing.sample)):
            failing = simpler
        return failing

    def confirmed(self, failing: Failing) -> Counterexample | None:
        """A hurried time-out proves nothing until it happens under the exercise's own limit."""
        result = failing.result
        if result.verdict is Verdict.TIME_LIMIT:
            ((result,),) = self._bench.judge([self._program], [failing.sample.case])
        case = replace(failing.sample.case, name="counterexample")
        return Counterexample(case, replace(result, name=case.name)) if is_failure(result) else None

    def _simpler_than(self, sample: Sample) -> Iterator[Sample]:
        recipes: Iterator[Recipe] = reductions(sample)
        size = sample.size
        while time.monotonic() < self._deadline and (batch := list(islice(recipes, MADE_AT_ONCE))):
            made = (each for each in self._sampler.make(batch) if each.size < size)
            yield from sorted(made, key=lambda each: each.size)

    def _is_new(self, sample: Sample) -> bool:
        question = sample.case.given
        is_new = question not in self._tried
        self._tried.add(question)
        return is_new

    def _counts(self, result: CaseResult) -> bool:
        return is_failure(result) and (self._counts_time_outs or result.verdict is not Verdict.TIME_LIMIT)
