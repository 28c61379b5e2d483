"""The application that is snapshot: importing it does all that can be done before a program is known."""

import importlib
import os
import py_compile
import shutil
from typing import Any

from grader.running.backends.wasm.guest.likeness import imitate_a_computer

_host: Any = importlib.import_module("wit_world")


def _copy_library() -> None:
    """Only the build has the standard library, and a program may import any of it."""
    # These need a screen or a terminal, or serve only to install.
    unusable = (
        "__pycache__",
        "config-*",
        "curses",
        "ensurepip",
        "idlelib",
        "pydoc_data",
        "tkinter",
        "turtle*",
    )
    for folder, subfolders, names in os.walk("/python"):
        skipped = shutil.ignore_patterns(*unusable)(folder, subfolders + names)
        subfolders[:] = set(subfolders) - skipped
        os.makedirs(f"/0{folder}")
        for path in (f"{folder}/{name}" for name in set(names) - skipped):
            shutil.copyfile(path, f"/0{path}")


def _compile_everything() -> None:
    unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
    for folder, _, names in os.walk("/0"):
        for path in (f"{folder}/{name}" for name in names if name.endswith(".py")):
            py_compile.compile(path, invalidation_mode=unchecked)


if not os.path.exists("/0/python"):
    _copy_library()
_compile_everything()
imitate_a_computer(_host.cpu_time)
# Only now, since the harness takes its clock as it is imported.
_start = importlib.import_module("grader.running.backends.wasm.guest.starting").prepare(
    _host.lacks, _host.ended
)


class WitWorld:
    def run(self, request: str) -> None:
        _start(request)
