"""Lets `shutil.copy` and its kin work in a confined program's own directory.

The kernel cannot refuse changes of mode and time for some paths only, so it refuses them all.
Within the directory, which is about to be thrown away, the refusal is not worth an exception.
"""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def overlook_refused_metadata(directory: str) -> None:
    def lenient(change: Callable[..., None]) -> Callable[..., None]:
        def change_if_allowed(path: Any, *values: Any, **options: Any) -> None:
            try:
                change(path, *values, **options)
            except PermissionError:
                if isinstance(path, int):
                    raise
                if not (os.fsdecode(os.path.realpath(path)) + os.sep).startswith(directory + os.sep):
                    raise
                os.stat(path)  # A missing file is still an error, which `Path.touch` relies on.

        return change_if_allowed

    os.chmod = lenient(os.chmod)
    os.utime = lenient(os.utime)
