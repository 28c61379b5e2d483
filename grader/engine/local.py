"""Runs jobs on this computer: one thread minds each slot."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable

from grader.engine.toolchains import Toolchains
from grader.model.program import Program
from grader.model.run import Job, Run
from grader.running.setting import Setting
from grader.running.toolchain import MissingToolchain

# The first job is a lone trial of the language, and others always follow it.
SLOTS_AT_FIRST = 2

Task = tuple[Job, Callable[[Run], None]]


def processor_count() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


class LocalExecutor:
    def __init__(self, setting: Setting, toolchains: Toolchains, capacity: int) -> None:
        self.setting = setting
        self.toolchains = toolchains
        self.capacity = capacity
        self.changed = threading.Condition()
        self.waiting: list[Task] = []
        self.threads: list[threading.Thread] = []
        self.programs_in_hand: list[Program | None] = []
        self.unfinished = 0

    def submit(self, job: Job, deliver: Callable[[Run], None]) -> None:
        with self.changed:
            self.waiting.append((job, deliver))
            self.unfinished += 1
            while len(self.threads) < min(self.capacity, max(self.unfinished, SLOTS_AT_FIRST)):
                self.programs_in_hand.append(None)
                self.threads.append(threading.Thread(target=self.work, args=[len(self.threads)], daemon=True))
                self.threads[-1].start()
            self.changed.notify()

    def work(self, number: int) -> None:
        # A regrade that runs nothing need not load the runners.
        from grader.running.slot import Slot

        slot = Slot(self.setting)
        try:
            slot.warm_up()
            while task := self.take(number):
                job, deliver = task
                try:
                    run = slot.run(job, self.toolchains.of(job.program.language))
                except MissingToolchain as missing:
                    run = Run(failure=str(missing))
                except Exception as error:
                    run = Run(failure=f"the program could not be run: {error!r}")
                with self.changed:
                    self.unfinished -= 1
                deliver(run)
        finally:
            slot.close()

    def take(self, number: int) -> Task | None:
        with self.changed:
            while not self.setting.cancelled.is_set():
                if self.waiting:
                    task = self.waiting.pop(self.best_position(number))
                    self.programs_in_hand[number] = task[0].program
                    return task
                self.changed.wait()
            return None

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
