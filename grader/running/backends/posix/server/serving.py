"""The server's loop: fork, wait, clear up, report."""

from __future__ import annotations

import _socket
import gc
import marshal
import os
import resource
import select
import sys

from ....harness.loading import load_harness
from ....harness.warm_python import WarmPython
from .child import become_program
from .family import end_leftovers, ends_quickly, kill, no_handle, wait_for
from .preloading import Preloads
from .protocol import (
    CONNECTION,
    MAX_OPEN_FILES,
    MAX_ORDER,
    MAX_SERIES,
    PROGRESS,
    READY,
    USUAL_STACK,
    pack_ending,
)
from .rules import steps_to_confine, take_steps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .kernel import Kernel, Step

DESCRIPTOR_SPACE = _socket.CMSG_SPACE(4 * (3 + 5 * MAX_SERIES))
SECONDS_WATCHED = 60
# Linux pipes a core dump to the crash reporter whatever the limit, unless it is exactly 1.
NO_CORE_DUMP = 1


def serve(directory: str, system: str, seccomp_filter: str, user: str, modules: str | None = None) -> None:
    """`system` is `posix`, `linux` or `confined`. The filter (hexadecimal) and the user's id may be empty."""
    if system != "posix":
        restart_with_usual_stack()
    leave_the_graders_world(directory)
    kernel = None
    if system != "posix":
        from .kernel import Kernel

        kernel = Kernel()
    if user:
        os.setgroups([])
        os.setgid(int(user))
        os.setuid(int(user))
    if kernel:
        kernel.adopt_orphans()
        if system == "confined":
            kernel.drop_privileges()
        if seccomp_filter:
            take_steps([kernel.installing_filter(bytes.fromhex(seccomp_filter))])
    for kind, wanted in ((resource.RLIMIT_CORE, NO_CORE_DUMP), (resource.RLIMIT_NOFILE, MAX_OPEN_FILES)):
        hard = resource.getrlimit(kind)[1]
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(kind, (limit, limit))
    Server(_socket.socket(fileno=CONNECTION), kernel, modules).run()


def restart_with_usual_stack() -> None:
    """The kernel, the C library and Python each read the limit once, as a process starts."""
    soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
    wanted = USUAL_STACK if hard == resource.RLIM_INFINITY else min(USUAL_STACK, hard)
    if soft != wanted:
        resource.setrlimit(resource.RLIMIT_STACK, (wanted, hard))
        os.execv(sys.executable, sys.orig_argv)


def leave_the_graders_world(directory: str) -> None:
    """Its terminal, its folder, and whatever its own parent left open or ignored."""
    os.setsid()
    os.chdir(directory)
    os.closerange(CONNECTION + 1, max(map(int, os.listdir("/dev/fd"))) + 1)
    signals = sys.modules["_signal"]
    signals.signal(signals.SIGCHLD, signals.SIG_DFL)
    del os.environ["LD_BIND_NOW"]


class Server:
    def __init__(self, connection: _socket.socket, kernel: Kernel | None, modules: str | None) -> None:
        self.socket = connection
        self.connection = connection.fileno()
        self.kernel = kernel
        # Conda builds Python without it.
        self.open_handle = getattr(os, "pidfd_open", kernel.process_handle if kernel else no_handle)
        if kernel and modules is not None:
            from .loader import Loader
            from .packages import PythonWithPackages

            self.python: WarmPython = PythonWithPackages(modules.split())
            self.loader = Loader(kernel, self.python)
        else:
            self.python = WarmPython()
        self.preloads = Preloads()
        self.steps: list[Step] = []
        self.rule_descriptors: list[int] = []
        self.changes = select.poll()
        self.may_leave_processes = True
        self.running = 0

    def run(self) -> None:
        try:
            os.write(self.connection, READY)
            while True:
                order, ancillary, flags, _ = self.socket.recvmsg(MAX_ORDER, DESCRIPTOR_SPACE)
                if not order:
                    break
                if flags & _socket.MSG_CTRUNC:
                    raise OSError("too many open files; raise `ulimit -n`")
                descriptors = memoryview(ancillary[0][2]).cast("i").tolist()
                count, width, rules = marshal.loads(order)
                if rules:
                    self.accept(descriptors[1 + count * width :], *rules)
                    del descriptors[1 + count * width :]
                endings = self.collect(self.make_series(descriptors, width))
                for descriptor in descriptors:
                    os.close(descriptor)
                os.write(self.connection, PROGRESS.pack(0, len(endings)) + b"".join(endings))
        except ConnectionError:
            pass
        finally:
            self.clear_up()

    def accept(
        self,
        descriptors: list[int],
        rlimits: list[tuple[int, int]],
        modules: tuple[str, ...],
        kinds: tuple[str, ...],
        seccomp_filter: bytes,
        may_leave_processes: bool,
        opens_own_map: bool,
        loader: tuple[int, bytes] | None,
        has_ruleset: bool,
    ) -> None:
        self.preloads.show_only(modules)
        for kind in kinds:
            load_harness(kind)
        for descriptor in self.rule_descriptors:
            os.close(descriptor)
        self.rule_descriptors, self.changes = descriptors, select.poll()
        for watcher in descriptors[has_ruleset : -1 if loader else None]:
            self.changes.register(watcher, select.POLLIN)
        self.may_leave_processes = may_leave_processes
        self.steps = steps_to_confine(
            self.kernel, rlimits, seccomp_filter, descriptors[0] if has_ruleset else None, opens_own_map
        )
        if loader:
            self.steps += self.loader.steps(descriptors[-1], *loader)
        # Frozen objects are skipped by a child's collections, which would copy every page they touch.
        gc.freeze()
        self.python.renew_main()

    def make_series(self, descriptors: list[int], width: int) -> list[int]:
        """Returns the children, uncollected. Only the last may be running, or have left anything behind.

        After a fork, each page that the server touches is a page fault, so this loop does the least it can.
        """
        request = descriptors[0]
        private = self.python.reporter.descriptor = (
            max(self.connection, *descriptors, *self.rule_descriptors) + 1
        )
        runs = [descriptors[start : start + width] for start in range(1, len(descriptors), width)]
        plans = [
            (
                [("streams", os.dup2, pair) for pair in zip(run, (0, 1, 2, private), strict=False)]
                + self.steps,
                run[4] if run[4:] else None,
            )
            for run in runs
        ]
        children = []
        for steps, call_file in plans:
            self.running = os.fork()
            if not self.running:
                try:
                    become_program(self.python, steps, request, call_file, private)
                finally:
                    # Whatever happened, a child must never go on as a server.
                    os._exit(1)
            children.append(self.running)
            if (
                not ends_quickly(self.running, self.open_handle)
                or self.may_leave_processes
                or self.changes.poll(0)
            ):
                break
        return children

    def collect(self, children: list[int]) -> list[bytes]:
        endings = [pack_ending(*os.wait4(child, 0)[1:]) for child in children[:-1]]
        ending = wait_for(self.running, self.connection, 0, self.open_handle)
        if ending is None:
            os.write(self.connection, PROGRESS.pack(self.running, len(endings)))
        while ending is None:
            ending = wait_for(self.running, self.connection, SECONDS_WATCHED, self.open_handle)
        leftovers_time = end_leftovers(self.running) if self.may_leave_processes else 0
        self.running = 0
        return [*endings, pack_ending(*ending[1:], leftovers_time)]

    def clear_up(self) -> None:
        """The grader is gone, perhaps killed: leave neither a process nor a file."""
        if self.running:
            kill(self.running)
            end_leftovers(self.running)
        import shutil

        shutil.rmtree(self.python.directory, ignore_errors=True)
