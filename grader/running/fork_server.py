"""The grader's end of a fork server."""

from __future__ import annotations

import _socket  # `socket` and `subprocess` each take as long to import as several cases take to run.
import contextlib
import marshal
import os
import struct
import sys
from typing import Any, NamedTuple

from grader.model.language import PYTHON
from grader.running.launch import clean_environment
from grader.running.server.family import kill
from grader.running.server.protocol import CONNECTION, ENDING, MARSHAL_VERSION, PROGRESS, READY
from grader.running.setting import Setting
from grader.running.workspace import input_file

MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024
LAUNCHER = os.path.join(os.path.dirname(os.path.abspath(__file__)), "server", "launch.py")


class Terms(NamedTuple):
    """All that the server learns of a run."""

    preloaded: list[str]
    rlimits: list[tuple[int, int]]
    seccomp_filter: bytes
    may_leave_processes: bool
    ruleset: int | None
    change_watcher: int | None
    """Becomes readable when a program changes the directory. Without it a series is a single run."""


class ForkServer:
    def __init__(self, setting: Setting, seccomp_filter: bytes, directory: str) -> None:
        host = setting.host
        self.last_terms: Terms | None = None
        self.is_ready = False
        self.processor: int | None = None
        self.connection, theirs = _socket.socketpair()
        python = setting.python.executables[PYTHON.run[0]]
        system = "confined" if host.confined else host.system
        user = "" if setting.user is None else str(setting.user)
        # A child inherits `sys.stdin` and its kin, so they must be made for a file and a pipe.
        stdin = input_file(b"", host.system == "linux")
        self.last_words, output = os.pipe()
        given = {0: stdin, 1: output, 2: output, CONNECTION: theirs.detach()}
        try:
            self.process_id = os.posix_spawn(
                python,
                [python, LAUNCHER, directory, system, seccomp_filter.hex(), user],
                # Symbols that are bound late would be bound again by every child.
                clean_environment(setting.python, directory) | {"LD_BIND_NOW": "1"},
                file_actions=[(os.POSIX_SPAWN_DUP2, ours, number) for number, ours in given.items()],
            )
        except OSError:
            os.close(self.last_words)
            raise
        finally:
            for descriptor in set(given.values()):
                os.close(descriptor)

    def wait_until_ready(self) -> None:
        if not self.is_ready and self.connection.recv(len(READY), _socket.MSG_WAITALL) != READY:
            raise OSError(f"the fork server did not start: {self.close()}")
        self.is_ready = True

    def keep_to(self, processor: int | None) -> None:
        """Quick children run faster on the processor whose cache holds the server. `None` allows all."""
        if processor != self.processor:
            self.processor = processor
            place(self.process_id, processor)

    def order(self, terms: Terms, request: int, runs: list[list[int]]) -> None:
        descriptors = [request, *(descriptor for run in runs for descriptor in run)]
        news: Any = None
        if terms != self.last_terms:
            *plain, ruleset, watcher = self.last_terms = terms
            news = (*plain, ruleset is not None)
            descriptors += [descriptor for descriptor in (ruleset, watcher) if descriptor is not None]
        rights = (_socket.SOL_SOCKET, _socket.SCM_RIGHTS, struct.pack(f"{len(descriptors)}i", *descriptors))
        self.connection.sendmsg([marshal.dumps((len(runs), len(runs[0]), news), MARSHAL_VERSION)], [rights])

    def read_progress(self) -> tuple[int, int]:
        """The id of a slow process, or 0 at the series' end; and how many runs have ended."""
        process, ended = PROGRESS.unpack(self.receive(PROGRESS.size))
        if process and self.processor is not None:
            place(process, None)
        return process, ended

    def read_endings(self, count: int) -> list[tuple[int, float, int]]:
        """Each run's exit status, CPU time and peak memory."""
        endings = ENDING.iter_unpack(self.receive(count * ENDING.size))
        return [(os.waitstatus_to_exitcode(status), cpu, peak * MAXRSS_UNIT) for status, cpu, peak in endings]

    def receive(self, size: int) -> bytes:
        data = self.connection.recv(size, _socket.MSG_WAITALL)
        if len(data) != size:
            raise OSError("the fork server ended during the run")
        return data

    def close(self) -> str:
        """Returns the server's last words."""
        if self.connection.fileno() < 0:
            return ""
        self.connection.close()
        kill(self.process_id)
        with contextlib.suppress(ChildProcessError):  # Whoever started us may have SIGCHLD ignored.
            os.waitpid(self.process_id, 0)
        os.set_blocking(self.last_words, False)
        with open(self.last_words, "rb", buffering=0) as pipe:
            return (pipe.read() or b"").decode(errors="replace").strip().rpartition("\n")[2]


def place(process: int, processor: int | None) -> None:
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            allowed = os.sched_getaffinity(0) if processor is None else {processor}
            for thread in os.listdir(f"/proc/{process}/task"):
                os.sched_setaffinity(int(thread), allowed)
