"""Which protections this computer can give, found by asking its kernel."""

from __future__ import annotations

import errno
import os
import sys
from typing import NamedTuple

READING = "reading your files and the answers"
WRITING = "changing your files"
METADATA = "changing files' permissions and dates"
NETWORK = "using the network"
SIGNALS = "stopping other programs"
TRACING = "reading other programs' memory"
PROCESSES = "starting processes without end"
PROTECTIONS = (READING, WRITING, METADATA, NETWORK, SIGNALS, TRACING, PROCESSES)
"""What a confined program is kept from. Limits on time, memory, output and disk hold everywhere."""


class Host(NamedTuple):
    system: str
    """`linux`, `windows`, or `posix` for any other."""
    confined: bool = False
    landlock_abi: int = 0
    seccomp_machine: str = ""
    """The architecture to filter system calls for; empty where we cannot."""

    @property
    def missing_protections(self) -> tuple[str, ...]:
        held = {PROCESSES} if self.system == "windows" else set()
        if self.landlock_abi:
            from grader.running.linux.landlock import SCOPE_ABI, TRUNCATE_ABI

            held |= {READING, TRACING}
            held |= {WRITING} if self.seccomp_machine or self.landlock_abi >= TRUNCATE_ABI else set()
            held |= {SIGNALS} if self.landlock_abi >= SCOPE_ABI else set()
        if self.seccomp_machine:
            held |= {METADATA, NETWORK, SIGNALS, PROCESSES}
        return tuple(protection for protection in PROTECTIONS if protection not in held)


def probe_host(confined: bool = True) -> Host:
    if sys.platform != "linux":
        return Host("windows" if sys.platform == "win32" else "posix")
    if not confined:
        return Host("linux")
    from grader.running.linux.landlock import supported_abi
    from grader.running.linux.syscalls import AUDIT_ARCHITECTURES
    from grader.running.server.kernel import PR_SET_SECCOMP, SECCOMP_MODE_FILTER, Kernel

    kernel, machine = Kernel(), os.uname().machine
    if machine not in AUDIT_ARCHITECTURES or sys.maxsize < 2**32:
        return Host("linux", confined=True)
    try:
        kernel.prctl("seccomp", PR_SET_SECCOMP, SECCOMP_MODE_FILTER)
    except OSError as error:
        # A kernel that can filter gets as far as reading our null pointer.
        machine = machine if error.errno == errno.EFAULT else ""
    return Host("linux", True, supported_abi(kernel), machine)
