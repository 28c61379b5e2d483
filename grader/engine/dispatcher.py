"""From jobs to runs, in one place to run them: build the programs, look in the cache, schedule the rest."""

import weakref
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from grader.base import MIB
from grader.engine.building import after_build, build_job, sample_problem, sample_program
from grader.engine.cache.keys import RunKeys
from grader.engine.cache.store import RunCache
from grader.engine.scheduling.executor import Executor
from grader.engine.scheduling.scheduler import Scheduler, is_worth_keeping
from grader.engine.steadiness import reads_calendar
from grader.model import Job, Language, Limits, Program, Run
from grader.running import Backend, Toolchains

# Built programs stay in memory while their cases run.
PROGRAMS_BUILT_AT_ONCE = 128
LARGEST_BUILD_KEPT = 4 * MIB


class Dispatcher:
    def __init__(
        self, executor: Executor, backend: Backend, toolchains: Toolchains, cache: RunCache | None
    ) -> None:
        self.executor = executor
        self.backend = backend
        self.toolchains = toolchains
        self.cache = cache
        self.scheduler = Scheduler(executor)
        self.language_problems: dict[Language, str] = {}
        self.failure_traces: set[str] = set()
        self.builds: dict[int, Run] = {}
        """By the id of a living program. Without a cache, each round of a conversation would compile anew."""

    @cached_property
    def keys(self) -> RunKeys:
        return RunKeys(self.backend, self.toolchains)

    def language_problem(self, language: Language) -> str:
        """Tries a program that is known to be right, so that a broken toolchain is nobody's zero."""
        if language not in self.language_problems:
            self.language_problems[language] = self.toolchains.lack(language)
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
            if job.program.language.compile and not (job.is_build or job.program.is_built):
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
        for position, build in self.build_each(programs, cached):
            built = after_build(programs[position], build)
            for number, job in groups[position]:
                if isinstance(built, Program):
                    ready.append((number, replace(job, program=built)))
                else:
                    yield number, built
        yield from self.fetch_or_run(ready, cached)

    def build_each(self, programs: list[Program], cached: bool) -> Iterator[tuple[int, Run]]:
        known = {position: self.builds.get(id(program)) for position, program in enumerate(programs)}
        yield from ((position, build) for position, build in known.items() if build)
        jobs = [(position, build_job(programs[position])) for position, build in known.items() if not build]
        for position, build in self.fetch_or_run(jobs, cached):
            if not build.failure and sum(map(len, build.files.values())) <= LARGEST_BUILD_KEPT:
                self.builds[id(programs[position])] = build
                weakref.finalize(programs[position], self.builds.pop, id(programs[position]), None)
            yield position, build

    def fetch_or_run(self, jobs: list[tuple[int, Job]], cached: bool) -> Iterator[tuple[int, Run]]:
        cache = self.cache if cached else None
        to_run: dict[int, tuple[Job, bytes]] = {}
        # Yesterday's run of these says nothing about today's.
        programs = {id(job.program): job.program for _, job in jobs if cache and not job.is_build}
        dated = {number for number, program in programs.items() if reads_calendar(program)}
        for number, job in jobs:
            language = job.program.language
            is_kept = cache and id(job.program) not in dated and not self.toolchains.lack(language)
            key = self.keys.of(job) if is_kept else b""
            if cache and key and (run := cache.get(key)):
                yield number, run
            elif self.backend.needs_trial(language) and (problem := self.language_problem(language)):
                yield number, Run(failure=problem)
            else:
                to_run[number] = job, key
        order = _visible_first([(number, job) for number, (job, _) in to_run.items()])
        for number, run in self.scheduler.run_each(order):
            job, key = to_run[number]
            if run.failure_trace:
                self.failure_traces.add(run.failure_trace)
            if cache and key and is_worth_keeping(job, run):
                cache.put(key, run)
            yield number, run


def _visible_first(jobs: list[tuple[int, Job]]) -> list[tuple[int, Job]]:
    """Within each program's, so that one loading can serve them all."""
    first = {id(job.program): number for number, job in reversed(jobs)}
    return sorted(jobs, key=lambda each: (first[id(each[1].program)], each[1].hidden))
