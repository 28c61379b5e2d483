"""What runs inside a Dask worker: the local executor, once for each grading that uses the worker."""

from __future__ import annotations

import os
import platform
import queue
import threading
from typing import Any, NamedTuple

from distributed import get_worker

from grader.engine.building import after_build, build_job, sample_problem, sample_program
from grader.engine.cache.keys import digest
from grader.engine.scheduling.local import LocalExecutor
from grader.model import PYTHON, Job, Language, Limits, Run
from grader.running import (
    MissingToolchain,
    RunnerConfig,
    Toolchain,
    Toolchains,
    open_backend,
    runner_sources,
    toolchain_version,
)
from grader.running.languages.installing import lack_of_packages
from grader.version import VERSION


class WorkerSetup(NamedTuple):
    """How one grading wants its programs run."""

    id: str
    python: str | None
    runner: str
    readable: tuple[str, ...]
    private: tuple[str, ...]
    packages: tuple[str, ...]
    """The course's, in the very versions that gave the answers."""


class InstalledTools(NamedTuple):
    """What a computer has for one language."""

    toolchain: str = ""
    packages: frozenset[str] = frozenset()
    missing_protections: tuple[str, ...] = ()
    problem: str = ""


def grader_version() -> str:
    """Every release keeps this name, so that any two can tell that they differ."""
    return f"{VERSION} (runner {digest(*runner_sources()).hex()[:8]})"


def installed_tools(toolchain: Toolchain, language: Language) -> InstalledTools:
    version = toolchain_version(toolchain)
    if language.id != PYTHON.id:
        # A program built on one computer is run on another.
        return InstalledTools(f"{version} for {platform.system()} {platform.machine()}")
    folders = (path for path in toolchain.libraries if path.endswith("-packages") and os.path.isdir(path))
    packages = frozenset(name for folder in folders for name in os.listdir(folder))
    return InstalledTools(".".join(version.split(".")[:2]), packages)


def inspect_worker(setup: WorkerSetup, language: Language) -> InstalledTools:
    if absent := [path for path in setup.readable if not os.path.exists(path)]:
        return InstalledTools(problem=f"it lacks {absent[0]}, which the course lists under `readable`")
    try:
        found = installed_tools(Toolchains(setup.python).of(language), language)
        if lack := lack_of_packages(setup.packages, Toolchains(setup.python).of(PYTHON)):
            return InstalledTools(problem=f"{lack}\nThen grade again")
        problem = _trial(setup, language) if language.sample else ""
    except MissingToolchain as missing:
        return InstalledTools(problem=str(missing).rstrip("."))
    backend = open_backend(RunnerConfig(Toolchains(setup.python).of(PYTHON), threading.Event()))
    return found._replace(missing_protections=backend.missing_protections, problem=problem)


def _trial(setup: WorkerSetup, language: Language) -> str:
    program = sample_program(language)
    built = after_build(program, run_job(setup, build_job(program))) if language.compile else program
    run = built if isinstance(built, Run) else run_job(setup, Job(built, Limits(time=10), b"\n"))
    return sample_problem(language, run)


def run_job(setup: WorkerSetup, job: Job) -> Run:
    return _executors(get_worker()).run(setup, job)


def end_grading(setup: WorkerSetup, dask_worker: Any) -> None:
    _executors(dask_worker).end(setup)


def _executors(worker: Any) -> Executors:
    executors: Executors = worker.extensions.setdefault("grader", Executors(worker))
    return executors


class Executors:
    """Keeps fork servers warm between tasks. Dask closes a worker's extensions with the worker."""

    def __init__(self, worker: Any) -> None:
        self.worker = worker
        self.lock = threading.Lock()
        self.by_setup: dict[WorkerSetup, LocalExecutor] = {}

    def run(self, setup: WorkerSetup, job: Job) -> Run:
        finished: queue.SimpleQueue[Run] = queue.SimpleQueue()
        with self.lock:
            if setup not in self.by_setup:
                # A coordinator that was killed never ends its grading.
                for idle in [each for each, executor in self.by_setup.items() if not executor.unfinished]:
                    self.by_setup.pop(idle).close()
                self.by_setup[setup] = self._start(setup)
            executor = self.by_setup[setup]
            executor.submit(job, finished.put)
        while not executor.cancelled.is_set():
            try:
                return finished.get(timeout=1)
            except queue.Empty:
                continue
        return Run(failure="the worker was stopped")

    def _start(self, setup: WorkerSetup) -> LocalExecutor:
        toolchains = Toolchains(setup.python)
        security = self.worker.security
        own = (self.worker.local_directory, security.tls_worker_key, security.tls_worker_cert)
        private = (*setup.private, *(os.path.realpath(path) for path in own if path))
        config = RunnerConfig(
            toolchains.of(PYTHON), threading.Event(), setup.runner, True, setup.readable, private
        )
        return LocalExecutor(open_backend(config), toolchains, self.worker.state.nthreads)

    def end(self, setup: WorkerSetup) -> None:
        with self.lock:
            if executor := self.by_setup.pop(setup, None):
                executor.close()

    def close(self) -> None:
        for setup in list(self.by_setup):
            self.end(setup)
