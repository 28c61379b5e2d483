"""Tries this computer's languages and protections with real programs."""

import socket
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from grader.app.engines import open_engine
from grader.engine import Engine, RunOptions
from grader.model import Course, Job, Language, Limits, one_file_program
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


class Examination(NamedTuple):
    languages: list[LanguageState]
    protections: dict[str, bool]
    advice: str
    """Why some protections are missing, if they are."""


def examine_computer(course: Course, options: RunOptions, warnings: list[str]) -> Examination:
    with open_engine(course, replace(options, cache=False), warnings) as engine:
        languages = [_examine_language(engine, language) for language in course.languages]
        return Examination(languages, _examine_protections(engine), engine.backend.advice)


def _examine_language(engine: Engine, language: Language) -> LanguageState:
    problem = engine.for_students.language_problem(language)
    return LanguageState(language, not problem, problem or toolchain_version(engine.toolchains.of(language)))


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
