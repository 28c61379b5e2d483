"""macOS, and any other POSIX system but Linux: limits, a new interpreter for each run, no confinement."""

import subprocess
import sys

from grader.running.backend import Backend, Runner
from grader.running.backends.posix.fork_server import PosixSystem
from grader.running.backends.posix.runner import PosixRunner
from grader.running.backends.posix.ulimits import hard_limits
from grader.running.supervision import Usage
from grader.running.workspace import Workspace, temporary_file

SECONDS_BETWEEN_PS_CALLS = 0.2
STACK_OPTION = "-stack_size" if sys.platform == "darwin" else ""


class MacBackend(Backend):
    protections = ()

    @property
    def fingerprint(self) -> str:
        return repr((super().fingerprint, hard_limits()))

    def open_runner(self, workspace: Workspace, slot: int, slots: int) -> Runner:
        system = PosixSystem(
            "posix", b"", temporary_file, usage_from_ps, SECONDS_BETWEEN_PS_CALLS, STACK_OPTION
        )
        return PosixRunner(self.config, system, workspace)


def usage_from_ps(server: int, group: int) -> Usage:
    """Without /proc. CPU time is left to the kernel's own limit."""
    try:
        listing = subprocess.run(["ps", "-A", "-o", "pgid=", "-o", "rss="], capture_output=True, check=False)
    except OSError:
        return Usage()
    rows = [line.split() for line in listing.stdout.splitlines()]
    return Usage(memory=1024 * sum(int(row[1]) for row in rows if len(row) == 2 and int(row[0]) == group))
