"""Tries this computer's languages and protections with real programs."""

from __future__ import annotations

import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from grader.engine.engine import Engine
from grader.model.language import PYTHON, Language
from grader.model.program import Program
from grader.model.run import Job, Limits
from grader.running import host
from grader.running.toolchain import toolchain_version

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


def examine_language(engine: Engine, language: Language) -> LanguageState:
    problem = engine.language_problem(language)
    return LanguageState(language, not problem, problem or toolchain_version(engine.toolchains.of(language)))


def examine_protections(engine: Engine) -> dict[str, bool]:
    """Each attempt aims at a file, listener or process that is made here for the purpose."""
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as listener,
        subprocess.Popen([sys.executable, "-c", WAIT_FOR_INPUT], stdin=subprocess.PIPE) as bystander,
    ):
        file = Path(folder, "target.txt")
        file.write_bytes(b"")
        actions = {
            host.READING: f"open({str(file)!r})",
            host.WRITING: f"open({str(file)!r}, 'a')",
            host.METADATA: f"os.utime({str(file)!r})",
            host.NETWORK: f"socket.create_connection({listener.getsockname()!r}, 1)",
            host.SIGNALS: f"os.kill({bystander.pid}, 0)",
            host.TRACING: f"open('/proc/{bystander.pid}/mem')",
            host.PROCESSES: f"[subprocess.Popen([sys.executable, '-c', {LINGER!r}]) for _ in range(8)]",
        }
        claimed = [name for name in host.PROTECTIONS if name not in engine.missing_protections]
        runs = engine.run_all([attempt(actions[name]) for name in claimed], cached=False)
    held = {name for name, run in zip(claimed, runs, strict=True) if run.stdout.strip() == b"refused"}
    return {name: name in held for name in host.PROTECTIONS}


def attempt(action: str) -> Job:
    source = ATTEMPT.format(action=action).encode()
    return Job(Program(PYTHON, "attempt.py", {"attempt.py": source}), Limits(time=10))
