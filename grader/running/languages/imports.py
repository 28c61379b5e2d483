"""What a job imports of its exercise's `packages`. That is done before it starts, and is not charged."""

import contextlib
import os
import subprocess
import tempfile
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from grader.model import PYTHON, Job
from grader.running.harness.packages import FONT_FOLDER, PYPLOT
from grader.running.languages.distributions import offered_modules
from grader.running.languages.import_names import imported_by
from grader.running.languages.toolchain import Toolchain
from grader.running.stages import SECONDS_TO_IMPORT

# A cold run gets them in its environment, which Windows keeps small.
_MOST_NAMES = 200
_FONT_LISTER = os.path.join(os.path.dirname(__file__), "font_list.py")


class Imports(NamedTuple):
    names: tuple[str, ...] = ()
    """In the order in which they are imported."""
    foundation: tuple[str, ...] = ()
    """The fewest modules that bring in the bulk of those. Programs that share them can share a server."""


def imports_of(job: Job, toolchain: Toolchain) -> Imports:
    offered = offered_modules(job.packages, toolchain.package_folders)
    names = [name for name in imported_by(job) if name.partition(".")[0] in offered]
    tops = {name.partition(".")[0] for name in names}
    needed = {module for top in tops for module in offered[top]}
    if "matplotlib" in tops | needed:
        needed |= offered["matplotlib"]
        foundation = [PYPLOT, *sorted(tops - needed - {"matplotlib"})]
    else:
        foundation = sorted(tops - needed)
    return Imports(tuple(dict.fromkeys([*foundation, *names[:_MOST_NAMES]])), tuple(foundation))


def font_files(modules: tuple[str, ...], toolchain: Toolchain) -> dict[str, bytes]:
    """Without its list of fonts, matplotlib would search the computer for them in every run."""
    if PYPLOT not in modules:
        return {}
    return _font_files(toolchain.executables[PYTHON.run[0]])


@lru_cache(maxsize=8)
def _font_files(python: str) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as folder:
        # If this fails, so does the import, which says why.
        with contextlib.suppress(subprocess.TimeoutExpired):
            subprocess.run(
                [python, "-E", _FONT_LISTER, folder],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=SECONDS_TO_IMPORT,
            )
        return {f"{FONT_FOLDER}/{file.name}": file.read_bytes() for file in Path(folder).iterdir()}
