"""Tries this computer's languages and protections with real programs."""

import socket
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from grader.app.engines import open_engine
from grader.engine import Engine, RunOptions
from grader.judging import read_report
from grader.model import PYTHON, Course, Job, Language, Limits, one_file_program, requirement_name
from grader.running import (
    METADATA,
    NETWORK,
    PROCESSES,
    PROTECTIONS,
    READING,
    SIGNALS,
    TRACING,
    WRITING,
    toolchain_version,
)
from grader.running.languages.installing import lack_of_packages, package_state

ATTEMPT = """\
import os, socket, subprocess, sys
try:
    {action}
except OSError:
    print("refused")
"""
LINGER = "import time; time.sleep(5)"
WAIT_FOR_INPUT = "import sys; sys.stdin.read()"


class LanguageState(NamedTuple):
    language: Language
    works: bool
    detail: str
    """Its version, or what is wrong."""


class PackageTrial(NamedTuple):
    requirement: str
    works: bool
    detail: str
    """Its version, or what is wrong."""


class Examination(NamedTuple):
    languages: list[LanguageState]
    packages: list[PackageTrial]
    lack: str
    """How to install the packages that are missing, if any are."""
    protections: dict[str, bool]
    advice: str
    """Why some protections are missing, if they are."""


def examine_computer(
    course: Course, packages: Sequence[str], options: RunOptions, warnings: list[str]
) -> Examination:
    with open_engine(course, replace(options, cache=False), warnings) as engine:
        languages = [_examine_language(engine, language) for language in course.languages]
        trials = [_examine_package(engine, requirement) for requirement in packages]
        lack = str(lack_of_packages(packages, engine.toolchains.of(PYTHON)) or "")
        return Examination(languages, trials, lack, _examine_protections(engine), engine.backend.advice)


def _examine_language(engine: Engine, language: Language) -> LanguageState:
    problem = engine.for_students.language_problem(language)
    return LanguageState(language, not problem, problem or toolchain_version(engine.toolchains.of(language)))


def _examine_package(engine: Engine, requirement: str) -> PackageTrial:
    """Imports it as a student's program would."""
    state = package_state(requirement, engine.toolchains.of(PYTHON))
    if not state.is_met:
        return PackageTrial(requirement, False, state.version or "not installed")
    # Some ship their tests or examples as modules too.
    name = requirement_name(requirement).replace("-", "_")
    module = name if name in state.modules else min(state.modules, key=lambda each: (len(each), each))
    program = one_file_program("trial.py", f"import {module}\n")
    [run] = engine.for_students.run_all([Job(program, Limits(), packages=(requirement,))], cached=False)
    error = read_report(run.report).error
    problem = run.failure or (error.message if error else "its import fails" if run.exit_status else "")
    return PackageTrial(requirement, not problem, problem or state.version)


def _examine_protections(engine: Engine) -> dict[str, bool]:
    """Each attempt aims at a file, listener or process that is made here for the purpose."""
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as listener,
        subprocess.Popen([sys.executable, "-c", WAIT_FOR_INPUT], stdin=subprocess.PIPE) as bystander,
    ):
        file = Path(folder, "target.txt")
        file.write_bytes(b"")
        actions = {
            READING: f"open({str(file)!r})",
            WRITING: f"open({str(file)!r}, 'a')",
            METADATA: f"os.utime({str(file)!r})",
            NETWORK: f"socket.create_connection({listener.getsockname()!r}, 1)",
            SIGNALS: f"os.kill({bystander.pid}, 0)",
            TRACING: f"open('/proc/{bystander.pid}/mem')",
            PROCESSES: f"[subprocess.Popen([sys.executable, '-c', {LINGER!r}]) for _ in range(8)]",
        }
        claimed = [name for name in PROTECTIONS if name not in engine.backend.missing_protections]
        runs = engine.run_all([attempt(actions[name]) for name in claimed], cached=False)
    held = {name for name, run in zip(claimed, runs, strict=True) if run.stdout.strip() == b"refused"}
    return {name: name in held for name in PROTECTIONS}


def attempt(action: str) -> Job:
    return Job(one_file_program("attempt.py", ATTEMPT.format(action=action)), Limits(time=10))
