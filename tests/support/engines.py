"""Runs programs straight through the engine, for tests of running itself."""

import sys

import pytest

from grader.engine.engine import Engine
from grader.engine.options import RunOptions
from grader.model.course import Course
from grader.model.language import BUILT_IN_LANGUAGES, language_of
from grader.model.program import Program
from grader.model.run import Job, Limits
from grader.running.host import Host, probe_host

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")


def open_engine(folder, host=None, **options):
    return Engine(Course(folder, ()), RunOptions(**{"cache": False} | options), host)


def open_runner(folder, kind):
    """`posix` is the path that macOS takes."""
    if kind == "posix" and sys.platform == "win32":
        pytest.skip("needs POSIX")
    if kind == "warm" and sys.platform != "linux":
        pytest.skip("needs Linux")
    host = Host("posix") if kind == "posix" else probe_host()
    return open_engine(folder, host, warm=kind == "warm")


def program(source, name="main.py", **siblings):
    files = {name: source, **siblings}
    return Program(
        language_of(name, BUILT_IN_LANGUAGES), name, {n: text.encode() for n, text in files.items()}
    )


def job(source, stdin=b"", name="main.py", siblings=None, args=(), **limits):
    return Job(program(source, name, **siblings or {}), Limits(**limits), stdin, args)


def run(engine, *arguments, **options):
    [finished] = engine.run_all([job(*arguments, **options)])
    assert not finished.failure
    return finished


def printed(finished):
    return finished.stdout.decode().replace("\r\n", "\n")
