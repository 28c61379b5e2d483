"""One execution of a program: what is asked, and the facts that come back."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum

from grader.model.program import Program

# Signals are negative, and Windows's codes for a crash start here.
FIRST_CRASH_STATUS = 0x80000000
LOADING_FACTOR = 5


def wall_seconds(cpu_seconds: float) -> float:
    return 2 * cpu_seconds + 1


@dataclass(frozen=True)
class Limits:
    """What one run may use."""

    time: float = 2.0
    """CPU seconds."""
    memory: int = 256
    """MiB."""
    output: float = 8.0
    """MiB on standard output."""
    disk: int = 64
    """MiB that the program may add to its directory."""
    processes: int = 1
    """With 1, the program may start threads but no processes."""
    loading: float | None = None
    """CPU seconds to load a program whose functions are then called, apart from `time`."""

    @property
    def loading_time(self) -> float:
        return self.loading or LOADING_FACTOR * self.time

    @property
    def wall_time(self) -> float:
        return wall_seconds(self.time)


class Prompts(Enum):
    """Whether a program's prompts count as its output."""

    AUTO = "auto"
    """All but those of Python's `input`."""
    IGNORE = "ignore"
    COUNT = "count"


@dataclass(frozen=True)
class Job:
    """Everything that a run needs."""

    program: Program
    limits: Limits
    stdin: bytes = b""
    args: tuple[str, ...] = ()
    files: Mapping[str, bytes] = field(default_factory=dict)
    """Put beside the program before it starts."""
    collect: tuple[str, ...] = ()
    """Files to bring back."""
    harness: str = ""
    """Python only: the folder in `kinds/` whose harness runs the program, in place of `python file.py`."""
    request: tuple[str, ...] = ()
    """What that harness is asked to do."""
    loading: tuple[str, ...] = ()
    """Where the harness loads the program before it turns to the case: a request that holds no case."""
    hidden: bool = False
    """Of such a case. A loaded program that has met one must serve no case that students see."""
    libraries: tuple[str, ...] = ()
    """The large ones that the harness imports. Such jobs have runners of their own, and slow no other."""
    packages: tuple[str, ...] = ()
    """Python only: the exercise's, whose import is not charged to the program."""
    holds_answers: bool = False
    """As a checker's does. Such a job never runs where students' programs may have been."""
    chance: str = ""
    """Python only: a seed for the generators, then on a line each any values that they are to give first."""
    hash_seed: int = 0
    repeat: int = 0
    """Tells apart jobs that are alike, so that each is really run."""
    prompts: Prompts = Prompts.AUTO
    """`kinds.running` carries this out, so no runner meets it."""
    is_build: bool = False
    """Run the language's compiler in place of the program, and bring back what it made."""

    def can_load_for(self, later: "Job") -> bool:
        """Whether the loading of this job may stand for that of the other."""
        is_safe = self.loading and self.hidden <= later.hidden
        return bool(is_safe) and replace(self, request=later.request, hidden=later.hidden) == later


class Stop(Enum):
    """The limit that a run went past."""

    CPU_TIME = "cpu_time"
    WALL_TIME = "wall_time"
    MEMORY = "memory"
    OUTPUT = "output"
    DISK = "disk"
    PROCESSES = "processes"


@dataclass(frozen=True)
class Run:
    """The facts of one execution, before anyone judges them."""

    stdout: bytes = b""
    stderr: bytes = b""
    """The start and the end, if it was long."""
    exit_status: int = 0
    """Negative for a signal; an NTSTATUS code for a crash on Windows."""
    cpu_time: float = 0.0
    memory: int = 0
    """Peak resident bytes."""
    stop: Stop | None = None
    files: Mapping[str, bytes] = field(default_factory=dict)
    """Those of `Job.collect` that exist."""
    report: bytes = b""
    """Python only: JSON about an uncaught exception or a returned value. The program can forge it."""
    readings: tuple[bytes, ...] = ()
    """Where prompts were taken out: `stdout`, then what else it may be, as they can look like answers."""
    loading_time: float = 0.0
    """How long the program took to load, if that was long enough to matter. It is not in `cpu_time`."""
    in_loading: bool = False
    """It ended during such a loading, which `cpu_time` then measures."""
    build_failed: bool = False
    """The compiler refused the program, which never ran; `stderr` holds the compiler's words."""
    lack: str = ""
    """What the program reached for and the runner does not have, such as threads."""
    failure: str = ""
    """Why we could not run the program. Never the program's fault."""
    failure_trace: str = ""
    """The traceback behind that, for the log."""
