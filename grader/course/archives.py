"""Reads a zip or tar archive into memory, so that nothing in it can reach the disk."""

from __future__ import annotations

import posixpath
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from grader.course.storage import MAX_FILE_BYTES, MAX_FILES, Allowance, MemoryStorage, Unreadable, is_debris
from grader.model.errors import UsageError

_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_Member = tuple[str, bytes | str]
"""A name, with a file's contents or a link's target."""


def open_archive(path: Path) -> tuple[MemoryStorage, str]:
    """Its files, without any folder that wraps them all; and that folder's name."""
    files, wrapper = _read_archive(path), ""
    while len(tops := {name.partition("/")[0] for name in files}) == 1:
        if (top := tops.pop()) in files or top == "testcases":
            break
        files, wrapper = {name.partition("/")[2]: data for name, data in files.items()}, top
    return MemoryStorage(files), wrapper


def _read_archive(path: Path) -> dict[str, bytes]:
    members: dict[str, bytes | str] = {}
    try:
        read = _zip if zipfile.is_zipfile(path) else _tar
        for count, (name, content) in enumerate(read(path)):
            if count > MAX_FILES:
                raise Unreadable(f"holds more than {MAX_FILES} files")
            name = posixpath.normpath(name.replace("\\", "/")).lstrip("/")
            # Kattis packages keep their time limit in a dot file.
            if len(name) < 1000 and not any(map(is_debris, name.removesuffix(".timelimit").split("/"))):
                members[name] = content
    except Unreadable as error:
        raise UsageError(f"{path} is refused: it, or a file in it, {error}.") from error
    except _DAMAGE as error:
        raise UsageError(f"{path} is neither a folder nor a readable zip or tar archive.") from error
    files = {}
    for name, content in members.items():
        # Kattis packages share tests between groups by links.
        data = members.get(posixpath.normpath(content)) if isinstance(content, str) else content
        if isinstance(data, bytes):
            files[name] = data
    return files


def _zip(path: Path) -> Iterator[_Member]:
    allowance = Allowance()
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        for member in members:
            allowance.spend(member.file_size, MAX_FILE_BYTES)
        for member in members:
            with archive.open(member) as file:
                data = file.read(member.file_size + 1)
            is_link = stat.S_ISLNK(member.external_attr >> 16)
            name = member.filename
            yield name, posixpath.join(posixpath.dirname(name), data.decode()) if is_link else data


def _tar(path: Path) -> Iterator[_Member]:
    allowance = Allowance()
    with tarfile.open(path) as archive:
        for member in archive:
            allowance.spend(member.size + tarfile.BLOCKSIZE, MAX_FILE_BYTES)
            if member.issym():
                yield member.name, posixpath.join(posixpath.dirname(member.name), member.linkname)
            elif member.islnk():
                yield member.name, member.linkname
            elif member.isfile() and (file := archive.extractfile(member)):
                yield member.name, file.read()
