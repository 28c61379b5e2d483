"""Runs a file's tests, and reads what the harness wrote of each. The program can forge that."""

import contextlib
import json
import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from grader.base import say, snippet
from grader.judging import (
    Finding,
    PythonError,
    excerpt_of,
    output_text,
    python_failure,
    read_report,
    run_failure,
    similar_name,
)
from grader.kinds.kind import Task
from grader.model import Job, Program, Run, Stop, Verdict

MARK = b"\x1egrader "
LIBRARIES = (
    "pytest",
    "_pytest",
    "py",
    "pluggy",
    "iniconfig",
    "packaging",
    "pygments",
    "exceptiongroup",
    "tomli",
    "typing_extensions",
    "colorama",
)
"""pytest, and what it imports on any system and Python."""
# A test is stopped this far past its limit, where a busy computer cannot be the cause.
GRACE = 1.4
# For starting pytest and importing, which no test is charged.
SPARE_SECONDS = 4
SPARE_MIB = 64
_NEVER_LOADED = ("conftest.py", "sitecustomize.py", "usercustomize.py")


class Tested(NamedTuple):
    """What became of one test."""

    finding: Finding | None
    is_skipped: bool = False
    weight: Fraction | None = None
    is_hidden: bool = False


class Suite(NamedTuple):
    """A test file with the program that it tests."""

    job: Job
    """Its `files` are the teacher's, and win over the program's."""
    test_file: str
    module: str

    def job_for(self, tests: Sequence[str] | None, stops_at_failure: bool = False) -> Job:
        """`None` runs them all."""
        program, limits = self.job.program, self.job.limits
        kept = {
            name: data
            for name, data in program.files.items()
            if name == program.entry
            or not (posixpath.basename(name) in _NEVER_LOADED or name == "__init__.py")
        }
        files = {**kept, **self.job.files}
        rewritten = [
            name
            for name in files
            if name.endswith(".py") and (name == self.test_file or posixpath.basename(name) == "conftest.py")
        ]
        order = {
            "file": self.test_file,
            "module": self.module,
            "tests": tests,
            "seconds": limits.time * GRACE,
            "spare_seconds": SPARE_SECONDS,
            "stops_at_failure": stops_at_failure,
            "suite_files": sorted({self.test_file, *self.job.files} - {module_file(self.module)}),
        }
        sources = (text for name in rewritten for text in (name, files[name].decode(errors="replace")))
        return replace(
            self.job,
            program=replace(program, files=kept),
            limits=replace(
                limits, time=limits.time * GRACE + SPARE_SECONDS, memory=limits.memory + SPARE_MIB
            ),
            harness="suite",
            request=(json.dumps(order), *sources),
            libraries=LIBRARIES,
        )

    def run(self, tests: Sequence[str] | None, stops_at_failure: bool = False) -> Task[dict[str, Tested]]:
        """By test, in order. Where not even the list can be had, the one key is empty.

        A test that ends a run is blamed only if it was that run's first, and so had all of its limits.
        """
        done: dict[str, Tested] = {}
        wanted = None if tests is None else list(tests)
        while wanted is None or (left := [test for test in wanted if test not in done]):
            run = yield self.job_for(None if wanted is None else left, stops_at_failure)
            entries = list(_entries(run.stdout))
            collected = next(
                (each["collected"] for each in entries if isinstance(each.get("collected"), list)), None
            )
            if collected is None:
                failure = self._failure_to_load(run, entries)
                return done | dict.fromkeys([""] if wanted is None else left, Tested(failure))
            if wanted is None:
                left = wanted = list(dict.fromkeys(map(str, collected)))
            absent = Tested(
                Finding(Verdict.WRONG_ANSWER, say("With this program, pytest did not find this test."))
            )
            done |= {test: absent for test in left if test not in collected}
            ended = {str(each["test"]): self._tested(each) for each in entries if each.get("test") in left}
            if not ended and (blamed := next((test for test in left if test not in done), None)):
                ended = {blamed: Tested(self._cut_short(run))}
            done |= ended
            if stops_at_failure and any(each.finding for each in done.values()):
                break
        return {test: done[test] for test in wanted if test in done}

    def _cut_short(self, run: Run) -> Finding:
        return run_failure(run, read_report(run.report), self.job.limits, 0) or _ended_early()

    def _failure_to_load(self, run: Run, entries: Sequence[dict[str, Any]]) -> Finding:
        if not (entries or run.report or run.stop):
            words = output_text(run.stderr).strip().rpartition("\n")[2]
            run = replace(run, failure=run.failure or f"pytest did not start. {words}")
        entry = next((each for each in entries if "outcome" in each), None)
        error = entry and _error_in(entry)
        if error and (error.end_of_input or "SystemExit" in error.bases):
            message = say("The file ends the program as soon as it is loaded, before any test can run.")
            if error.end_of_input:
                message = say(
                    "The file calls input() as soon as it is loaded, "
                    "but this exercise only calls its functions."
                )
            advice = say('Remove that code, or move it under if __name__ == "__main__":')
            return Finding(Verdict.RUNTIME_ERROR, message, (advice,), error.traceback, signature=error.type)
        return (entry and self._finding(entry)) or self._cut_short(run)

    def _tested(self, entry: dict[str, Any]) -> Tested:
        weight = entry.get("weight")
        is_weight = isinstance(weight, int | float) and 0 <= weight < 10**6
        return Tested(
            self._finding(entry),
            entry.get("outcome") == "skipped",
            Fraction(str(weight)) if is_weight else None,
            entry.get("hidden") is True,
        )

    def _finding(self, entry: dict[str, Any]) -> Finding | None:
        error, outcome = _error_in(entry), entry.get("outcome")
        if outcome == "passed":
            share = entry.get("share")
            if not (isinstance(share, float) and 0 <= share < 1):
                return None
            message = say("The test gives only part of its points.")
            return Finding(Verdict.WRONG_ANSWER, message, share=Fraction(share).limit_denominator(1000))
        printed = entry.get("printed")
        shown = excerpt_of(printed) if printed and isinstance(printed, str) else None
        if outcome == "time":
            return self._cut_short(Run(stop=Stop.CPU_TIME))._replace(actual=shown)
        if outcome == "missing":
            name, names = snippet(str(entry.get("name"))), read_report(json.dumps(entry).encode()).names
            message = say("The program does not define {name}.", name=name)
            return Finding(Verdict.RUNTIME_ERROR, message, similar_name(name, names), signature=f"no {name}")
        if outcome == "skipped" or error is None:
            return Finding(
                Verdict.WRONG_ANSWER, say("The test was skipped, so it counts as failed."), signature="skip"
            )
        if outcome == "failed":
            reason = snippet(error.message.strip().partition("\n")[0], 200)
            message = say("The test failed: {reason}", reason=reason) if reason else say("The test failed.")
            failure = Finding(
                Verdict.WRONG_ANSWER,
                message,
                error=error.traceback,
                signature=re.sub("0x[0-9a-f]+", "", reason),
            )
        elif "SystemExit" in error.bases:
            failure = _ended_early()._replace(error=error.traceback)
        else:
            failure = python_failure(error, self.job.limits)
        return failure._replace(actual=shown)


def module_file(module: str) -> str:
    return module.replace(".", "/") + ".py"


def under_name(program: Program, module: str) -> Program:
    """With its files where the tests import them from. A package is handed in without its own folder."""
    path, files = module.replace(".", "/"), program.files
    if f"{path}.py" in files or f"{path}/__init__.py" in files:
        return program
    package = posixpath.dirname(path) or (path if "__init__.py" in files else "")
    placed = {posixpath.join(package, name): data for name, data in files.items()}
    if package != path:
        placed.setdefault(f"{path}.py", program.source)
    data_files = {name: data for name, data in files.items() if not name.endswith(".py")}
    return replace(program, entry=posixpath.join(package, program.entry), files=placed | data_files)


def _ended_early() -> Finding:
    message = say("The program ended before the function returned. Remove exit() and quit() from it.")
    return Finding(Verdict.RUNTIME_ERROR, message, signature="exit 0")


def _error_in(entry: dict[str, Any]) -> PythonError | None:
    return read_report(json.dumps(entry).encode()).error


def _entries(stdout: bytes) -> Iterator[dict[str, Any]]:
    for piece in stdout.split(MARK)[1:]:
        with contextlib.suppress(ValueError, RecursionError):
            if isinstance(entry := json.loads(piece.partition(b"\n")[0]), dict):
                yield entry
