"""Tries programs on inputs that are not among an exercise's cases."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from grader.analysis.sampling import Sample, question_of
from grader.engine.answering import in_utf8
from grader.engine.assessing import assess
from grader.engine.engine import Engine
from grader.judging.answers import take_answer
from grader.model.exercise import Case, Exercise
from grader.model.program import Program
from grader.model.results import CaseResult, Verdict

LEAST_SECONDS = 0.1
SLOWDOWN = 8
"""A hurried run gets `LEAST_SECONDS` and this many times what the reference needed."""


class Bench:
    """Remembers the reference's answers, and in `refusals` the inputs on which it failed."""

    def __init__(self, engine: Engine, exercise: Exercise, reference: Program) -> None:
        self.engine, self.reference = engine, in_utf8(engine, reference)
        # Rules and advice belong to grading. Here only the answers matter.
        self.exercise = replace(exercise, forbid=(), require=(), languages=(), mistakes=())
        self.refusals: list[tuple[Case, str]] = []
        self._answered: dict[object, Case | None] = {}
        self._seconds: dict[object, float] = {}

    def answer_cases(self, cases: Sequence[Case], may_fail: bool = False) -> list[Case | None]:
        new = {question_of(case): case for case in cases if question_of(case) not in self._answered}
        runs = self.engine.run_all([self.exercise.job(self.reference, case) for case in new.values()])
        for (question, case), run in zip(new.items(), runs, strict=True):
            answered = take_answer(self.exercise, case, run)
            self._answered[question] = None if isinstance(answered, str) else answered
            self._seconds[question] = run.cpu_time
            if isinstance(answered, str) and not may_fail:
                self.refusals.append((case, answered))
        return [self._answered[question_of(case)] for case in cases]

    def answer(self, samples: Sequence[Sample]) -> list[Sample]:
        """Without those that the reference cannot answer."""
        cases = self.answer_cases([sample.case for sample in samples])
        return [sample._replace(case=case) for sample, case in zip(samples, cases, strict=True) if case]

    def hurried(self, case: Case) -> Case:
        """An answered case with a time limit that makes an endless loop cheap."""
        seconds = round(LEAST_SECONDS + SLOWDOWN * self._seconds[question_of(case)], 1)
        return replace(case, limits=replace(case.limits, time=min(seconds, case.limits.time)))

    def judge(self, programs: Iterable[Program], cases: Sequence[Case]) -> list[tuple[CaseResult, ...]]:
        """For each program its result on each case; none where the program cannot be run at all."""
        named = tuple(replace(case, name=f"input-{number}") for number, case in enumerate(cases))
        exercise = replace(self.exercise, cases=named)
        return [result.cases for result in assess(self.engine, [(exercise, each) for each in programs])]


def is_failure(result: CaseResult) -> bool:
    return result.verdict not in (Verdict.PASSED, Verdict.GRADER_ERROR)
