"""Lists a folder on disk without reading its files or following its links."""

import os
import stat
import sys
import unicodedata

from grader.base import File, decode_name, file_on_disk, refused_link, say, unreadable
from grader.intake.files.screening import MAX_FOLDER_DEPTH, is_debris


def list_folder(
    location: str, legacy_encoding: str, prefix: str = "", depth: int | None = MAX_FOLDER_DEPTH
) -> list[File]:
    """Each folder is listed too, as `name/`. One below `depth` is refused; `None` looks into none."""
    try:
        with os.scandir(location) as scan:
            entries = sorted(scan, key=lambda entry: entry.name)
    except OSError as error:
        return [File(prefix.rstrip("/"), refusal=unreadable(location, error))]
    files = []
    for entry in entries:
        if is_debris(entry.name):
            continue
        name = unicodedata.normalize("NFC", decode_name(os.fsencode(entry.name), legacy_encoding))
        path = prefix + name
        try:
            status = entry.stat(follow_symlinks=False)
        except OSError as error:
            files.append(File(path, refusal=unreadable(name, error)))
            continue
        if _is_link(status):
            files.append(refused_link(path))
        elif stat.S_ISDIR(status.st_mode):
            files.append(File(path + "/"))
            if depth:
                files += list_folder(entry.path, legacy_encoding, path + "/", depth - 1)
            elif depth == 0:
                refusal = say(
                    "{file} lies more than {limit} folders deep, and was not opened.",
                    file=name,
                    limit=MAX_FOLDER_DEPTH,
                )
                files.append(File(path, refusal=refusal))
        elif stat.S_ISREG(status.st_mode):
            files.append(file_on_disk(entry.path, path, status.st_size))
        else:
            files.append(File(path, refusal=say("{file} is not an ordinary file.", file=name)))
    return files


def _is_link(status: os.stat_result) -> bool:
    if sys.platform == "win32" and status.st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT:
        return True
    return stat.S_ISLNK(status.st_mode)
