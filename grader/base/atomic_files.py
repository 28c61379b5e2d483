"""Writes a file so that a crash or a full disk leaves the old one whole."""

import contextlib
import os
import stat
import time
from pathlib import Path

from grader.base.errors import UsageError

# Windows replaces no file that is being read: by another grader, a virus scanner or a folder's sync.
_SECONDS_FOR_READERS = 1 if os.name == "nt" else 0


class ChangedMeanwhile(Exception):
    """Somebody else wrote the file first, and it is left as they wrote it."""


def write_atomically(path: Path, data: bytes, only_over: bytes | None = None) -> None:
    """Makes missing folders, follows links, and keeps the permissions of the file that it replaces.

    `only_over` is what the file must still hold at the last moment; an absent file holds nothing.
    """
    try:
        if path.exists() and not path.is_file():
            if path.is_dir():
                raise UsageError(f"Cannot write {path}: it is a folder. Name a file.")
            # A device or a pipe, such as /dev/stdout, must not be replaced by a file.
            path.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data, only_over)
    except OSError as error:
        advice = " If it is open in another program, close it." if isinstance(error, PermissionError) else ""
        raise UsageError(f"Cannot write {path}: {error.strerror or error}.{advice}") from error


def _replace(path: Path, data: bytes, only_over: bytes | None) -> None:
    if not path.parent.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".grader-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            with contextlib.suppress(OSError):
                draft.chmod(stat.S_IMODE(path.stat().st_mode) | stat.S_IWUSR)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        _put_in_place(draft, path, only_over)
    except BaseException:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise


def _put_in_place(draft: Path, path: Path, only_over: bytes | None) -> None:
    give_up_at = time.monotonic() + _SECONDS_FOR_READERS
    while True:
        try:
            if only_over is not None and only_over != (path.read_bytes() if path.exists() else b""):
                raise ChangedMeanwhile
            draft.replace(path)
            return
        except PermissionError:
            if time.monotonic() >= give_up_at:
                raise
            time.sleep(0.01)
