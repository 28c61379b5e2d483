"""The inputs that could become cases, weighed against the goals that the present cases leave unmet."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from grader.analysis.audit.answers import richness
from grader.analysis.audit.findings import Bound
from grader.analysis.audit.goals import Goals
from grader.analysis.audit.histories import CYCLE, other_turns
from grader.analysis.audit.hunting import smallest_cover
from grader.analysis.audit.pool import BATCH, PoolMaker
from grader.analysis.audit.readings import Readings
from grader.analysis.generation import Bench, Sample, Sampler
from grader.model import Case

Offer = tuple[Sample, set[str]]


class Candidates(NamedTuple):
    needed: list[Offer]
    """A few inputs that together meet every goal within reach, each with the goals that no case meets."""
    others: list[Sample]
    untouched_bounds: list[Bound] | None = None

    @property
    def samples(self) -> list[Sample]:
        return [sample for sample, _ in self.needed] + self.others


def find_candidates(
    bench: Bench,
    sampler: Sampler,
    cases: Sequence[Case],
    generated: Sequence[Sample],
    seed: int,
    deadline: float,
) -> Candidates:
    """`generated` are the samples behind the generated ones among `cases`."""
    maker = PoolMaker(bench, sampler, f"audit/{seed}", deadline)
    pool = maker.make()
    readings = Readings([*pool.samples, *generated])
    goals = Goals(bench, readings, pool)
    met = set[str]().union(*goals.met_by(cases))
    asked = {case.given for case in (*cases, *bench.exercise.cases)}

    def weigh(samples: Sequence[Sample]) -> list[Offer]:
        samples = [sample for sample in samples if sample.case.given not in asked]
        offers: list[Offer] = []
        while (batch := samples[len(offers) : len(offers) + BATCH]) and time.monotonic() < deadline:
            offers += zip(batch, goals.met_by([sample.case for sample in batch]), strict=True)
        return offers

    offers = weigh(pool.samples + pool.long_runs)
    cycling = [sample for sample, its_goals in offers if any(goal.startswith(CYCLE) for goal in its_goals)]
    offers += weigh(
        maker.collect([each for sample in cycling for each in other_turns(sample, pool.settings)])
    )
    offers = [(sample, its_goals - met) for sample, its_goals in offers]
    offers.sort(key=lambda offer: (-richness(offer[0].case), offer[0].size))
    needed = [offers[place] for place in smallest_cover([its_goals for _, its_goals in offers])]
    asked.update(sample.case.given for sample, _ in needed)
    untouched = [
        Bound(name, value, readings.can_read(name))
        for name, bounds in readings.bounds.items()
        for value in dict.fromkeys(bounds)
        if f"{name} = {value}" not in met
    ]
    others = [sample for sample in pool.samples if sample.case.given not in asked]
    return Candidates(needed, others, untouched if readings.bounds else None)
