"""How programs are to be run."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class RunOptions:
    """Choices that change how programs run, not what is right."""

    jobs: int | None = None
    """Programs at once; by default one for each processor."""
    cache: bool = True
    python: str | None = None
    """Overrides the course's interpreter."""
    runner: str | None = None
    """Overrides the course's. `warm` forks a waiting interpreter, where the system allows it."""
    confined: bool = True
    cluster: str | None = None
    """The address of a Dask scheduler."""
    private: tuple[Path, ...] = ()
    """More paths that no program may read, such as the submissions."""
    notify: Callable[[str], None] = lambda text: None
    """Is told why nothing seems to happen."""
