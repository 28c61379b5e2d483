"""Where a program's stack is fixed as it is linked: 2 MiB on Windows and 8 on macOS, unless GCC is told."""

import os
import re

from grader.base import MIB
from grader.model import Job
from grader.running.languages.launch import Launch

# The default limit on memory. Only the part that is used counts.
STACK_SIZE = 256 * MIB
GCC = r"(?i)(?:.*-)?g(?:cc|\+\+)(?:-[\d.]+)?(?:\.exe)?"


def with_large_stack(launch: Launch, job: Job, linker_option: str) -> Launch:
    """It comes first, so that a size in the course's own command wins."""
    compiler, *arguments = launch.argv
    if not (linker_option and job.is_build and re.fullmatch(GCC, os.path.basename(compiler))):
        return launch
    return launch._replace(argv=[compiler, f"-Wl,{linker_option},{STACK_SIZE:#x}", *arguments])
