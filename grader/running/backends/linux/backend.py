"""Linux: every protection that its kernel offers, found by asking it."""

import errno
import os
import sys
from functools import cached_property

from grader.base import MIB
from grader.model import PYTHON, Language
from grader.running.backend import Backend, Runner, RunnerConfig, usable_processors
from grader.running.backends.linux.confinement import KernelFeatures, Policy
from grader.running.backends.linux.landlock import SCOPE_ABI, TRUNCATE_ABI, supported_abi
from grader.running.backends.linux.routing import Router
from grader.running.backends.linux.syscalls import AUDIT_ARCHITECTURES
from grader.running.backends.posix.server.kernel import PR_SET_SECCOMP, SECCOMP_MODE_FILTER, Kernel
from grader.running.backends.posix.server.protocol import MAX_SERIES
from grader.running.backends.posix.ulimits import hard_limits
from grader.running.protections import METADATA, NETWORK, PROCESSES, READING, SIGNALS, TRACING, WRITING
from grader.running.workspace import Workspace

SHARED_MEMORY = "/dev/shm"
ROOM_WANTED = 1024 * MIB


class LinuxBackend(Backend):
    jobs_at_once = MAX_SERIES

    def __init__(self, config: RunnerConfig, offered: KernelFeatures | None = None) -> None:
        super().__init__(config)
        self.offered = offered or (_probe() if config.confined else KernelFeatures())
        self.advice = (
            "Full protection needs Landlock (Linux 5.13 or later) and seccomp, on x86-64 or ARM64."
            if config.confined
            else "--unconfined switches the protections off."
        )

    @cached_property
    def policy(self) -> Policy:
        return Policy(self.config, self.offered)

    @property
    def protections(self) -> set[str]:
        abi, machine = self.offered
        held = {METADATA, NETWORK, SIGNALS, PROCESSES} if machine else set()
        if abi:
            held |= {READING, TRACING}
            held |= {WRITING} if machine or abi >= TRUNCATE_ABI else set()
            held |= {SIGNALS} if abi >= SCOPE_ABI else set()
        return held

    @property
    def fingerprint(self) -> str:
        return repr((self.offered, self.config.confined, self.config.warm, hard_limits()))

    def open_runner(self, workspace: Workspace, slot: int, slots: int) -> Runner:
        processors = usable_processors()
        return Router(self.policy, workspace, processors[slot] if len(processors) == slots else None)

    def scratch_folder(self) -> str:
        if "TMPDIR" not in os.environ and os.access(SHARED_MEMORY, os.W_OK):
            volume = os.statvfs(SHARED_MEMORY)
            if volume.f_bavail * volume.f_frsize >= ROOM_WANTED and not volume.f_flag & os.ST_NOEXEC:
                return SHARED_MEMORY
        return super().scratch_folder()

    def needs_trial(self, language: Language) -> bool:
        """A warm child itself says that it has started, which is all that a trial would show."""
        return not (language.id == PYTHON.id and self.config.warm)


def _probe() -> KernelFeatures:
    kernel, machine = Kernel(), os.uname().machine
    if machine not in AUDIT_ARCHITECTURES or sys.maxsize < 2**32:
        return KernelFeatures()
    try:
        kernel.prctl("seccomp", PR_SET_SECCOMP, SECCOMP_MODE_FILTER)
    except OSError as error:
        # A kernel that can filter gets as far as reading our null pointer.
        machine = machine if error.errno == errno.EFAULT else ""
    return KernelFeatures(supported_abi(kernel), machine)
