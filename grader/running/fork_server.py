"""The grader's end of a fork server."""

from __future__ import annotations

import _socket  # `socket` takes as long to import as four cases take to run.
import marshal
import os
import struct
import subprocess
from typing import NamedTuple

from grader.model.language import PYTHON
from grader.running.host import Host
from grader.running.launch import clean_environment
from grader.running.server.protocol import AS_BEFORE, ENDING, MARSHAL_VERSION, READY
from grader.running.toolchain import Toolchain
from grader.running.workspace import input_file

LAUNCHER = os.path.join(os.path.dirname(os.path.abspath(__file__)), "server", "launch.py")


class Terms(NamedTuple):
    """All that the server learns of a run."""

    preloaded: list[str]
    rlimits: list[tuple[int, int]]
    seccomp_filter: bytes
    ruleset: int | None


class ForkServer:
    def __init__(self, python: Toolchain, host: Host, directory: str, user: int | None) -> None:
        self.last_terms: Terms | None = None
        self.is_ready = False
        self.connection, theirs = _socket.socketpair()
        arguments = [
            str(theirs.fileno()),
            "confined" if host.confined else host.system,
            shared_filter(host).hex(),
        ]
        # A child inherits `sys.stdin` and its kin, so they must be made for a file and two pipes.
        stdin = input_file(b"", host.system == "linux")
        with open(theirs.detach(), "rb", buffering=0) as their_end, open(stdin, "rb", buffering=0):
            self.process = subprocess.Popen(
                [python.executables[PYTHON.run[0]], LAUNCHER, *arguments],
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=directory,
                # Symbols that are bound late would be bound again by every child.
                env=clean_environment(python, directory) | {"LD_BIND_NOW": "1"},
                pass_fds=[their_end.fileno()],
                start_new_session=True,
                user=user,
                group=user,
                extra_groups=None if user is None else [],
            )

    def wait_until_ready(self) -> None:
        if not self.is_ready and self.connection.recv(len(READY), _socket.MSG_WAITALL) != READY:
            raise OSError(f"the fork server did not start: {self.close()}")
        self.is_ready = True

    def fork(self, terms: Terms, descriptors: list[int]) -> None:
        order = AS_BEFORE
        if terms != self.last_terms:
            order = marshal.dumps((terms.preloaded, terms.rlimits, terms.seccomp_filter), MARSHAL_VERSION)
            descriptors = descriptors if terms.ruleset is None else [*descriptors, terms.ruleset]
            self.last_terms = terms
        rights = (_socket.SOL_SOCKET, _socket.SCM_RIGHTS, struct.pack(f"{len(descriptors)}i", *descriptors))
        self.connection.sendmsg([order], [rights])

    def read_ending(self) -> tuple[int, float, int]:
        ending = self.connection.recv(ENDING.size, _socket.MSG_WAITALL)
        if len(ending) != ENDING.size:
            raise OSError("the fork server ended during the run")
        status, cpu_time, peak_memory = ENDING.unpack(ending)
        return os.waitstatus_to_exitcode(status), cpu_time, peak_memory

    def close(self) -> str:
        """Returns the server's last words."""
        self.connection.close()
        if self.process.returncode is not None:
            return ""
        self.process.kill()
        _, stderr = self.process.communicate()
        return stderr.decode(errors="replace").strip().rpartition("\n")[2]


def shared_filter(host: Host) -> bytes:
    if not host.seccomp_machine:
        return b""
    from grader.running.linux import seccomp

    return seccomp.shared_filter(host.seccomp_machine, host.landlock_abi)
