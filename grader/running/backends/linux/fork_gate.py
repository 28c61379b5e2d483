"""Answers for the system calls that a loader's seccomp filter passes to the grader; see seccomp_unotify(2).

A loader must fork once for each case, yet the program in it may start no process. So the grader decides.
"""

import contextlib
import errno
import fcntl
import struct

from grader.running.backends.linux.syscalls import GUARDED, HARMLESS, syscall_numbers
from grader.running.backends.posix.server.family import descendants

# The request's id, the caller, flags; the call's number, its architecture and address, and six arguments.
REQUEST = struct.Struct("=QIIiIQ6Q")
ANSWER = struct.Struct("=QqiI")
RECEIVE, SEND = 0xC0502100, 0xC0182101
CONTINUE = 1


class ForkGate:
    def __init__(self, listener: int, machine: str, server: int) -> None:
        self.listener = listener
        self.server = server
        numbers = syscall_numbers(HARMLESS + GUARDED, machine)
        self.signals = {numbers[name] for name in ("kill", "tkill", "tgkill")}
        self.may_fork = 0
        """The process that may, once."""

    def answer(self) -> None:
        # The caller may be killed at any moment.
        with contextlib.suppress(FileNotFoundError):
            request = bytearray(REQUEST.size)
            fcntl.ioctl(self.listener, RECEIVE, request)
            request_id, caller, _, number, _, _, target, *_ = REQUEST.unpack(request)
            if number in self.signals:
                family = descendants(self.server)
                own = {each % 2**32 for each in (0, *family, *(-first for first in family[:1]))}
                error = 0 if target % 2**32 in own else errno.EPERM
            elif caller == self.may_fork:
                error = self.may_fork = 0
            else:
                error = errno.EAGAIN
            fcntl.ioctl(self.listener, SEND, ANSWER.pack(request_id, 0, -error, 0 if error else CONTINUE))
