"""The server's loop: fork, wait, clear up, report."""

from __future__ import annotations

import _socket
import gc
import os
import resource
import sys

from .child import Child
from .family import end_leftovers, kill
from .protocol import ENDING, FORK, PRELOADABLE, READY

SECONDS_BETWEEN_LIFE_CHECKS = 0.2
MAX_OPEN_FILES = 512
# Linux pipes a core dump to the crash reporter whatever the limit, unless it is exactly 1.
NO_CORE_DUMP = 1


def serve(descriptor: str, system: str, seccomp_filter: str) -> None:
    """`system` is `posix`, `linux` or `confined`; `seccomp_filter` is hexadecimal, and may be empty."""
    kernel = None
    if system != "posix":
        from .kernel import Kernel

        kernel = Kernel()
        kernel.adopt_orphans()
        if system == "confined":
            kernel.drop_privileges()
        if seccomp_filter:
            kernel.install_filter(bytes.fromhex(seccomp_filter))
    for kind, wanted in ((resource.RLIMIT_CORE, NO_CORE_DUMP), (resource.RLIMIT_NOFILE, MAX_OPEN_FILES)):
        hard = resource.getrlimit(kind)[1]
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(kind, (limit, limit))
    connection = _socket.socket(fileno=int(descriptor))
    Server(connection, Child(connection, kernel)).run()


class Server:
    def __init__(self, connection: _socket.socket, child: Child) -> None:
        self.connection = connection
        self.child = child
        self.grader = os.getppid()
        self.directory = os.getcwd()
        self.running = 0

    def run(self) -> None:
        signals = sys.modules["_signal"]
        signals.signal(signals.SIGALRM, self.check_on_grader)
        signals.setitimer(signals.ITIMER_REAL, SECONDS_BETWEEN_LIFE_CHECKS, SECONDS_BETWEEN_LIFE_CHECKS)
        # Frozen objects are skipped by a child's collections, which would copy every page they touch.
        gc.freeze()
        try:
            self.connection.send(READY)
            while order := self.connection.recv(1):
                if order[0] != FORK:
                    __import__(PRELOADABLE[order[0] - 1])
                    gc.freeze()
                    continue
                self.running = os.fork()
                if not self.running:
                    self.child.run()
                _, status, usage = os.wait4(self.running, 0)
                cpu_time = usage.ru_utime + usage.ru_stime + end_leftovers(self.running)
                self.running = 0
                self.connection.send(ENDING.pack(status, cpu_time, usage.ru_maxrss))
        except ConnectionError:
            pass
        self.shut_down()

    def check_on_grader(self, *_: object) -> None:
        if os.getppid() != self.grader:
            self.shut_down()

    def shut_down(self) -> None:
        """The grader is gone, perhaps killed: leave neither a process nor a file."""
        if self.running:
            kill(self.running)
            end_leftovers(self.running)
        import shutil

        shutil.rmtree(self.directory, ignore_errors=True)
        os._exit(0)
