"""What the engine asks of a system: to start, limit and confine programs, and to say how well it can."""

import os
import tempfile
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, Protocol

from grader.model import Job, Language, Run
from grader.running.languages.toolchain import Toolchain
from grader.running.protections import PROTECTIONS
from grader.running.workspace import Workspace


class RunnerConfig(NamedTuple):
    """What all the runners of one grading share."""

    python: Toolchain
    cancelled: threading.Event
    """Once set, running programs are killed at once."""
    runner: str = "warm"
    confined: bool = True
    readable: tuple[str, ...] = ()
    private: tuple[str, ...] = ()
    user: int | None = None
    """The user and group id that programs get. Only root can give one."""
    libraries: tuple[tuple[str, ...], ...] = ()
    """Each `Job.libraries` that is to be expected."""
    notify: Callable[[str], None] = lambda text: None

    @property
    def warm(self) -> bool:
        return self.runner == "warm"


class Runner(Protocol):
    """Runs programs one after another in one directory."""

    def run(self, jobs: Sequence[Job], toolchain: Toolchain) -> list[Run]:
        """Runs the first of one program's jobs, and as many of the next as is quicker done together.

        Each is limited and confined. Trouble of our own is raised.
        """

    def close(self) -> None:
        """Leaves no process behind."""


class Backend(ABC):
    """One system's way to run programs. Making it probes the computer, and starts nothing."""

    jobs_at_once = 1
    """How many its runners can take together."""
    advice = "Only Linux has every protection."
    """Why some are missing."""
    version = ""
    """Of its own Python, if it has one."""

    def __init__(self, config: RunnerConfig) -> None:
        self.config = config

    @property
    @abstractmethod
    def protections(self) -> Collection[str]:
        """Those that it gives on this computer."""

    @abstractmethod
    def open_runner(self, workspace: Workspace, slot: int, slots: int) -> Runner:
        """For one of so many slots that work side by side."""

    @property
    def missing_protections(self) -> tuple[str, ...]:
        return tuple(protection for protection in PROTECTIONS if protection not in self.protections)

    @property
    def fingerprint(self) -> str:
        """All about it that can change a run."""
        return type(self).__name__

    def scratch_folder(self) -> str:
        return tempfile.gettempdir()

    def lack(self, language: Language) -> str:
        """The language's name, if it cannot run that at all."""
        return ""

    def needs_trial(self, language: Language) -> bool:
        """Whether a broken toolchain could pass for a student's fault, unless a right program is tried."""
        return True


def usable_processors() -> list[int]:
    usable = getattr(os, "sched_getaffinity", None)
    return sorted(usable(0) if usable else range(os.cpu_count() or 1))
