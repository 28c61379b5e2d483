"""The Linux calls that give up rights, which Python does not wrap."""

from __future__ import annotations

import ctypes
import os
import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Step = tuple[str, Callable[..., object], tuple[Any, ...]]
    """Its purpose, a function and its arguments. It fails by raising, or by returning -1."""

PR_SET_PDEATHSIG = 1
PR_SET_SECCOMP = 22
PR_SET_CHILD_SUBREAPER = 36
PR_SET_NO_NEW_PRIVS = 38
SECCOMP_MODE_FILTER = 2
CAPABILITY_VERSION_3 = 0x20080522
MFD_CLOEXEC = 1
_SIGKILL = 9
# The same on every architecture that we confine.
LANDLOCK_CREATE_RULESET, LANDLOCK_ADD_RULE, LANDLOCK_RESTRICT_SELF = 444, 445, 446
PIDFD_OPEN = 434
RULE_PATH_BENEATH, READ_FILE = 1, 1 << 2


class FilterProgram(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


class Kernel:
    def __init__(self) -> None:
        self.libc = ctypes.CDLL(None, use_errno=True)

    def syscall(self, purpose: str, number: int, a: object, b: object, c: object = 0) -> int:
        return checked(purpose, self.libc.syscall(*registers(number, a, b, c)))

    def prctl(self, purpose: str, option: int, value: int) -> None:
        checked(purpose, self.libc.prctl(*registers(option, value)))

    def memory_file(self) -> int:
        return checked("making a file in memory", self.libc.memfd_create(b"input", MFD_CLOEXEC))

    def process_handle(self, process: int) -> int:
        return self.syscall("watching the program", PIDFD_OPEN, process, 0)

    def adopt_orphans(self) -> None:
        self.prctl("adopting orphans", PR_SET_CHILD_SUBREAPER, 1)

    def drop_privileges(self) -> None:
        """Root keeps its files but loses its powers, and no program started later regains them."""
        self.prctl("giving up privileges", PR_SET_NO_NEW_PRIVS, 1)
        header = ctypes.create_string_buffer(struct.pack("=Ii", CAPABILITY_VERSION_3, 0))
        checked("giving up capabilities", self.libc.capset(header, bytes(24)))

    def dying_with_parent(self) -> Step:
        return "tying the program to its server", self.libc.prctl, registers(PR_SET_PDEATHSIG, _SIGKILL)

    def installing_filter(self, instructions: bytes) -> Step:
        program = ctypes.byref(FilterProgram(len(instructions) // 8, instructions))
        return "seccomp", self.libc.prctl, registers(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, program)

    def open_own_map(self, ruleset: int) -> None:
        """Python 3.14 learns the size of its stack from there, or else assumes half of it."""
        rule = struct.pack("=Qi", READ_FILE, os.open("/proc/self/maps", os.O_PATH))
        self.syscall("Landlock", LANDLOCK_ADD_RULE, ruleset, RULE_PATH_BENEATH, rule)

    def entering_ruleset(self, ruleset: int) -> Step:
        return "Landlock", self.libc.syscall, registers(LANDLOCK_RESTRICT_SELF, ruleset)


def registers(*values: object) -> tuple[object, ...]:
    """Five arguments of full width, as the kernel wants unused ones to be zero. Converted ahead of a fork."""
    padded = (*values, 0, 0, 0)[:5]
    return tuple(ctypes.c_void_p.from_param(value) if isinstance(value, int) else value for value in padded)


def checked(purpose: str, result: int) -> int:
    if result < 0:
        raise last_error(purpose)
    return result


def last_error(purpose: str) -> OSError:
    number = ctypes.get_errno()
    return OSError(number, f"{purpose}: {os.strerror(number)}")
