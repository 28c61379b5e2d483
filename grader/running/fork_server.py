"""The grader's end of a fork server."""

from __future__ import annotations

import array
import os
import socket
import subprocess
from collections.abc import Iterable

from grader.model.language import PYTHON
from grader.running.host import Host
from grader.running.launch import clean_environment
from grader.running.server.protocol import ENDING, FORK, PRELOADABLE, READY
from grader.running.toolchain import Toolchain
from grader.running.workspace import input_file

LAUNCHER = os.path.join(os.path.dirname(os.path.abspath(__file__)), "server", "launch.py")


class ForkServer:
    def __init__(self, python: Toolchain, host: Host, directory: str, user: int | None) -> None:
        self.preloaded: set[str] = set()
        self.connection, theirs = socket.socketpair()
        arguments = [
            str(theirs.fileno()),
            "confined" if host.confined else host.system,
            shared_filter(host).hex(),
        ]
        # A child inherits `sys.stdin` and its kin, so they must be made for a file and two pipes.
        with theirs, input_file(b"", host.system == "linux") as stdin:
            self.process = subprocess.Popen(
                [python.executables[PYTHON.run[0]], LAUNCHER, *arguments],
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=directory,
                env=clean_environment(python, directory),
                pass_fds=[theirs.fileno()],
                start_new_session=True,
                user=user,
                group=user,
                extra_groups=None if user is None else [],
            )
        if self.connection.recv(len(READY), socket.MSG_WAITALL) != READY:
            raise OSError(f"the fork server did not start: {self.close()}")

    def preload(self, modules: Iterable[str]) -> None:
        for module in modules:
            if module not in self.preloaded:
                self.preloaded.add(module)
                self.connection.send(bytes([1 + PRELOADABLE.index(module)]))

    def fork(self, descriptors: list[int]) -> None:
        self.connection.send(bytes([FORK]))
        self.connection.sendmsg(
            [b"."], [(socket.SOL_SOCKET, socket.SCM_RIGHTS, array.array("i", descriptors))]
        )

    def read_ending(self) -> tuple[int, float, int]:
        ending = self.connection.recv(ENDING.size, socket.MSG_WAITALL)
        if len(ending) != ENDING.size:
            raise OSError("the fork server ended during the run")
        status, cpu_time, peak_memory = ENDING.unpack(ending)
        return os.waitstatus_to_exitcode(status), cpu_time, peak_memory

    def close(self) -> str:
        """Returns the server's last words."""
        self.connection.close()
        self.process.kill()
        _, stderr = self.process.communicate()
        return stderr.decode(errors="replace").strip().rpartition("\n")[2]


def shared_filter(host: Host) -> bytes:
    if not host.seccomp_machine:
        return b""
    from grader.running.linux import seccomp

    return seccomp.shared_filter(host.seccomp_machine, host.landlock_abi)
