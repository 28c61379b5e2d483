"""The server's loop: fork, wait, clear up, report."""

from __future__ import annotations

import _socket
import gc
import marshal
import os
import resource
import sys

from .child import become_program
from .family import end_leftovers, kill
from .protocol import AS_BEFORE, ENDING, MAX_ORDER, READY
from .rules import steps_to_confine, take_steps
from .warm_python import WarmPython

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .kernel import Kernel
    from .rules import Step

DESCRIPTOR_SPACE = _socket.CMSG_SPACE(5 * 4)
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
            take_steps([kernel.installing_filter(bytes.fromhex(seccomp_filter))])
    for kind, wanted in ((resource.RLIMIT_CORE, NO_CORE_DUMP), (resource.RLIMIT_NOFILE, MAX_OPEN_FILES)):
        hard = resource.getrlimit(kind)[1]
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(kind, (limit, limit))
    del os.environ["LD_BIND_NOW"]
    Server(_socket.socket(fileno=int(descriptor)), kernel).run()


class Server:
    def __init__(self, connection: _socket.socket, kernel: Kernel | None) -> None:
        self.connection = connection
        self.kernel = kernel
        self.python = WarmPython()
        self.grader = os.getppid()
        self.directory = os.getcwd()
        self.steps: list[Step] = []
        self.ruleset: int | None = None
        self.running = 0

    def run(self) -> None:
        signals = sys.modules["_signal"]
        signals.signal(signals.SIGALRM, self.check_on_grader)
        signals.setitimer(signals.ITIMER_REAL, SECONDS_BETWEEN_LIFE_CHECKS, SECONDS_BETWEEN_LIFE_CHECKS)
        connection = self.connection.fileno()
        try:
            os.write(connection, READY)
            while descriptors := self.take_order():
                self.running = os.fork()
                if not self.running:
                    try:
                        become_program(self.python, self.steps, connection, descriptors)
                    finally:
                        # Whatever happened, a child must never go on as a server.
                        os._exit(1)
                _, status, usage = os.wait4(self.running, 0)
                cpu_time = usage.ru_utime + usage.ru_stime + end_leftovers(self.running)
                self.running = 0
                for descriptor in descriptors:
                    os.close(descriptor)
                os.write(connection, ENDING.pack(status, cpu_time, usage.ru_maxrss))
        except ConnectionError:
            pass
        self.shut_down()

    def take_order(self) -> list[int]:
        """The next child's descriptors; none when the grader has hung up."""
        order, ancillary, _, _ = self.connection.recvmsg(MAX_ORDER, DESCRIPTOR_SPACE)
        if not order:
            return []
        descriptors = memoryview(ancillary[0][2]).cast("i").tolist()
        if order != AS_BEFORE:
            modules, rlimits, seccomp_filter = marshal.loads(order)
            for module in modules:
                __import__(module)
            if self.ruleset is not None:
                os.close(self.ruleset)
            self.ruleset = descriptors[4] if descriptors[4:] else None
            self.steps = steps_to_confine(self.kernel, rlimits, seccomp_filter, self.ruleset)
            # Frozen objects are skipped by a child's collections, which would copy every page they touch.
            gc.freeze()
        return descriptors[:4]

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
