"""The limits that the grader inherited from its shell, which must not decide a grade.

Soft ones are lifted. A hard one cannot be, so a run that it may have ended is our failure.
"""

import contextlib
import re
import resource
from collections.abc import Iterable, Mapping

from grader.model import PYTHON, Job, Run, Stop

UNLIMITED = resource.RLIM_INFINITY
# The grader's own: `MAX_RUNS_IN_HAND` counts on them.
OPEN_FILES = 1024
# The kernel counts every thread of the user's, not only a program's.
USERS_THREADS = 4096
FLAGS = {
    resource.RLIMIT_AS: "-v",
    resource.RLIMIT_CPU: "-t",
    resource.RLIMIT_DATA: "-d",
    resource.RLIMIT_FSIZE: "-f",
    resource.RLIMIT_NOFILE: "-n",
    resource.RLIMIT_NPROC: "-u",
    resource.RLIMIT_STACK: "-s",
}
# How the C library, the runtimes and the compilers say that they were refused something.
REFUSAL = (
    rb"(?i)MemoryError|out of memory|memory exhausted|(?:cannot|unable to) allocate|failed to map|bad_alloc"
    rb"|stack overflow|segmentation fault|too many open files|file too large|limit exceeded|EMFILE|EFBIG"
    rb"|temporarily unavailable|start new thread|native thread|terminated (?:program|with signal)"
)


def lift_soft_limits() -> None:
    """For the grader, and so for all that it starts. The fork server sets the stack's by itself."""
    for kind in FLAGS.keys() - {resource.RLIMIT_STACK}:
        soft, hard = resource.getrlimit(kind)
        lifted = allowed(kind, OPEN_FILES if kind == resource.RLIMIT_NOFILE else UNLIMITED)
        if is_below(soft, lifted):
            with contextlib.suppress(ValueError):  # macOS refuses some that it does not enforce.
                resource.setrlimit(kind, (lifted, hard))


def is_below(limit: int, other: int) -> bool:
    return limit != UNLIMITED and (other == UNLIMITED or limit < other)


def allowed(kind: int, wanted: int) -> int:
    hard = resource.getrlimit(kind)[1]
    return hard if is_below(hard, wanted) else wanted


def hard_limits() -> dict[int, int]:
    """Those that could change a run. Most computers have none."""
    enough = {resource.RLIMIT_NOFILE: OPEN_FILES, resource.RLIMIT_NPROC: USERS_THREADS}
    return {kind: allowed(kind, UNLIMITED) for kind in too_low(dict.fromkeys(FLAGS, UNLIMITED) | enough)}


def looks_refused(job: Job, run: Run) -> bool:
    """Python and compilers say why they fail; any other program may just give up, or hang."""
    says_why = job.is_build or job.program.language.id == PYTHON.id
    if run.exit_status < 0 or (run.exit_status and not says_why):
        return run.stop in (None, Stop.WALL_TIME)
    return bool(re.search(REFUSAL, run.stdout[-4096:] + run.stderr + run.report[:4096]))


def too_low(needs: Mapping[int, int]) -> list[int]:
    return [kind for kind, needed in needs.items() if allowed(kind, needed) != needed]


def blame(kinds: Iterable[int]) -> Run:
    limits = " and ".join(f"`ulimit {FLAGS[kind]}`" for kind in kinds)
    return Run(failure=f"{limits} may have stopped the program; grade in a shell with a higher hard limit")
