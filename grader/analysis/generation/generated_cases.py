"""The hidden cases that an exercise's generator adds: seeded, so the same for the whole class."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from grader.analysis.generation.sampling import Recipe, Sample, Sampler, numbered_recipe
from grader.base import CourseError, Problem
from grader.engine import Engine
from grader.model import Case, CaseGenerator, Exercise

SPARE_ROUNDS = 3
"""More recipes are tried where some gave an input that is already a case."""
BEYOND = 10**30
"""A bound may depend on earlier choices. A value beyond it is held at wherever it then stands."""


def with_generated_cases(engine: Engine, exercise: Exercise) -> Exercise:
    """The generator then adds no more. One that fails stops the run: its cases are part of every grade."""
    cases, problems = generate_cases(engine, exercise)
    if problems:
        cure = "Mend it, or set its `count` to 0 to grade without its cases."
        raise CourseError([replace(each, text=f"{each.text.rstrip('.')}. {cure}") for each in problems])
    spent = exercise.generator and replace(exercise.generator, count=0)
    return replace(exercise, cases=exercise.cases + cases, generator=spent)


def generate_cases(engine: Engine, exercise: Exercise) -> tuple[tuple[Case, ...], list[Problem]]:
    if exercise.generator is None:
        return (), []
    sampler = Sampler(engine, exercise, exercise.generator.program)
    return tuple(sample.case for sample in generated_samples(sampler, exercise)), sampler.problems


def generated_samples(sampler: Sampler, exercise: Exercise) -> list[Sample]:
    generator = exercise.generator
    if generator is None or generator.count == 0:
        return []
    names = unused_names(exercise, "generated")
    return [
        sample._replace(case=replace(sample.case, name=next(names), hidden=True, points=generator.points))
        for sample in _distinct_samples(sampler, exercise, generator)
    ]


def unused_names(exercise: Exercise, stem: str) -> Iterator[str]:
    taken = {case.name for case in exercise.cases}
    return (name for number in count(1) if (name := f"{stem}-{number}") not in taken)


def _distinct_samples(sampler: Sampler, exercise: Exercise, generator: CaseGenerator) -> list[Sample]:
    seed = f"cases/{generator.seed}"
    edges = _edges(sampler.make([numbered_recipe(seed, 0)]))
    asked = {case.given for case in exercise.cases}
    samples = []
    for start in range(0, (1 + SPARE_ROUNDS) * generator.count, generator.count):
        for sample in sampler.make([_recipe(seed, start + n, edges) for n in range(generator.count)]):
            if sample.case.given not in asked:
                asked.add(sample.case.given)
                samples.append(sample)
        if len(samples) >= generator.count:
            break
    return samples[: generator.count]


def _edges(probes: list[Sample]) -> list[dict[str, list[int]]]:
    """Every number at its greatest, then each in turn at its least."""
    bounds = {name: pair for probe in probes for name, pair in probe.bounds.items()}
    greatest = {name: [high + BEYOND] for name, (_, high) in bounds.items()}
    return [greatest, *({name: [low - BEYOND]} for name, (low, _) in bounds.items())]


def _recipe(seed: str, number: int, edges: list[dict[str, list[int]]]) -> Recipe:
    """Every other case stands on an edge, while there are edges left."""
    on_edge = number % 2 == 0 and number // 2 < len(edges)
    return numbered_recipe(seed, number, given=edges[number // 2] if on_edge else None)
