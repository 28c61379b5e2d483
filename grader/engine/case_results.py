"""Runs cases and judges each run as it arrives, with the checker where there is one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from grader.engine.engine import Engine
from grader.judging.checkers import checker_job
from grader.judging.verdicts import judge_run
from grader.model.exercise import Case, Exercise
from grader.model.results import CaseResult
from grader.model.run import MIB, Job, Run

# Runs wait in memory for the checker, so that it too can use every processor.
MAX_WAITING_RUNS = 256
MAX_WAITING_SIZE = 64 * MIB


def judge_each(
    engine: Engine, cases: Sequence[tuple[Exercise, Case]], runs: Iterable[tuple[int, Run]]
) -> Iterator[tuple[int, CaseResult]]:
    """`runs` gives positions in `cases`, in any order; so does the result."""
    waiting: list[tuple[int, Run, Job]] = []
    waiting_size = 0

    def check_waiting() -> Iterator[tuple[int, CaseResult]]:
        for position, checker_run in engine.run_each([job for _, _, job in waiting]):
            number, run, _ = waiting[position]
            yield number, judge_run(*cases[number], run, checker_run)
        waiting.clear()

    for number, run in runs:
        exercise, case = cases[number]
        job = checker_job(exercise, case, run) if exercise.checker else None
        if job is None:
            yield number, judge_run(exercise, case, run)
            continue
        waiting.append((number, run, job))
        waiting_size += sum(map(len, job.files.values())) + len(run.stdout)
        if len(waiting) >= MAX_WAITING_RUNS or waiting_size >= MAX_WAITING_SIZE:
            yield from check_waiting()
            waiting_size = 0
    yield from check_waiting()
