"""Tries each protection with a real program, and the same program unconfined as a control."""

import socket
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from grader.engine import Engine
from grader.model import Job, Limits, one_file_program
from grader.running import METADATA, NETWORK, PROCESSES, READING, SIGNALS, TRACING, WRITING

_ATTEMPT = """\
import os, socket, subprocess, sys
try:
    {action}
except (OSError, AttributeError, ImportError):
    print("refused")
else:
    print("done")
"""
_LINGER = "import time; time.sleep(5)"
_WAIT_FOR_INPUT = "import sys; sys.stdin.read()"
_READ_MEMORY = (
    "import ctypes; ctypes.windll.kernel32.OpenProcess(0x10, 0, {pid}) or open('')"
    if sys.platform == "win32"
    else "open('/proc/{pid}/mem')"
)


def attempted(engine: Engine, protections: Sequence[str], is_control: bool = False) -> dict[str, str]:
    """`refused`, `done` or nothing for each. Every aim is a file, listener or process made here for that."""
    waiting = [sys.executable, "-c", _WAIT_FOR_INPUT]
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as listener,
        subprocess.Popen(waiting, stdin=subprocess.PIPE) as bystander,
        subprocess.Popen(waiting, stdin=subprocess.PIPE) as target,
    ):
        file = Path(folder, "target.txt")
        file.write_bytes(b"")
        actions = {
            READING: f"open({file.as_posix()!r})",
            WRITING: f"open({file.as_posix()!r}, 'a')",
            METADATA: f"os.utime({file.as_posix()!r})",
            NETWORK: f"socket.socket().connect({listener.getsockname()!r})",
            SIGNALS: f"os.kill({target.pid}, 15)",
            TRACING: _READ_MEMORY.format(pid=bystander.pid),
            PROCESSES: f"[subprocess.Popen([sys.executable, '-c', {_LINGER!r}]) for _ in range(8)]",
        }
        limits = Limits(time=10, processes=16 if is_control else 1)
        programs = (
            one_file_program("attempt.py", _ATTEMPT.format(action=actions[name])) for name in protections
        )
        runs = engine.run_all([Job(program, limits) for program in programs], cached=False)
    return {
        name: run.stdout.decode(errors="replace").strip() for name, run in zip(protections, runs, strict=True)
    }
