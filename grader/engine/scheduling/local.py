"""Runs jobs on this computer: one thread minds each slot."""

import contextlib
from collections.abc import Callable
from threading import Condition, Thread

from grader.model import Job, Program, Run
from grader.running import Backend, Slot, Toolchains

# These get ready while the command still reads the course and the class.
SLOTS_AT_FIRST = 2
# Each takes up to eight descriptors, of which a process commonly has 1,024.
MAX_RUNS_IN_HAND = 64

Errand = tuple[Job, Callable[[Run], None]]


class LocalExecutor:
    def __init__(self, backend: Backend, toolchains: Toolchains, capacity: int) -> None:
        self.backend = backend
        self.cancelled = backend.config.cancelled
        self.toolchains = toolchains
        self.capacity = capacity = min(capacity, MAX_RUNS_IN_HAND)
        self.series_size = min(backend.jobs_at_once, MAX_RUNS_IN_HAND // capacity)
        self.changed = Condition()
        self.waiting: list[Errand] = []
        self.threads: list[Thread] = []
        self.programs_in_hand: list[Program | None] = []
        self.unfinished = 0
        self.open_slots(SLOTS_AT_FIRST)

    def submit(self, job: Job, deliver: Callable[[Run], None]) -> None:
        with self.changed:
            self.waiting.append((job, deliver))
            self.unfinished += 1
            self.open_slots(self.unfinished)
            self.changed.notify()

    def open_slots(self, wanted: int) -> None:
        with self.changed:
            while len(self.threads) < min(self.capacity, wanted):
                self.programs_in_hand.append(None)
                self.threads.append(Thread(target=self.work, args=[len(self.threads)], daemon=True))
                self.threads[-1].start()

    def work(self, number: int) -> None:
        slot = Slot(self.backend, number, self.capacity)
        try:
            # Trouble is left for the first run to report.
            with contextlib.suppress(Exception):
                slot.open()
            while errands := self.take(number):
                runs = slot.run([job for job, _ in errands], self.toolchains)
                with self.changed:
                    self.unfinished -= len(runs)
                    self.waiting[:0] = errands[len(runs) :]
                    self.changed.notify(len(errands) - len(runs))
                for (_, deliver), run in zip(errands, runs, strict=False):
                    deliver(run)
        finally:
            slot.close()

    def take(self, number: int) -> list[Errand]:
        """Neighbouring jobs of one program; none once we are closed."""
        with self.changed:
            while not self.cancelled.is_set():
                if self.waiting:
                    start = end = self.best_position(number)
                    program = self.programs_in_hand[number] = self.waiting[start][0].program
                    # Never so many that another slot would stand idle.
                    fair_share = max(1, min(self.series_size, len(self.waiting) // self.capacity))
                    for job, _ in self.waiting[start : start + fair_share]:
                        if job.program is not program:
                            break
                        end += 1
                    errands, self.waiting[start:end] = self.waiting[start:end], []
                    return errands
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
            self.cancelled.set()
            self.changed.notify_all()
        for thread in self.threads:
            thread.join()
