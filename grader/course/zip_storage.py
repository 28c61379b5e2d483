"""A course read straight from a bundle's zip."""

from __future__ import annotations

import io
import zipfile
import zlib
from pathlib import Path

from grader.course.storage import MAX_COURSE_BYTES, MAX_FILE_BYTES, Allowance, Unreadable, is_debris
from grader.model.errors import UsageError

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


class ZipStorage:
    def __init__(self, path: Path) -> None:
        try:
            if path.stat().st_size > MAX_COURSE_BYTES:
                raise UsageError(f"{path} is too large to be a course.")
            # Read whole, so that no handle stays open and locks the file on Windows.
            self.archive = zipfile.ZipFile(io.BytesIO(path.read_bytes()))
        except _DAMAGE as error:
            raise UsageError(f"{path} is neither a course's folder nor a readable zip ({error}).") from error
        members = {
            name: member
            for member in self.archive.infolist()
            if not member.is_dir() and not any(map(is_debris, (name := member.filename).split("/")))
        }
        wrappers = (f"/{name}".partition("/testcases/") for name in members)
        wrapper = min((f"{before}/"[1:] for before, found, _ in wrappers if found), key=len, default="")
        self.members = {name[len(wrapper) :]: m for name, m in members.items() if name.startswith(wrapper)}
        self.allowance = Allowance()

    def listing(self, folder: str) -> dict[str, bool]:
        prefix = f"{folder}/" if folder else ""
        inside = (name[len(prefix) :].partition("/") for name in self.members if name.startswith(prefix))
        return {name: bool(slash) for name, slash, _ in sorted(inside)}

    def read(self, name: str, most: int = MAX_FILE_BYTES) -> bytes:
        if name not in self.members:
            raise Unreadable("does not exist")
        member = self.members[name]
        self.allowance.spend(member.file_size, most)
        try:
            with self.archive.open(member) as file:
                return file.read(member.file_size + 1)
        except _DAMAGE as error:
            raise Unreadable(f"is damaged in the zip ({error})") from error
