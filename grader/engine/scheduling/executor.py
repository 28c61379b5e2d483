"""What the engine needs of a place to run jobs: this computer, or a cluster."""

from collections.abc import Callable
from typing import Protocol

from grader.model import Job, Run


class Executor(Protocol):
    @property
    def capacity(self) -> int:
        """How many programs it runs at once."""

    def submit(self, job: Job, deliver: Callable[[Run], None]) -> None:
        """Returns at once. `deliver` is called exactly once, from any thread; trouble is a `Run.failure`."""

    def close(self) -> None:
        """Kills what is running and drops what is waiting."""
