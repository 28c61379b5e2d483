"""Lists a folder on disk without reading its files or following its links."""

from __future__ import annotations

import os
import stat
import sys
from functools import partial

from grader.intake.files import MAX_FOLDER_DEPTH, File, Refused, is_debris, refused_link
from grader.intake.names import decode_name
from grader.model.message import Message, say


def list_folder(
    location: str, legacy_encoding: str, prefix: str = "", depth: int = MAX_FOLDER_DEPTH
) -> list[File]:
    """Everything down to `depth` folders below `location`. Each folder is listed too, as `name/`."""
    try:
        with os.scandir(location) as scan:
            entries = sorted(scan, key=lambda entry: entry.name)
    except OSError as error:
        return [File(prefix.rstrip("/"), refusal=_unreadable(location, error))]
    files = []
    for entry in entries:
        if is_debris(entry.name):
            continue
        name = entry.name if entry.name.isascii() else decode_name(os.fsencode(entry.name), legacy_encoding)
        path = prefix + name
        try:
            status = entry.stat(follow_symlinks=False)
        except OSError as error:
            files.append(File(path, refusal=_unreadable(name, error)))
            continue
        if _is_link(status):
            files.append(refused_link(path))
        elif stat.S_ISDIR(status.st_mode):
            files.append(File(path + "/"))
            if depth:
                files += list_folder(entry.path, legacy_encoding, path + "/", depth - 1)
        elif stat.S_ISREG(status.st_mode):
            files.append(file_on_disk(entry.path, path, status.st_size))
        else:
            files.append(File(path, refusal=say("{file} is not an ordinary file.", file=name)))
    return files


def file_on_disk(location: str, path: str, size: int) -> File:
    return File(path, size, partial(_read, location))


def _is_link(status: os.stat_result) -> bool:
    if sys.platform == "win32" and status.st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT:
        return True
    return stat.S_ISLNK(status.st_mode)


def _read(location: str) -> bytes:
    try:
        with open(location, "rb", buffering=0) as stream:
            return stream.read()
    except OSError as error:
        raise Refused(_unreadable(location, error)) from error


def _unreadable(location: str, error: OSError) -> Message:
    name = os.fsencode(os.path.basename(location)).decode("utf-8", "replace")
    return say("{file} could not be read: {reason}.", file=name, reason=error.strerror or str(error))
