"""The files of a course, in a folder or in a bundle's zip. Names are relative, with `/` between folders."""

import os
import posixpath
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path

from grader.base import (
    DEFAULT_LEGACY_ENCODING,
    MIB,
    DecodedText,
    File,
    Problem,
    Refused,
    UsageError,
    decode_text,
    file_on_disk,
)
from grader.base.archives import ArchiveReader
from grader.base.yaml.nodes import Node
from grader.base.yaml.parsing import MAX_YAML_BYTES, parse_yaml

MAX_FILE_BYTES = 256 * MIB
MAX_COURSE_MIB = 2048
MAX_COURSE_FILES = 200_000
MAX_COURSE_DEPTH = 12
# Kattis's time limit, and Exercism's settings and statement.
_IMPORTED_DOT_NAMES = {".timelimit", ".meta", ".docs"}


class Unreadable(Exception):
    """Its text ends a sentence that starts with the file's name."""


class Storage(ABC):
    """Hands out a course's files as bytes or text, and refuses those that would fill the memory."""

    def __init__(self) -> None:
        self.legacy_encoding = DEFAULT_LEGACY_ENCODING
        """Until the course's settings name another."""
        self.names_read: set[str] = set()
        self._bytes_left = MAX_COURSE_MIB * MIB

    @abstractmethod
    def listing(self, folder: str) -> dict[str, bool]:
        """Whether each entry is a folder, by name; empty if there is no such folder."""

    @abstractmethod
    def find(self, name: str) -> File:
        """Raises `Unreadable`."""

    def read(self, name: str, most: int = MAX_FILE_BYTES) -> bytes:
        """Raises `Unreadable`."""
        file = self.find(name)
        self.names_read.add(name)
        if file.size > most:
            raise Unreadable(f"is larger than {most // MIB} MiB")
        if file.size > self._bytes_left:
            raise Unreadable(f"takes the course past {MAX_COURSE_MIB} MiB in all")
        self._bytes_left -= file.size
        try:
            return file.read()
        except OSError as error:
            raise Unreadable(f"cannot be read: {error.strerror}") from error
        except Refused as refused:
            raise Unreadable("is damaged, or needs a password") from refused

    def read_text(self, name: str) -> DecodedText:
        """With plain line ends."""
        decoded = decode_text(self.read(name), self.legacy_encoding)
        return decoded._replace(text=decoded.text.replace("\r\n", "\n"))

    def read_yaml(self, name: str, problems: list[Problem]) -> Node | None:
        return parse_yaml(name, self.read(name, MAX_YAML_BYTES), problems, self.legacy_encoding)


def is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name in ("__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini")


def files_below(storage: Storage, folder: str, most: int = MAX_COURSE_FILES) -> list[str]:
    """Paths relative to `folder`. Raises `Unreadable` past `most` files and folders."""
    files: list[str] = []
    prefixes = [""]
    for prefix in prefixes:
        for name, is_folder in storage.listing(f"{folder}/{prefix}".strip("/")).items():
            if not is_folder:
                files.append(prefix + name)
            elif prefix.count("/") < MAX_COURSE_DEPTH:
                prefixes.append(f"{prefix}{name}/")
        if len(files) + len(prefixes) > most:
            raise Unreadable(f"holds more than {most} files and folders")
    return files


class MemoryStorage(Storage):
    def __init__(self, files: Mapping[str, File]) -> None:
        super().__init__()
        self.files = files
        self.listings: dict[str, dict[str, bool]] = {}
        for name in sorted(files):
            parts = name.split("/")
            for depth, part in enumerate(parts):
                self.listings.setdefault("/".join(parts[:depth]), {})[part] = depth + 1 < len(parts)

    def listing(self, folder: str) -> dict[str, bool]:
        return self.listings.get(folder, {})

    def find(self, name: str) -> File:
        if name not in self.files:
            raise Unreadable("does not exist")
        return self.files[name]


class FolderStorage(Storage):
    def __init__(self, root: Path) -> None:
        super().__init__()
        self.root = root
        self.listings: dict[str, dict[str, bool]] = {}

    def listing(self, folder: str) -> dict[str, bool]:
        if folder not in self.listings:
            try:
                with os.scandir(self.root / folder) as entries:
                    found = {entry.name: entry.is_dir() for entry in entries if not is_clutter(entry.name)}
            except (OSError, ValueError):
                found = {}
            self.listings[folder] = dict(sorted(found.items()))
        return self.listings[folder]

    def find(self, name: str) -> File:
        path = self.root / name
        try:
            if not path.is_file():
                raise Unreadable("is not a file" if path.exists() else "does not exist")
            if not self._holds(name):
                raise Unreadable("is a link that leads out of the course")
            return File(name, path.stat().st_size, path.read_bytes)
        except OSError as error:
            raise Unreadable(f"cannot be read: {error.strerror}") from error

    def _holds(self, name: str) -> bool:
        """Someone else's course must not bring the teacher's own files into a case or a bundle."""
        path = Path(os.path.realpath(self.root / name))
        # One of the course's own folders may be kept elsewhere, such as in a private repository.
        homes = (self.root, *(self.root / folder for folder in ("testcases", "reference", "starter")))
        return any(path.is_relative_to(os.path.realpath(home)) for home in homes)


def archive_storage(path: Path) -> tuple[MemoryStorage, str]:
    """Its files, without any folder that wraps them all; and that folder's name."""
    reader = ArchiveReader(DEFAULT_LEGACY_ENCODING, MAX_COURSE_MIB, MAX_COURSE_FILES)
    try:
        members = reader.members(file_on_disk(str(path), path.name, path.stat().st_size))
    except Refused as refused:
        raise UsageError(
            f"{path} is neither a folder nor a readable zip or tar archive "
            f"of at most {MAX_COURSE_MIB} MiB and {MAX_COURSE_FILES} files."
        ) from refused
    by_name = {_tidy(member.path): member for member in members if member.name}
    files = {}
    for name, member in by_name.items():
        # Kattis packages share tests between groups by links.
        file = by_name.get(_tidy(member.link), member) if member.link else member
        is_wanted = len(name) < 1000 and not any(map(is_clutter, set(name.split("/")) - _IMPORTED_DOT_NAMES))
        if is_wanted and not file.link:
            files[name] = file
    wrapper = ""
    while len(tops := {name.partition("/")[0] for name in files}) == 1:
        if (top := tops.pop()) in files or top == "testcases":
            break
        files, wrapper = {name.partition("/")[2]: file for name, file in files.items()}, top
    return MemoryStorage(files), wrapper


def _tidy(name: str) -> str:
    return posixpath.normpath(name.replace("\\", "/")).lstrip("/")
