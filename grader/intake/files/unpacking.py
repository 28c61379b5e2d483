"""Opens the archives that students hand in, and keeps each path inside its own."""

import re
import unicodedata
from collections.abc import Iterable

from grader.base import File, Message, Refused, say
from grader.base.archives import ArchiveReader
from grader.intake.files.screening import (
    MAX_ARCHIVE_DEPTH,
    MAX_ARCHIVE_ENTRIES,
    MAX_ARCHIVE_MIB,
    is_archive,
    is_debris,
)

_LONGEST_PATH = 500


class Unpacker:
    """Opens one student's archives, and the archives in those, within one budget."""

    def __init__(self, legacy_encoding: str) -> None:
        self._reader = ArchiveReader(legacy_encoding, MAX_ARCHIVE_MIB, MAX_ARCHIVE_ENTRIES)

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
        return result

    def opened(self, file: File) -> list[File]:
        """What it holds, with the archives among that left shut. Empty if it cannot be opened."""
        try:
            return [] if file.refusal else self._members(file, 0)
        except Refused:
            return []

    def _members(self, file: File, depth: int) -> list[File]:
        if depth >= MAX_ARCHIVE_DEPTH:
            raise Refused(
                say("{file} lies inside too many other archives. Hand in one plain zip.", file=file.name)
            )
        return list(map(screened, self._reader.members(file)))


def screened(file: File) -> File:
    """Tidies the path. Debris shrinks to the folder that held it, which may be all there is of a student."""
    path = unicodedata.normalize("NFC", file.path.replace("\\", "/"))
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if len(path) > _LONGEST_PATH:
        refusal = say("The path {file} is too long. Hand in shorter names.", file=f"…{path[-40:]}")
        return screened(File(path[: _LONGEST_PATH - 1] + "…", refusal=refusal))
    if ".." in parts or re.match(r"/.|[A-Za-z]:/", path):
        # It stays with whoever owns the start of the path.
        inside = parts[: parts.index("..")] if ".." in parts else parts[:-1]
        refusal = say("The path {file} leads out of its archive, and was refused.", file=path[-100:])
        return File("/".join([*(inside or [".."]), *parts[-1:]]), refusal=refusal)
    for at, part in enumerate(parts):
        if is_debris(part):
            return File("".join(f"{folder}/" for folder in parts[:at]))
    return File("".join(f"{part}/" for part in parts)) if path.endswith("/") else file.moved("/".join(parts))


def _empty(name: str) -> Message:
    return say("{file} is an empty archive.", file=name)
