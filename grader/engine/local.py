"""Runs jobs on this computer: one thread minds each slot."""

from __future__ import annotations

import os
from collections.abc import Callable
from threading import Condition, Thread
from typing import TYPE_CHECKING

from grader.engine.toolchains import Toolchains
from grader.model.program import Program
from grader.model.run import Job, Run
from grader.running.server.protocol import MAX_SERIES
from grader.running.setting import Setting
from grader.running.toolchain import MissingToolchain

if TYPE_CHECKING:
    from grader.running.slot import RunnerMaker, Slot

# A first job never stays alone for long.
SLOTS_AT_FIRST = 2
# Each takes up to eight descriptors, of which a process commonly has 1,024.
MAX_RUNS_IN_HAND = 64

Task = tuple[Job, Callable[[Run], None]]


def usable_processors() -> list[int]:
    usable = getattr(os, "sched_getaffinity", None)
    return sorted(usable(0) if usable else range(os.cpu_count() or 1))


class LocalExecutor:
    def __init__(self, setting: Setting, toolchains: Toolchains, capacity: int) -> None:
        self.setting = setting
        self.toolchains = toolchains
        self.capacity = capacity = min(capacity, MAX_RUNS_IN_HAND)
        self.series_size = min(MAX_SERIES, MAX_RUNS_IN_HAND // capacity)
        self.changed = Condition()
        self.waiting: list[Task] = []
        self.threads: list[Thread] = []
        self.programs_in_hand: list[Program | None] = []
        self.unfinished = 0
        self.make_runner: RunnerMaker | None = None

    def submit(self, job: Job, deliver: Callable[[Run], None]) -> None:
        with self.changed:
            self.waiting.append((job, deliver))
            self.unfinished += 1
            self.open_slots(self.unfinished)
            self.changed.notify()

    def open_slots(self, wanted: int = 0) -> None:
        with self.changed:
            while len(self.threads) < min(self.capacity, max(wanted, SLOTS_AT_FIRST)):
                number = len(self.threads)
                self.programs_in_hand.append(None)
                self.threads.append(
                    Thread(target=self.work, args=[number, self.new_slot(number)], daemon=True)
                )
                self.threads[-1].start()

    def new_slot(self, number: int) -> Slot:
        # A regrade that runs nothing need not load the runners.
        from grader.running.slot import Slot, runner_maker

        self.make_runner = self.make_runner or runner_maker(self.setting)
        processors = usable_processors()
        own_processor = processors[number] if len(processors) == self.capacity else None
        return Slot(self.setting, self.make_runner, own_processor)

    def work(self, number: int, slot: Slot) -> None:
        try:
            slot.warm_up()
            while tasks := self.take(number):
                jobs = [job for job, _ in tasks]
                try:
                    runs = slot.run(jobs, self.toolchains.of(jobs[0].program.language))
                except MissingToolchain as missing:
                    runs = [Run(failure=str(missing))]
                except Exception as error:
                    runs = [Run(failure=f"the program could not be run: {error!r}")]
                with self.changed:
                    self.unfinished -= len(runs)
                    self.waiting[:0] = tasks[len(runs) :]
                    self.changed.notify(len(tasks) - len(runs))
                for (_, deliver), run in zip(tasks, runs, strict=False):
                    deliver(run)
        finally:
            slot.close()

    def take(self, number: int) -> list[Task]:
        """Neighbouring jobs of one program; none once we are closed."""
        with self.changed:
            while not self.setting.cancelled.is_set():
                if self.waiting:
                    start = end = self.best_position(number)
                    program = self.programs_in_hand[number] = self.waiting[start][0].program
                    # Never so many that another slot would stand idle.
                    fair_share = max(1, min(self.series_size, len(self.waiting) // self.capacity))
                    for job, _ in self.waiting[start : start + fair_share]:
                        if job.program is not program:
                            break
                        end += 1
                    tasks, self.waiting[start:end] = self.waiting[start:end], []
                    return tasks
                self.changed.wait()
            return []

    def best_position(self, number: int) -> int:
        """A slot keeps to one program, which it has already compiled, or else takes one that is free."""
        own, taken = self.programs_in_hand[number], set(map(id, self.programs_in_hand))
        free = None
        for position, (job, _) in enumerate(self.waiting):
            if job.program is own:
                return position
            if free is None and id(job.program) not in taken:
                free = position
        return free or 0

    def close(self) -> None:
        with self.changed:
            self.setting.cancelled.set()
            self.changed.notify_all()
        for thread in self.threads:
            thread.join()
