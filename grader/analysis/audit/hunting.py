"""Runs suspect programs until a case catches them, and picks few cases that catch them all."""

import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from grader.analysis.generation import Bench, is_failure
from grader.model import Case, CaseResult, Program, Verdict

Gap = TypeVar("Gap", bound=Hashable)

MOST_CASES_AT_ONCE = 8
MOST_RUNS_AT_ONCE = 64
"""The clock is read between batches."""


@dataclass(eq=False)
class Suspect:
    program: Program
    is_mutant: bool = False
    """Mutants get little time. For anyone else, only the exercise's own limit proves a program too slow."""
    results: dict[object, CaseResult | None] = field(default_factory=dict)
    """For each question that was put to it: the failure, if it was one."""

    @property
    def is_caught(self) -> bool:
        return any(self.results.values())

    def failure_on(self, case: Case) -> CaseResult | None:
        return self.results.get(case.given)

    def has_tried(self, cases: Sequence[Case]) -> bool:
        return all(case.given in self.results for case in cases)

    @property
    def hangs(self) -> bool:
        return any(result and result.verdict is Verdict.TIME_LIMIT for result in self.results.values())


class Hunt:
    def __init__(self, bench: Bench, deadline: float) -> None:
        self._bench, self._deadline = bench, deadline
        self.out_of_time = False

    def until_caught(
        self, suspects: Sequence[Suspect], cases: Sequence[Case], progress: Callable[[float], None]
    ) -> None:
        """Most suspects fall at once, so the batches start with one case and grow."""
        done = 0
        while done < len(cases) and (suspects := [each for each in suspects if not each.is_caught]):
            batch = cases[done : done + min(done // 2 + 1, MOST_CASES_AT_ONCE)]
            self.try_all(suspects, batch)
            done += len(batch)
            progress(done / len(cases))

    def try_all(self, suspects: Sequence[Suspect], cases: Sequence[Case]) -> None:
        for are_mutants in (False, True):
            group = [each for each in suspects if each.is_mutant == are_mutants and not each.has_tried(cases)]
            timed = list(map(self._bench.hurried, cases)) if are_mutants else cases
            step = MOST_RUNS_AT_ONCE // max(len(cases), 1) + 1
            for start in range(0, len(group), step):
                self.out_of_time = time.monotonic() > self._deadline
                if self.out_of_time:
                    return
                self._record(group[start : start + step], timed)

    def _record(self, suspects: Sequence[Suspect], cases: Sequence[Case]) -> None:
        judged = self._bench.judge([each.program for each in suspects], cases)
        for suspect, results in zip(suspects, judged, strict=True):
            for case, result in zip(cases, results, strict=False):
                suspect.results[case.given] = result if is_failure(result) else None


def smallest_cover(offers: Sequence[set[Gap]]) -> list[int]:
    """The places of a few `offers` that together hold all that any holds. The earlier of equals is taken."""
    wanted: set[Gap] = set().union(*offers)
    chosen = []
    while wanted:
        chosen.append(max(range(len(offers)), key=lambda place: len(offers[place] & wanted)))
        wanted -= offers[chosen[-1]]
    for place in chosen[:]:
        if offers[place] <= set().union(*(offers[other] for other in chosen if other != place)):
            chosen.remove(place)
    return chosen
