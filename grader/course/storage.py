"""The files of a course, in a folder or in a bundle's zip. Names are relative, with `/` between folders."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

from grader.model.run import MIB

MAX_FILE_BYTES = 256 * MIB
MAX_COURSE_BYTES = 2048 * MIB
MAX_FILES = 200_000
MAX_FOLDER_DEPTH = 12


class Unreadable(Exception):
    """Its text ends a sentence that starts with the file's name."""


class Storage(Protocol):
    def listing(self, folder: str) -> dict[str, bool]:
        """Whether each entry is a folder, by name; empty if there is no such folder."""

    def read(self, name: str, most: int = MAX_FILE_BYTES) -> bytes:
        """Raises `Unreadable`."""


class Allowance:
    """Refuses a file before it is read, so that no course can fill the memory."""

    def __init__(self) -> None:
        self.left = MAX_COURSE_BYTES

    def spend(self, size: int, most: int) -> None:
        if size > most:
            raise Unreadable(f"is larger than {most // MIB} MiB")
        if size > self.left:
            raise Unreadable(f"takes the course past {MAX_COURSE_BYTES // MIB} MiB in all")
        self.left -= size


def is_debris(name: str) -> bool:
    return name.startswith((".", "~$")) or name in ("__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini")


def files_below(storage: Storage, folder: str, most: int = MAX_FILES) -> list[str]:
    """Paths relative to `folder`. Raises `Unreadable` past `most` files and folders."""
    files: list[str] = []
    prefixes = [""]
    for prefix in prefixes:
        for name, is_folder in storage.listing(f"{folder}/{prefix}".strip("/")).items():
            if not is_folder:
                files.append(prefix + name)
            elif prefix.count("/") < MAX_FOLDER_DEPTH:
                prefixes.append(f"{prefix}{name}/")
        if len(files) + len(prefixes) > most:
            raise Unreadable(f"holds more than {most} files and folders")
    return files


class MemoryStorage:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.files = files
        self.allowance = Allowance()
        self.listings: dict[str, dict[str, bool]] = {}
        for name in sorted(files):
            parts = name.split("/")
            for depth, part in enumerate(parts):
                self.listings.setdefault("/".join(parts[:depth]), {})[part] = depth + 1 < len(parts)

    def listing(self, folder: str) -> dict[str, bool]:
        return self.listings.get(folder, {})

    def read(self, name: str, most: int = MAX_FILE_BYTES) -> bytes:
        if name not in self.files:
            raise Unreadable("does not exist")
        self.allowance.spend(len(self.files[name]), most)
        return self.files[name]


class FolderStorage:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.allowance = Allowance()
        self.listings: dict[str, dict[str, bool]] = {}

    def listing(self, folder: str) -> dict[str, bool]:
        if folder not in self.listings:
            try:
                with os.scandir(self.root / folder) as entries:
                    found = {entry.name: entry.is_dir() for entry in entries if not is_debris(entry.name)}
            except (OSError, ValueError):
                found = {}
            self.listings[folder] = dict(sorted(found.items()))
        return self.listings[folder]

    def read(self, name: str, most: int = MAX_FILE_BYTES) -> bytes:
        path = self.root / name
        try:
            if not path.is_file():
                raise Unreadable("is not a file" if path.exists() else "does not exist")
            if not self._holds(name):
                raise Unreadable("is a link that leads out of the course")
            self.allowance.spend(path.stat().st_size, most)
            return path.read_bytes()
        except OSError as error:
            raise Unreadable(f"cannot be read: {error.strerror}") from error

    def _holds(self, name: str) -> bool:
        """Someone else's course must not bring the teacher's own files into a case or a bundle."""
        path = Path(os.path.realpath(self.root / name))
        # One of the course's own folders may be kept elsewhere, such as in a private repository.
        homes = (self.root, *(self.root / folder for folder in ("testcases", "reference", "starter")))
        return any(path.is_relative_to(os.path.realpath(home)) for home in homes)
