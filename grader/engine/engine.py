"""The one way to run programs: it drives tasks, and sends each of their jobs where it may run."""

import contextlib
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from grader.base import MIB, UsageError
from grader.base.crash_logs import keep_log
from grader.engine.cache.store import RunCache
from grader.engine.dispatcher import Dispatcher
from grader.engine.options import RunOptions
from grader.engine.scheduling.executor import Executor
from grader.engine.scheduling.local import LocalExecutor
from grader.kinds import Outcome, Task, kinds_in, running
from grader.model import PYTHON, Course, Job, Run
from grader.running import Backend, RunnerConfig, Toolchains, open_backend, usable_processors

COURSE_FOLDERS = ("testcases", "reference", "submissions", ".grader")
# Later jobs, such as checkers', wait in memory so that they too can use every processor.
MAX_WAITING_JOBS = 256
MAX_WAITING_SIZE = 64 * MIB

Progress = Callable[[int, int], None]
"""Is told how much is done, and of how much."""


class Engine:
    """Holds the runners and the cache of one command. Close it, or processes stay behind."""

    def __init__(
        self,
        course: Course,
        options: RunOptions,
        warnings: list[str],
        make_backend: Callable[[RunnerConfig], Backend] = open_backend,
    ) -> None:
        """Trouble that costs no grade joins `warnings`."""
        self.course = course
        self.warnings = warnings
        self.toolchains = Toolchains(options.python or course.python)
        if lack := self.toolchains.lack(PYTHON):
            raise UsageError(lack)
        if course.packages:
            from grader.running.languages.installing import lack_of_packages

            if missing := lack_of_packages(course.packages, self.toolchains.of(PYTHON)):
                raise UsageError(missing)
        # The folders are named too, since each may be a link to somewhere else.
        private = (course.root, *(course.root / name for name in COURSE_FOLDERS), *options.private)
        config = RunnerConfig(
            self.toolchains.of(PYTHON),
            threading.Event(),
            options.runner or course.runner,
            options.confined,
            readable=tuple(map(os.path.realpath, course.readable)),
            private=tuple(map(os.path.realpath, private)),
            libraries=tuple({kind.libraries for each in course.exercises for kind in kinds_in(each)}),
            notify=options.notify,
        )
        self._make_backend = make_backend
        self.backend = make_backend(config)
        local = LocalExecutor(self.backend, self.toolchains, options.jobs or len(usable_processors()))
        self.cache = (
            RunCache(course.root / ".grader", warnings) if options.cache and course.root.is_dir() else None
        )
        self.for_teacher = Dispatcher(local, self.backend, self.toolchains, self.cache)
        """Runs references, generators and checkers, which know answers."""
        self.for_students = self.for_teacher
        if options.cluster is not None:
            try:
                self.run_students_on(_cluster_executor(options.cluster, local, course, warnings))
            except BaseException:
                self.close()
                raise

    def run_students_on(self, executor: Executor) -> None:
        self.for_students = Dispatcher(executor, self.backend, self.toolchains, self.cache)

    def run_students_as(self, user: int) -> None:
        """One at a time. Only root can."""
        backend = self._make_backend(self.backend.config._replace(user=user))
        self.run_students_on(LocalExecutor(backend, self.toolchains, 1))

    def close(self) -> None:
        with contextlib.ExitStack() as closing:
            if self.cache:
                closing.callback(self.cache.close)
            for dispatcher in dict.fromkeys((self.for_teacher, self.for_students)):
                closing.callback(dispatcher.executor.close)
        if traces := self.for_teacher.failure_traces | self.for_students.failure_traces:
            self.warnings.append(f"The grader failed to run some programs. {keep_log(traces)}")

    def run_all(self, jobs: Sequence[Job], cached: bool = True) -> list[Run]:
        """Of the teacher's programs."""
        return self.perform([running(job) for job in jobs], cached=cached)

    def perform(
        self,
        tasks: Sequence[Task[Outcome]],
        *,
        of_students: bool = False,
        cached: bool = True,
        progress: Progress | None = None,
    ) -> list[Outcome]:
        """Drives them all side by side, and gives their outcomes in order."""
        outcomes: dict[int, Outcome] = {}

        def advance(runs: Iterable[tuple[int, Any]]) -> None:
            """Hands each task its run, or `None` to start it, and sees it through to its end."""
            waiting: dict[int, Job] = {}
            size = 0
            for number, run in runs:
                try:
                    job = waiting[number] = tasks[number].send(run)
                except StopIteration as end:
                    outcomes[number] = end.value
                    if progress:
                        progress(len(outcomes), len(tasks))
                    continue
                if run:
                    size += len(run.stdout) + len(job.stdin) + sum(map(len, job.files.values()))
                    if len(waiting) >= MAX_WAITING_JOBS or size >= MAX_WAITING_SIZE:
                        advance(self._run_each(waiting, of_students, cached))
                        waiting, size = {}, 0
            if waiting:
                advance(self._run_each(waiting, of_students, cached))

        advance((number, None) for number in range(len(tasks)))
        return [outcomes[number] for number in range(len(tasks))]

    def _run_each(
        self, jobs: Mapping[int, Job], of_students: bool, cached: bool
    ) -> Iterator[tuple[int, Run]]:
        for dispatcher, is_students in ((self.for_teacher, False), (self.for_students, True)):
            numbers = [n for n, job in jobs.items() if (of_students and not job.holds_answers) is is_students]
            for position, run in dispatcher.run_each([jobs[number] for number in numbers], cached):
                yield numbers[position], run


def _cluster_executor(address: str, local: LocalExecutor, course: Course, warnings: list[str]) -> Executor:
    try:
        from grader.engine.cluster.executor import ClusterExecutor
    except ModuleNotFoundError:
        raise UsageError(
            '--cluster needs Dask. In the grader\'s folder, run: pip install ".[cluster]"'
        ) from None
    return ClusterExecutor(address, local, course.packages, warnings)
