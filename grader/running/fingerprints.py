"""What the code that runs programs, and the files that they may read, are like today."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from grader.running.harness.loading import harness_folders


def runner_sources() -> Iterator[bytes]:
    """A mended runner or harness must not serve the old one's results."""
    for path in files_under([os.path.dirname(__file__), *harness_folders().values()]):
        if path.endswith(".py"):
            yield Path(path).read_bytes()


def files_under(roots: Iterable[str]) -> list[str]:
    found = []
    for root in roots:
        found += [root] if os.path.isfile(root) else []
        for folder, subfolders, names in os.walk(root):
            subfolders[:] = [name for name in subfolders if name != "__pycache__"]
            found += [os.path.join(folder, name) for name in names]
    return sorted(found)
