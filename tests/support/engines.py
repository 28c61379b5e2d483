"""The tests' one way into the engine, for what no command shows: a run's raw facts, on any system's path.

Only this file knows the engine's names. What it hands out is plain data.
"""

import contextlib
import json
import sys
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

import pytest

from grader.engine import Engine, RunOptions
from grader.engine.cache.store import RunCache
from grader.judging import decode_value
from grader.model import BUILT_IN_LANGUAGES, Course, Job, Limits, Program, language_of
from grader.running import open_backend


class Facts(NamedTuple):
    stdout: bytes
    stderr: bytes
    exit_status: int
    cpu_time: float
    memory: int
    stop: str | None
    """`cpu_time`, `wall_time`, `memory`, `output`, `disk` or `processes`."""
    files: dict
    report: bytes

    @property
    def printed(self):
        return self.stdout.decode().replace("\r\n", "\n")

    @property
    def reported(self):
        return json.loads(self.report)


def facts_of(run):
    assert not run.failure
    stop = run.stop and run.stop.value
    return Facts(
        run.stdout, run.stderr, run.exit_status, run.cpu_time, run.memory, stop, run.files, run.report
    )


def open_engine(folder, make_backend=open_backend, **options):
    return contextlib.closing(
        Engine(Course(folder, ()), RunOptions(**{"cache": False} | options), [], make_backend)
    )


def open_runner(folder, kind, **options):
    """`warm`, `cold`, `posix` (the path that macOS takes), `unconfined`, or one of the kernels below."""
    if kind == "posix" and sys.platform == "win32":
        pytest.skip("needs POSIX")
    if kind == "warm" and sys.platform != "linux":
        pytest.skip("needs Linux")
    kernels = {
        "Landlock 1": {"landlock_abi": 1},
        "no Landlock": {"landlock_abi": 0},
        "no seccomp": {"seccomp_machine": ""},
    }

    def make_backend(config):
        if kind == "posix":
            from grader.running.backends.macos import MacBackend

            return MacBackend(config)
        backend = open_backend(config)
        return (
            type(backend)(config, backend.offered._replace(**kernels[kind])) if kind in kernels else backend
        )

    return open_engine(
        folder,
        make_backend,
        runner="cold" if kind == "cold" else "warm",
        confined=kind != "unconfined",
        jobs=1,
        **options,
    )


def missing_protections(engine):
    return engine.backend.missing_protections


def program(source, name="main.py", **siblings):
    files = {name: source, **siblings}
    return Program(
        language_of(name, BUILT_IN_LANGUAGES), name, {n: text.encode() for n, text in files.items()}
    )


def run(
    engine,
    source,
    stdin=b"",
    name="main.py",
    siblings=None,
    args=(),
    collect=(),
    call=None,
    setup="",
    packages=(),
    **limits,
):
    job = Job(
        program(source, name, **siblings or {}), Limits(**limits), stdin, args, {}, collect, packages=packages
    )
    if call is not None:
        job = replace(job, harness="function", request=(setup, call))
    return facts_of(*engine.run_all([job]))


def values_of_calls(engine, source, calls, hidden=(), packages=()):
    """What each call returns, all asked at once."""
    job = Job(program(source), Limits(), harness="function", loading=("", ""), packages=packages)
    jobs = [
        replace(job, request=("", call), hidden=bool(is_hidden))
        for call, is_hidden in zip_longest(calls, hidden)
    ]
    return [decode_value(facts_of(run).reported["value"]) for run in engine.run_all(jobs)]


def read_cached(folder, key):
    with contextlib.closing(RunCache(folder, [])) as cache:
        return facts_of(cache.get(key))


def shorten_cluster_waits(monkeypatch):
    for name in ("SECONDS_TO_CONNECT", "SECONDS_FOR_A_WORKER"):
        monkeypatch.setattr(f"grader.engine.cluster.executor.{name}", 0.5)
