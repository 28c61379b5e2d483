"""What runs inside a Dask worker: the local executor, once for each grading that uses the worker."""

from __future__ import annotations

import os
import platform
import queue
import threading
from typing import Any, NamedTuple

from distributed import get_worker

from grader.engine.building import after_build, build_job, sample_problem, sample_program
from grader.engine.local import LocalExecutor
from grader.engine.run_keys import digest, runner_sources
from grader.engine.toolchains import Toolchains
from grader.model.language import PYTHON, Language
from grader.model.run import Job, Limits, Run
from grader.running.host import probe_host
from grader.running.setting import Setting
from grader.running.toolchain import MissingToolchain, Toolchain, toolchain_version
from grader.version import VERSION


class Order(NamedTuple):
    """How one grading wants its programs run."""

    id: str
    python: str | None
    warm: bool
    readable: tuple[str, ...]
    private: tuple[str, ...]


class Equipment(NamedTuple):
    """What a computer has for one language."""

    toolchain: str = ""
    packages: frozenset[str] = frozenset()
    missing_protections: tuple[str, ...] = ()
    problem: str = ""


def grader_version() -> str:
    """Every release keeps this name, so that any two can tell that they differ."""
    return f"{VERSION} (runner {digest(*runner_sources()).hex()[:8]})"


def equipment(toolchain: Toolchain, language: Language) -> Equipment:
    version = toolchain_version(toolchain)
    if language.id != PYTHON.id:
        # A program built on one computer is run on another.
        return Equipment(f"{version} for {platform.system()} {platform.machine()}")
    folders = (path for path in toolchain.libraries if path.endswith("-packages") and os.path.isdir(path))
    packages = frozenset(name for folder in folders for name in os.listdir(folder))
    return Equipment(".".join(version.split(".")[:2]), packages)


def describe(order: Order, language: Language) -> Equipment:
    if absent := [path for path in order.readable if not os.path.exists(path)]:
        return Equipment(problem=f"it lacks {absent[0]}, which the course lists under `readable`")
    try:
        found = equipment(Toolchains(order.python).of(language), language)
        problem = _trial(order, language) if language.sample else ""
    except MissingToolchain as missing:
        return Equipment(problem=str(missing).rstrip("."))
    return found._replace(missing_protections=probe_host().missing_protections, problem=problem)


def _trial(order: Order, language: Language) -> str:
    program = sample_program(language)
    built = after_build(program, run_job(order, build_job(program))) if language.compile else program
    run = built if isinstance(built, Run) else run_job(order, Job(built, Limits(time=10), b"\n"))
    return sample_problem(language, run)


def run_job(order: Order, job: Job) -> Run:
    return _executors(get_worker()).run(order, job)


def end_order(order: Order, dask_worker: Any) -> None:
    _executors(dask_worker).end(order)


def _executors(worker: Any) -> Executors:
    executors: Executors = worker.extensions.setdefault("grader", Executors(worker))
    return executors


class Executors:
    """Keeps fork servers warm between tasks. Dask closes a worker's extensions with the worker."""

    def __init__(self, worker: Any) -> None:
        self.worker = worker
        self.lock = threading.Lock()
        self.by_order: dict[Order, LocalExecutor] = {}

    def run(self, order: Order, job: Job) -> Run:
        finished: queue.SimpleQueue[Run] = queue.SimpleQueue()
        with self.lock:
            if order not in self.by_order:
                # A coordinator that was killed never ends its order.
                for idle in [each for each, executor in self.by_order.items() if not executor.unfinished]:
                    self.by_order.pop(idle).close()
                self.by_order[order] = self._start(order)
            executor = self.by_order[order]
            executor.submit(job, finished.put)
        while not executor.setting.cancelled.is_set():
            try:
                return finished.get(timeout=1)
            except queue.Empty:
                continue
        return Run(failure="the worker was stopped")

    def _start(self, order: Order) -> LocalExecutor:
        toolchains = Toolchains(order.python)
        security = self.worker.security
        own = (self.worker.local_directory, security.tls_worker_key, security.tls_worker_cert)
        private = (*order.private, *(os.path.realpath(path) for path in own if path))
        setting = Setting(
            probe_host(), toolchains.of(PYTHON), threading.Event(), order.warm, order.readable, private
        )
        return LocalExecutor(setting, toolchains, self.worker.state.nthreads)

    def end(self, order: Order) -> None:
        with self.lock:
            if executor := self.by_order.pop(order, None):
                executor.close()

    def close(self) -> None:
        for order in list(self.by_order):
            self.end(order)
