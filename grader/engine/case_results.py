"""Runs cases and judges each run as it arrives, with the checker where there is one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from grader.engine.engine import Engine
from grader.judging.verdicts import judge_run
from grader.model.exercise import Case, Exercise
from grader.model.results import CaseResult, Verdict
from grader.model.run import MIB, Job, Run

# Runs wait in memory for the checker, so that it too can use every processor.
MAX_WAITING_RUNS = 256
MAX_WAITING_SIZE = 64 * MIB
MAX_REMEMBERED = 10_000


def judge_each(
    engine: Engine, cases: Sequence[tuple[Exercise, Case]], runs: Iterable[tuple[int, Run]]
) -> Iterator[tuple[int, CaseResult]]:
    """`runs` gives positions in `cases`, in any order; so does the result."""
    waiting: list[tuple[int, Run, Job]] = []
    waiting_size = 0
    first_passes: dict[tuple[int, int], tuple[object, CaseResult]] = {}

    def check_waiting() -> Iterator[tuple[int, CaseResult]]:
        for position, checker_run in engine.run_each([job for _, _, job in waiting]):
            number, run, _ = waiting[position]
            yield number, judge_run(*cases[number], run, checker_run)
        waiting.clear()

    for number, run in runs:
        exercise, case = cases[number]
        job = job_for_checker(exercise, case, run)
        if job is None:
            # Most of a class gives the very same answer, which need be judged only once.
            key, facts = (id(exercise), id(case)), facts_of(run)
            earlier_facts, result = first_passes.get(key, (None, None))
            if result is None or facts != earlier_facts:
                result = judge_run(exercise, case, run)
                if result.verdict is Verdict.PASSED and len(run.stdout) < MAX_REMEMBERED and not run.files:
                    first_passes.setdefault(key, (facts, result))
            yield number, result
            continue
        waiting.append((number, run, job))
        waiting_size += sum(map(len, job.files.values())) + len(run.stdout)
        if len(waiting) >= MAX_WAITING_RUNS or waiting_size >= MAX_WAITING_SIZE:
            yield from check_waiting()
            waiting_size = 0
    yield from check_waiting()


def facts_of(run: Run) -> dict[str, object]:
    """All but the measurements, which have had their say in `Run.stop`."""
    return vars(run) | {"cpu_time": 0, "memory": 0}


def job_for_checker(exercise: Exercise, case: Case, run: Run) -> Job | None:
    if exercise.checker is None:
        return None
    from grader.judging.checkers import checker_job

    return checker_job(exercise, case, run)
