"""The one reader and writer of archives. All stays in memory, so nothing in one can reach the disk."""

import bz2
import contextlib
import gzip
import io
import lzma
import posixpath
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from typing import Any

from grader.base.files import File, Refused, refused_link
from grader.base.messages import Message, advising_teacher, say
from grader.base.text_files import decode_name
from grader.base.units import MIB

DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, struct.error),
    *(EOFError, OSError, ValueError, OverflowError, RuntimeError),
)
"""What the standard library raises for broken archives."""

_COMPRESSIONS: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"BZh": bz2, b"\xfd7zXZ": lzma}
_LONGEST_LINK = 4096
_ENCRYPTED = 0x1
_UTF8_NAME = 0x800
_UNICODE_PATH_FIELD = 0x7075
FEEDBACK_MARK = b"grader feedback"
"""The comment that tells our zip of feedback from a download, whose names are the same."""
_EARLIEST_ZIP_TIME = (1980, 1, 1, 0, 0, 0)
_UNIX = 3


class ArchiveReader:
    """Opens any number of zip and tar archives within one budget."""

    def __init__(self, legacy_encoding: str, most_mib: int, most_entries: int) -> None:
        self._legacy_encoding = legacy_encoding
        self._most_mib, self._most_entries = most_mib, most_entries
        self._bytes_left, self._entries_left = most_mib * MIB, most_entries

    def members(self, file: File) -> list[File]:
        """With their paths as stored, which may lead anywhere. Raises `Refused`."""
        try:
            return self._members(file)
        except DAMAGE as error:
            raise Refused(_damaged(file.name)) from error

    def _members(self, file: File) -> list[File]:
        self._spend(file, file.size, 0)
        data = file.read()
        for signature, compression in _COMPRESSIONS.items():
            if data.startswith(signature):
                data = compression.open(io.BytesIO(data)).read(self._bytes_left + 1)
                self._spend(file, len(data), 0)
        if data[257:262] == b"ustar":
            return list(self._tar_members(file, data))
        is_zip = data.startswith(b"PK") or file.name.lower().endswith(".zip")
        if data.startswith((b"Rar!", b"7z")) or not is_zip:
            raise Refused(
                advising_teacher(
                    say(
                        "{file} is a kind of archive that the grader cannot open. It opens a zip.",
                        file=file.name,
                    ),
                    "Unpack it in the student's folder (7-Zip can).",
                )
            )
        # Counted before zipfile makes an object of each.
        self._spend(file, 0, data.count(b"PK\x01\x02"))
        return zip_members(zipfile.ZipFile(io.BytesIO(data)), self._legacy_encoding, file.name)

    def _tar_members(self, file: File, data: bytes) -> Iterator[File]:
        with tarfile.open(fileobj=io.BytesIO(data), mode="r:", encoding="utf-8") as archive:
            for member in archive:
                self._spend(file, 0, 1)
                name = decode_name(member.name.encode("utf-8", "surrogateescape"), self._legacy_encoding)
                content = memoryview(data)[member.offset_data : member.offset_data + member.size]
                if member.isfile():
                    yield File(name, len(content), content.tobytes)
                elif not member.isdir():
                    start = posixpath.dirname(name) if member.issym() else ""
                    yield refused_link(name, posixpath.join(start, member.linkname))

    def _spend(self, file: File, size: int, entries: int) -> None:
        if size > self._bytes_left or entries > self._entries_left:
            raise Refused(
                say(
                    "{file} is too large: the limit is {size} MiB and {count} files. "
                    "Hand in only the program's own files.",
                    file=file.name,
                    size=self._most_mib,
                    count=self._most_entries,
                )
            )
        self._bytes_left -= size
        self._entries_left -= entries


def zip_members(archive: zipfile.ZipFile, legacy_encoding: str, label: str) -> list[File]:
    members = []
    for info in archive.infolist():
        name = _member_name(info, legacy_encoding)
        file = File(name, info.file_size, partial(_read_member, archive, info, name))
        if info.flag_bits & _ENCRYPTED:
            file = file._replace(
                refusal=say("{file} needs a password. Hand in a zip without one.", file=label)
            )
        elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # The other methods cannot be unpacked a bounded piece at a time.
            refusal = say("{file} uses an unusual compression. Hand in an ordinary zip.", file=label)
            file = file._replace(refusal=refusal)
        elif stat.S_ISLNK(info.external_attr >> 16):
            file = refused_link(name)
            with contextlib.suppress(*DAMAGE), archive.open(info) as target:
                file = file._replace(link=file.folder + target.read(_LONGEST_LINK).decode())
        members.append(file)
    return members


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


def zip_of(files: Mapping[str, bytes], executable: Collection[str] = (), comment: bytes = b"") -> bytes:
    """Its bytes depend only on the files."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.comment = comment
        for name in sorted(files):
            member = zipfile.ZipInfo(name, _EARLIEST_ZIP_TIME)
            member.create_system = _UNIX
            member.external_attr = (stat.S_IFREG | (0o755 if name in executable else 0o644)) << 16
            archive.writestr(member, files[name], zipfile.ZIP_DEFLATED)
    return data.getvalue()
