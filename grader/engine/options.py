"""How programs are to be run."""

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
    warm: bool = True
    """Fork a waiting interpreter, where the system allows it."""
    confined: bool = True
    cluster: str | None = None
    """The address of a Dask scheduler."""
    private: tuple[Path, ...] = ()
    """More paths that no program may read, such as the submissions."""
