"""The one way to run programs: build them, look in the cache, schedule the rest."""

from __future__ import annotations

import contextlib
import copy
import os
import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from grader.engine.building import after_build, build_job, sample_problem, sample_program
from grader.engine.executor import Executor
from grader.engine.local import LocalExecutor, usable_processors
from grader.engine.options import RunOptions
from grader.engine.scheduler import Scheduler, is_worth_keeping
from grader.engine.toolchains import Toolchains
from grader.model.course import Course
from grader.model.errors import UsageError
from grader.model.language import PYTHON, Language
from grader.model.program import Program
from grader.model.run import Job, Limits, Run
from grader.running.host import Host, probe_host
from grader.running.setting import Setting
from grader.running.toolchain import MissingToolchain

if TYPE_CHECKING:
    from grader.engine.run_cache import RunCache
    from grader.engine.run_keys import RunKeys

COURSE_FOLDERS = ("testcases", "reference", "submissions", ".grader")
# Built programs stay in memory while their cases run.
PROGRAMS_BUILT_AT_ONCE = 128


class Engine:
    def __init__(self, course: Course, options: RunOptions, host: Host | None = None) -> None:
        self.course = course
        self.toolchains = Toolchains(options.python or course.python)
        try:
            python = self.toolchains.of(PYTHON)
        except MissingToolchain as missing:
            raise UsageError(str(missing)) from None
        # The folders are named too, since each may be a link to somewhere else.
        private = (course.root, *(course.root / name for name in COURSE_FOLDERS), *options.private)
        self.setting = Setting(
            host or probe_host(options.confined),
            python,
            threading.Event(),
            options.warm,
            readable=tuple(map(os.path.realpath, course.readable)),
            private=tuple(map(os.path.realpath, private)),
        )
        local = self.local = LocalExecutor(
            self.setting, self.toolchains, options.jobs or len(usable_processors())
        )
        self.executor: Executor = local
        self.scheduler = Scheduler(self.executor)
        self.warnings: list[str] = []
        """For whoever started the work, to read once it is done."""
        self.cache: RunCache | None = None
        self.keys: RunKeys | None = None
        if options.cache and course.root.is_dir():
            from grader.engine import run_cache, run_keys

            self.cache = run_cache.RunCache(course.root / ".grader", self.warnings)
            self.keys = run_keys.RunKeys(self.setting, self.toolchains)
        self.language_problems: dict[Language, str] = {}
        self.for_students = self
        """Runs the programs being assessed. References and checkers, which know answers, stay here."""
        if options.cluster is not None:
            self.run_students_on(cluster_executor(options.cluster, local, self.warnings))

    def run_students_on(self, executor: Executor) -> None:
        twin = self.for_students = copy.copy(self)
        twin.executor, twin.scheduler, twin.language_problems = executor, Scheduler(executor), {}

    def __enter__(self) -> Engine:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        try:
            if self.for_students is not self:
                self.for_students.executor.close()
        finally:
            self.executor.close()
            if self.cache:
                self.cache.close()

    @property
    def missing_protections(self) -> tuple[str, ...]:
        return self.setting.host.missing_protections

    def warm_up_for(self, work: Path) -> None:
        """Gets ready to run programs, unless that file or folder has not changed since the cache did."""
        with contextlib.suppress(OSError):
            if self.cache is None or self.cache.is_older_than(work):
                self.local.open_slots()

    def warn_of_missing_protections(self) -> None:
        """For commands that run other people's programs."""
        if dangers := "; ".join(self.missing_protections):
            self.warnings.append(f"Nothing here keeps programs from: {dangers}. See `grader doctor`.")

    def missing_toolchain(self, language: Language) -> str:
        """What to install; empty if nothing."""
        try:
            self.toolchains.of(language)
        except MissingToolchain as missing:
            return str(missing)
        return ""

    def needs_trial(self, language: Language) -> bool:
        """A warm child itself says that it has started, which is all that a trial would show."""
        return not (language.id == PYTHON.id and self.setting.warm and self.setting.host.system == "linux")

    def language_problem(self, language: Language) -> str:
        """Tries a program that is known to be right, so that a broken toolchain is nobody's zero."""
        if language not in self.language_problems:
            self.language_problems[language] = self.missing_toolchain(language)
            if language.sample and not self.language_problems[language]:
                [run] = self.run_all([Job(sample_program(language), Limits(time=10), b"\n")], cached=False)
                self.language_problems[language] = sample_problem(language, run)
        return self.language_problems[language]

    def run_all(self, jobs: Sequence[Job], cached: bool = True) -> list[Run]:
        runs = dict(self.run_each(jobs, cached))
        return [runs[number] for number in range(len(jobs))]

    def run_each(self, jobs: Sequence[Job], cached: bool = True) -> Iterator[tuple[int, Run]]:
        """Each job's position with its run, as they finish."""
        ready: list[tuple[int, Job]] = []
        unbuilt: dict[int, list[tuple[int, Job]]] = {}
        for number, job in enumerate(jobs):
            if job.program.language.compile:
                unbuilt.setdefault(id(job.program), []).append((number, job))
            else:
                ready.append((number, job))
        yield from self.fetch_or_run(ready, cached)
        groups = list(unbuilt.values())
        for start in range(0, len(groups), PROGRAMS_BUILT_AT_ONCE):
            yield from self.build_and_run(groups[start : start + PROGRAMS_BUILT_AT_ONCE], cached)

    def build_and_run(self, groups: list[list[tuple[int, Job]]], cached: bool) -> Iterator[tuple[int, Run]]:
        """The jobs of a group share their program."""
        programs = [group[0][1].program for group in groups]
        ready = []
        for position, build in self.fetch_or_run(list(enumerate(map(build_job, programs))), cached):
            built = after_build(programs[position], build)
            for number, job in groups[position]:
                if isinstance(built, Program):
                    ready.append((number, replace(job, program=built)))
                else:
                    yield number, built
        yield from self.fetch_or_run(ready, cached)

    def fetch_or_run(self, jobs: list[tuple[int, Job]], cached: bool) -> Iterator[tuple[int, Run]]:
        cache, keys = (self.cache, self.keys) if cached else (None, None)
        to_run: dict[int, tuple[Job, bytes]] = {}
        for number, job in jobs:
            language = job.program.language
            key = keys.of(job) if keys and not self.missing_toolchain(language) else b""
            if cache and (run := cache.get(key)):
                yield number, run
            elif self.needs_trial(language) and (problem := self.language_problem(language)):
                yield number, Run(failure=problem)
            else:
                to_run[number] = job, key
        for number, run in self.scheduler.run_each((number, job) for number, (job, _) in to_run.items()):
            job, key = to_run[number]
            if cache and is_worth_keeping(job, run):
                cache.put(key, run)
            yield number, run


def cluster_executor(address: str, local: LocalExecutor, warnings: list[str]) -> Executor:
    try:
        from grader.engine.cluster import ClusterExecutor
    except ModuleNotFoundError:
        raise UsageError(
            '--cluster needs Dask. In the grader\'s folder, run: pip install ".[cluster]"'
        ) from None
    return ClusterExecutor(address, local, warnings)
