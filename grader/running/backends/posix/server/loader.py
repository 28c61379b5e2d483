"""A child that loads a program once, and then forks itself for each call.

It has run the program's code, so the grader trusts it no more than the program. Over their socket it sends
the listener of its seccomp filter, then an `ENDING` with its own peak memory once it is loaded. For each file
that it is sent, which holds a call, it forks and answers with the fork's `ENDING`.
"""

from __future__ import annotations

import _socket
import ctypes
import marshal
import resource
import sys
from fcntl import F_SETFL, fcntl
from os import SEEK_END, SEEK_SET, _exit, close, dup2, lseek, pread, wait4

from .kernel import FilterProgram, Kernel, registers
from .protocol import ENDING, LISTENER, pack_ending

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ....harness.warm_python import WarmPython
    from .kernel import Step

SET_MODE_FILTER, NEW_LISTENER = 1, 1 << 3
GENERATORS = ("random", "numpy.random")
_signal = sys.modules["_signal"]


class Loader:
    def __init__(self, kernel: Kernel, python: WarmPython) -> None:
        self.kernel = kernel
        self.python, self.reporter = python, python.reporter
        # `os.fork` would run hooks that a program run alone never meets, such as one that undoes its seed.
        self.fork = ctypes.PyDLL(None).fork
        self.dying_with_parent = kernel.dying_with_parent()

    def steps(self, control: int, seccomp_call: int, instructions: bytes) -> list[Step]:
        return [("sharing the loading", self.begin, (control, seccomp_call, instructions))]

    def begin(self, control: int, seccomp_call: int, instructions: bytes) -> None:
        self.socket = _socket.socket(fileno=dup2(control, self.reporter.descriptor + 1, inheritable=False))
        self.reporter.next_case = self.serve
        if instructions:
            program = ctypes.byref(FilterProgram(len(instructions) // 8, instructions))
            arguments = registers(seccomp_call, SET_MODE_FILTER, NEW_LISTENER, program)
            if (listener := self.kernel.libc.syscall(*arguments)) < 0:
                raise OSError("this kernel does not let the grader answer for system calls")
            rights = (_socket.SOL_SOCKET, _socket.SCM_RIGHTS, listener.to_bytes(4, sys.byteorder))
            self.socket.sendmsg([LISTENER], [rights])
            close(listener)

    def serve(self, prepare: Callable[..., object]) -> object:
        """Returns only in a fork. After any trouble the loader ends, and the grader runs each case alone."""
        try:
            mask = _signal.pthread_sigmask(_signal.SIG_BLOCK, _signal.valid_signals())
            # A fork inherits no timer.
            if any(_signal.getitimer(timer)[0] for timer in range(3)):
                _exit(0)
            self.socket.send(ENDING.pack(0, 0, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss))
            while True:
                prepared = prepare(*self.await_case())
                if (child := self.fork()) == 0:
                    break
                self.socket.send(pack_ending(*wait4(child, 0)[1:]) if child > 0 else _exit(0))
            _, tie, arguments = self.dying_with_parent
            tie(*arguments)
            self.socket.close()
            _signal.pthread_sigmask(_signal.SIG_SETMASK, mask)
            return prepared
        except BaseException:
            _exit(1)

    def await_case(self) -> tuple[str, ...]:
        """Gives its request. This comes before the fork, which would copy each page that it touched."""
        file = int.from_bytes(self.socket.recvmsg(1, _socket.CMSG_SPACE(4))[1][0][2], sys.byteorder)
        order = marshal.loads(pread(file, lseek(file, 0, SEEK_END), 0))
        request, open_files, keeps_chance, self.python.needs_finalizers = order
        close(file)
        # These are shared with the forks before this one.
        for descriptor, (position, flags) in open_files.items():
            fcntl(descriptor, F_SETFL, flags)
            if position is not None:
                lseek(descriptor, position, SEEK_SET)
        for name in () if keeps_chance else GENERATORS:
            if seed := getattr(sys.modules.get(name), "seed", None):
                seed()
        return tuple(request)
