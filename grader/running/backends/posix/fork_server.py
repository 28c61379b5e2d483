"""The grader's end of a fork server."""

import contextlib
import marshal
import os
import socket
import struct
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

from grader.model import PYTHON
from grader.running.backend import RunnerConfig
from grader.running.backends.posix.server.family import kill
from grader.running.backends.posix.server.protocol import CONNECTION, ENDING, MARSHAL_VERSION, PROGRESS, READY
from grader.running.languages.launch import clean_environment
from grader.running.supervision import Usage
from grader.running.workspace import input_file

MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024
LAUNCHER = os.path.join(os.path.dirname(os.path.abspath(__file__)), "server", "launch.py")


class PosixSystem(NamedTuple):
    """What differs between the systems that have a fork server."""

    mode: str
    """As `serve` takes it."""
    seccomp_filter: bytes
    """For the server and all its children."""
    new_file: Callable[[], int]
    measure: Callable[[int, int], Usage]
    """From the ids of the server and of the program."""
    seconds_between_looks: float
    stack_option: str = ""
    """The linker's, where that is how a program gets a large stack."""
    modules: tuple[str, ...] | None = None
    """What the server imports of packages. `None` for the plain one, which makes no loaders either."""


class ChildRules(NamedTuple):
    """All that the server learns of a run."""

    rlimits: list[tuple[int, int]]
    preloaded: tuple[str, ...] = ()
    harnesses: tuple[str, ...] = ()
    seccomp_filter: bytes = b""
    may_leave_processes: bool = True
    opens_own_map: bool = False
    """The child adds its /proc/self/maps to the ruleset, which is therefore good for one run."""
    loader: tuple[int, bytes] | None = None
    """Makes the child a loader: the number of the `seccomp` call, and its filter."""
    ruleset: int | None = None
    change_watcher: int | None = None
    """Becomes readable when a program changes the directory. Without it a series is a single run."""
    control: int | None = None
    """A loader's socket."""


class ForkServer:
    def __init__(self, config: RunnerConfig, system: PosixSystem, directory: str) -> None:
        self.system = system
        self.last_rules: ChildRules | None = None
        self.is_ready = False
        self.on_slow_run: Callable[[int], None] = lambda process: None
        self.connection, theirs = socket.socketpair()
        python = config.python.executables[PYTHON.run[0]]
        user = "" if config.user is None else str(config.user)
        modules = [] if system.modules is None else [" ".join(system.modules)]
        # A child inherits `sys.stdin` and its kin, so they must be made for a file and a pipe.
        stdin = input_file(b"", system.new_file)
        self.last_words, output = os.pipe()
        given = {0: stdin, 1: output, 2: output, CONNECTION: theirs.detach()}
        try:
            self.process_id = os.posix_spawn(
                python,
                [python, LAUNCHER, directory, system.mode, system.seccomp_filter.hex(), user, *modules],
                # Symbols that are bound late would be bound again by every child.
                with_system_path(clean_environment(config.python, directory)) | {"LD_BIND_NOW": "1"},
                file_actions=[(os.POSIX_SPAWN_DUP2, ours, number) for number, ours in given.items()],
            )
        except OSError:
            os.close(self.last_words)
            raise
        finally:
            for descriptor in set(given.values()):
                os.close(descriptor)

    def wait_until_ready(self) -> None:
        if not self.is_ready and self.connection.recv(len(READY), socket.MSG_WAITALL) != READY:
            raise self.failure("did not start")
        self.is_ready = True

    def order(self, rules: ChildRules, request: int, runs: list[list[int]]) -> None:
        descriptors = [request, *(descriptor for run in runs for descriptor in run)]
        news: Any = None
        if rules != self.last_rules or rules.opens_own_map or rules.loader:
            *plain, ruleset, watcher, control = self.last_rules = rules
            news = (*plain, ruleset is not None)
            descriptors += [each for each in (ruleset, watcher, control) if each is not None]
        rights = (socket.SOL_SOCKET, socket.SCM_RIGHTS, struct.pack(f"{len(descriptors)}i", *descriptors))
        self.connection.sendmsg([marshal.dumps((len(runs), len(runs[0]), news), MARSHAL_VERSION)], [rights])

    def read_progress(self) -> tuple[int, int]:
        """The id of a slow process, or 0 at the series' end; and how many runs have ended."""
        process, ended = PROGRESS.unpack(self.receive(PROGRESS.size))
        if process:
            self.on_slow_run(process)
        return process, ended

    def read_endings(self, count: int) -> list[tuple[int, float, int]]:
        """Each run's exit status, CPU time and peak memory."""
        endings = ENDING.iter_unpack(self.receive(count * ENDING.size))
        return [(os.waitstatus_to_exitcode(status), cpu, peak * MAXRSS_UNIT) for status, cpu, peak in endings]

    def receive(self, size: int) -> bytes:
        data = self.connection.recv(size, socket.MSG_WAITALL)
        if len(data) != size:
            raise self.failure("ended during the run")
        return data

    def failure(self, what: str) -> OSError:
        """Its cause holds the server's own traceback."""
        words = self.close()
        error = OSError(": ".join([f"the fork server {what}", *words.splitlines()[-1:]]))
        error.__cause__ = ChildProcessError(words)
        return error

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
            return (pipe.read() or b"").decode(errors="replace").strip()


def with_system_path(environment: dict[str, str]) -> dict[str, str]:
    return environment | {
        "PATH": ":".join(dict.fromkeys(filter(None, [*environment["PATH"].split(":"), "/usr/bin", "/bin"])))
    }
