"""Tries programs on inputs that are not among an exercise's cases."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from grader.analysis.generation.sampling import Sample
from grader.engine import Engine, assess
from grader.kinds import answered, kind_of
from grader.model import Case, CaseResult, Exercise, Program, Verdict

LEAST_SECONDS = 0.1
_SLOWDOWN = 8
"""A hurried run gets `LEAST_SECONDS` and this many times what the reference needed."""


class Bench:
    """Remembers the reference's answers, and in `refusals` the inputs on which it failed."""

    def __init__(self, engine: Engine, exercise: Exercise, reference: Program) -> None:
        self.engine, self.reference = engine, reference
        self.exercise = exercise.without_rules()
        self.refusals: list[tuple[Case, str]] = []
        self._answered: dict[object, Case | None] = {}
        self._seconds: dict[object, float] = {}

    def answer_cases(self, cases: Sequence[Case], may_fail: bool = False) -> list[Case | None]:
        new = {case.given: case for case in cases if case.given not in self._answered}
        runs = self.engine.run_all(
            [kind_of(case).job(self.exercise, case, self.reference) for case in new.values()]
        )
        for (question, case), run in zip(new.items(), runs, strict=True):
            outcome = answered(self.exercise, case, run)
            self._answered[question] = None if isinstance(outcome, str) else outcome
            self._seconds[question] = run.cpu_time
            if isinstance(outcome, str) and not may_fail:
                self.refusals.append((case, outcome))
        return [self._answered[case.given] for case in cases]

    def answer(self, samples: Sequence[Sample]) -> list[Sample]:
        """Without those that the reference cannot answer."""
        cases = self.answer_cases([sample.case for sample in samples])
        return [sample._replace(case=case) for sample, case in zip(samples, cases, strict=True) if case]

    def hurried(self, case: Case) -> Case:
        """An answered case with a time limit that makes an endless loop cheap."""
        seconds = round(LEAST_SECONDS + _SLOWDOWN * self._seconds[case.given], 1)
        return replace(case, limits=replace(case.limits, time=min(seconds, case.limits.time)))

    def judge(self, programs: Iterable[Program], cases: Sequence[Case]) -> list[tuple[CaseResult, ...]]:
        """For each program its result on each case; none where the program cannot be run at all."""
        named = tuple(replace(case, name=f"input-{number}") for number, case in enumerate(cases))
        exercise = replace(self.exercise, cases=named)
        return [result.cases for result in assess(self.engine, [(exercise, each) for each in programs])]


def is_failure(result: CaseResult) -> bool:
    return result.verdict not in (Verdict.PASSED, Verdict.GRADER_ERROR)
