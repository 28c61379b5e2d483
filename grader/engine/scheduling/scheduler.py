"""Feeds an executor, reruns doubtful time-outs alone, and keeps what is worth keeping."""

import contextlib
import queue
import threading
from collections.abc import Iterable, Iterator
from dataclasses import replace

from grader.engine.scheduling.executor import Executor
from grader.model import Job, Run, Stop

# Enough for each slot to have a program of its own; few enough to bound the output held in memory.
JOBS_WAITING_PER_SLOT = 32
CLEARLY_TOO_SLOW = 1.4
IDLE_SHARE = 0.1
# Short, since Windows delivers Ctrl-C only between waits.
SECONDS_PER_WAIT = 0.2
SENT_FROM_OUTSIDE = (-1, -2, -9, -15)
"""SIGHUP, SIGINT, SIGKILL and SIGTERM."""


class Scheduler:
    def __init__(self, executor: Executor) -> None:
        self.executor = executor
        self.under_way = 0
        self.changed = threading.Condition()

    def run_each(self, jobs: Iterable[tuple[int, Job]]) -> Iterator[tuple[int, Run]]:
        """Each job's number with its run, as they finish."""
        doubtful = []
        for number, job, run in self.run_together(jobs):
            if is_doubtful(job, run):
                doubtful.append((number, job, run))
            else:
                yield number, run
        # One rerun that fails in the same way shows that load was not the cause for that program.
        sleepers = set()
        for number, job, run in doubtful:
            if not (is_asleep(job, run) and id(job.program) in sleepers):
                # Unlike the first, so that it is loaded anew.
                run = self.run_alone(replace(job, repeat=~job.repeat))
                if is_asleep(job, run):
                    sleepers.add(id(job.program))
            yield number, run

    def run_together(self, jobs: Iterable[tuple[int, Job]]) -> Iterator[tuple[int, Job, Run]]:
        finished: queue.SimpleQueue[tuple[int, Job, Run]] = queue.SimpleQueue()
        awaited = 0
        for number, job in jobs:
            self.submit(number, job, finished)
            awaited += 1
            if awaited >= self.executor.capacity * JOBS_WAITING_PER_SLOT:
                awaited -= 1
                yield next_of(finished)
        for _ in range(awaited):
            yield next_of(finished)

    def run_alone(self, job: Job) -> Run:
        with self.changed:
            while self.under_way:
                self.changed.wait(SECONDS_PER_WAIT)
        [(_, _, run)] = self.run_together([(0, job)])
        return run

    def submit(self, number: int, job: Job, finished: queue.SimpleQueue[tuple[int, Job, Run]]) -> None:
        def deliver(run: Run) -> None:
            with self.changed:
                self.under_way -= 1
                self.changed.notify()
            finished.put((number, job, run))

        with self.changed:
            self.under_way += 1
        self.executor.submit(job, deliver)


def next_of(finished: queue.SimpleQueue[tuple[int, Job, Run]]) -> tuple[int, Job, Run]:
    while True:
        with contextlib.suppress(queue.Empty):
            return finished.get(timeout=SECONDS_PER_WAIT)


def time_limit(job: Job, run: Run) -> float:
    return job.limits.loading_time if run.in_loading else job.limits.time


def is_doubtful(job: Job, run: Run) -> bool:
    """Neighbours slow a program down, even in CPU time, by sharing its caches and its core."""
    if run.stop is Stop.CPU_TIME:
        return run.cpu_time < time_limit(job, run) * CLEARLY_TOO_SLOW
    return run.stop is Stop.WALL_TIME


def is_asleep(job: Job, run: Run) -> bool:
    return run.stop is Stop.WALL_TIME and run.cpu_time < time_limit(job, run) * IDLE_SHARE


def is_worth_keeping(job: Job, run: Run) -> bool:
    """Not a run that the state of the computer may have decided."""
    if run.failure or (run.stop is None and run.exit_status in SENT_FROM_OUTSIDE):
        return False
    return run.stop is not Stop.WALL_TIME or is_asleep(job, run)
