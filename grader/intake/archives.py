"""Reads archives in memory. Nothing is ever unpacked to the disk."""

from __future__ import annotations

import gzip
import io
import re
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Iterable
from functools import partial

from grader.intake.files import (
    MAX_ARCHIVE_DEPTH,
    MAX_ARCHIVE_ENTRIES,
    MAX_ARCHIVE_MIB,
    File,
    Refused,
    is_archive,
    is_debris,
    refused_link,
)
from grader.intake.names import decode_name
from grader.model.message import Message, say
from grader.model.run import MIB

DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, struct.error),
    *(EOFError, OSError, ValueError, OverflowError, RuntimeError),
)
"""What the standard library raises for broken archives."""
_LONGEST_PATH = 500
_ENCRYPTED = 0x1
_UTF8_NAME = 0x800
_UNICODE_PATH_FIELD = 0x7075


class Unpacker:
    """Opens one student's archives, and the archives in those, within one budget."""

    def __init__(self, legacy_encoding: str) -> None:
        self._legacy_encoding = legacy_encoding
        self._bytes_left = MAX_ARCHIVE_MIB * MIB
        self._entries_left = MAX_ARCHIVE_ENTRIES

    def unpacked(self, files: Iterable[File], depth: int = 0) -> list[File]:
        """`hw.zip` becomes `hw.zip/task.py` and so on, or stays with the reason why it could not."""
        result = []
        for file in files:
            if file.refusal or not is_archive(file.name):
                result.append(file)
                continue
            try:
                members = [m.moved(f"{file.path}/{m.path}") for m in self._members(file, depth) if m.name]
                result += self.unpacked(members, depth + 1) or [File(file.path, refusal=_empty(file.name))]
            except Refused as refused:
                result.append(File(file.path, refusal=refused.reason))
            except DAMAGE:
                result.append(File(file.path, refusal=_damaged(file.name)))
        return result

    def opened(self, file: File) -> list[File]:
        """What it holds, with the archives among that left shut. Empty if it cannot be opened."""
        try:
            return [] if file.refusal else self._members(file, 0)
        except (Refused, *DAMAGE):
            return []

    def _members(self, file: File, depth: int) -> list[File]:
        if depth >= MAX_ARCHIVE_DEPTH:
            raise Refused(
                say("{file} lies inside too many other archives. Hand in one plain zip.", file=file.name)
            )
        self._spend(file, file.size, 0)
        data = file.read()
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(self._bytes_left + 1)
            self._spend(file, len(data), 0)
        if data[257:262] == b"ustar":
            return self._tar_members(file, data)
        if data.startswith((b"Rar!", b"7z")) or not (
            data.startswith(b"PK") or file.name.lower().endswith(".zip")
        ):
            raise Refused(
                say(
                    "{file} is a kind of archive that the grader cannot open. "
                    "Unpack it in the student's folder (7-Zip can), or hand in a zip.",
                    file=file.name,
                )
            )
        # Counted before zipfile makes an object of each.
        self._spend(file, 0, data.count(b"PK\x01\x02"))
        return zip_members(zipfile.ZipFile(io.BytesIO(data)), self._legacy_encoding, file.name)

    def _tar_members(self, file: File, data: bytes) -> list[File]:
        members = []
        with tarfile.open(fileobj=io.BytesIO(data), mode="r:", encoding="utf-8") as archive:
            for member in archive:
                self._spend(file, 0, 1)
                name = decode_name(member.name.encode("utf-8", "surrogateescape"), self._legacy_encoding)
                content = memoryview(data)[member.offset_data : member.offset_data + member.size]
                found = File(name, len(content), content.tobytes)
                if not member.isdir():
                    members.append(_screened(found if member.isfile() else refused_link(name)))
        return members

    def _spend(self, file: File, size: int, entries: int) -> None:
        if size > self._bytes_left or entries > self._entries_left:
            raise Refused(
                say(
                    "{file} is too large: the limit is {size} MiB and {count} files. "
                    "Hand in only the program's own files.",
                    file=file.name,
                    size=MAX_ARCHIVE_MIB,
                    count=MAX_ARCHIVE_ENTRIES,
                )
            )
        self._bytes_left -= size
        self._entries_left -= entries


def zip_members(archive: zipfile.ZipFile, legacy_encoding: str, label: str) -> list[File]:
    members = []
    for info in archive.infolist():
        name = _member_name(info, legacy_encoding)
        file = File(name, info.file_size, partial(_read_member, archive, info, name))
        if stat.S_ISLNK(info.external_attr >> 16):
            file = refused_link(name)
        elif info.flag_bits & _ENCRYPTED:
            file = File(name, refusal=say("{file} needs a password. Hand in a zip without one.", file=label))
        elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # The other methods cannot be unpacked a bounded piece at a time.
            file = File(
                name, refusal=say("{file} uses an unusual compression. Hand in an ordinary zip.", file=label)
            )
        members.append(_screened(file))
    return members


def _screened(file: File) -> File:
    """Tidies the path. Debris shrinks to the folder that held it, which may be all there is of a student."""
    path = file.path.replace("\\", "/")
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if len(path) > _LONGEST_PATH:
        refusal = say("The path {file} is too long. Hand in shorter names.", file=f"…{path[-40:]}")
        return _screened(File(path[: _LONGEST_PATH - 1] + "…", refusal=refusal))
    if ".." in parts or re.match(r"/.|[A-Za-z]:/", path):
        # It stays with whoever owns the start of the path.
        inside = parts[: parts.index("..")] if ".." in parts else parts[:-1]
        refusal = say("The path {file} leads out of its archive, and was refused.", file=path[-100:])
        return File("/".join([*(inside or [".."]), *parts[-1:]]), refusal=refusal)
    for at, part in enumerate(parts):
        if is_debris(part):
            return File("".join(f"{folder}/" for folder in parts[:at]))
    return File("".join(f"{part}/" for part in parts)) if path.endswith("/") else file.moved("/".join(parts))


def _member_name(info: zipfile.ZipInfo, legacy_encoding: str) -> str:
    if info.orig_filename.isascii() and not info.extra:
        return info.filename
    raw = info.orig_filename.encode("utf-8" if info.flag_bits & _UTF8_NAME else "cp437")
    extra = info.extra
    while len(extra) >= 4:
        kind, length = struct.unpack_from("<HH", extra)
        if kind == _UNICODE_PATH_FIELD and extra[5:9] == struct.pack("<L", zlib.crc32(raw)):
            raw = extra[9 : 4 + length]
        extra = extra[4 + length :]
    return decode_name(raw, legacy_encoding)


def _read_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo, name: str) -> bytes:
    try:
        with archive.open(info) as stream:
            # With a size, no more is unpacked than the archive declared and the limits allowed.
            return stream.read(info.file_size + 1)
    except DAMAGE as error:
        raise Refused(_damaged(name.rpartition("/")[2])) from error


def _damaged(name: str) -> Message:
    return say("{file} is damaged, and cannot be unpacked. It has to be handed in again.", file=name)


def _empty(name: str) -> Message:
    return say("{file} is an empty archive.", file=name)
