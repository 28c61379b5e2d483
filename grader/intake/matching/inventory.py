"""One attempt's files, unpacked and told apart."""

import contextlib
import posixpath
import re
from dataclasses import dataclass
from functools import cache, cached_property

from grader.base import MIB, File, Refused, say
from grader.intake.files.names import ExerciseNames, earlier_stems, stem
from grader.intake.files.notebooks import NotebookReader, text_cells
from grader.intake.files.pasted import pasted_source
from grader.intake.files.screening import (
    MAX_FILES,
    MAX_PROGRAM_MIB,
    is_archive,
    require_program_size,
    without_environments,
)
from grader.intake.files.sources import SourceFile, as_source
from grader.intake.files.unpacking import Unpacker
from grader.model import Course, HandedFile

_MAX_SOURCES_MIB = 4 * MAX_PROGRAM_MIB


@dataclass(frozen=True)
class Inventory:
    sources: list[SourceFile]
    others: list[File]
    refused: list[File]

    @property
    def files(self) -> list[File]:
        return [*(source.file for source in self.sources), *self.others, *self.refused]

    def called(self, name: str) -> list[File]:
        """The files of that name, letter case aside, and those that had it before a download renamed them."""
        return self._by_name.get(re.sub(r"\.ipynb$", ".py", name.casefold()), [])

    @cached_property
    def _by_name(self) -> dict[str, list[File]]:
        found: dict[str, list[File]] = {}
        # A `helper.txt` was no module on the student's computer either.
        named = [(s.file.name if s.is_pasted else s.stem + s.extension, s.file) for s in self.sources]
        for name, file in (*named, *((file.name, file) for file in self.others)):
            start, extension = posixpath.splitext(name.casefold())
            for earlier in earlier_stems(start):
                found.setdefault(earlier + extension, []).append(file)
        return found

    @cached_property
    def packages(self) -> dict[str, list[str]]:
        """The folders that hold Python, by name."""
        found: dict[str, list[str]] = {}
        for folder in sorted({source.file.folder for source in self.sources if source.extension == ".py"}):
            names = folder.split("/")[:-1]
            for at, name in enumerate(names):
                found.setdefault(name, []).append("/".join(names[: at + 1]) + "/")
        return found


def kept_files(attempts: list[Inventory]) -> tuple[HandedFile, ...]:
    """Of each path, the latest. Beside the sources, as much is kept as one program may hold."""
    kept: dict[str, HandedFile] = {}
    room = MAX_PROGRAM_MIB * MIB
    for inventory in attempts:
        for source in inventory.sources:
            with contextlib.suppress(Refused):
                kept.setdefault(source.file.path, HandedFile(source.file.path, source.data, is_source=True))
                if 0 < len(text := text_cells(source.file)) <= room:
                    room -= len(text)
                    path = f"{source.file.path} (text).md"
                    kept.setdefault(path, HandedFile(path, text))
        for file in inventory.others:
            if file.path not in kept and file.size <= room:
                room -= file.size
                with contextlib.suppress(Refused):
                    kept[file.path] = HandedFile(file.path, file.read())
    return tuple(kept.values())


def take_inventory(files: list[File], course: Course) -> Inventory:
    def is_exercise(name: str) -> bool:
        return bool(ExerciseNames(course.exercise_ids).same_as(name))

    files = without_environments(files, is_exercise)
    if any(is_archive(file.name) for file in files):
        files = without_environments(Unpacker(course.legacy_encoding).unpacked(files), is_exercise)
    inventory = Inventory([], [], [])
    if len(files) <= MAX_FILES:
        files = list(map(NotebookReader().converted, files))
    if len(files) > 1:  # Several programs may hold each.
        files = [file._replace(read=cache(file.read)) for file in files]
    for file in files:
        try:
            if source := as_source(file, course.languages):
                require_program_size([file])
                inventory.sources.append(source)
            else:
                (inventory.refused if file.refusal else inventory.others).append(file)
        except Refused as refused:
            inventory.refused.append(File(file.path, refusal=refused.reason))
    if (
        len(files) > MAX_FILES
        or sum(source.file.size for source in inventory.sources) > _MAX_SOURCES_MIB * MIB
    ):
        refusal = say(
            "Too much was handed in: the limit is {count} files and {size} MiB of programs. "
            "Hand in only the program's own files.",
            count=MAX_FILES,
            size=_MAX_SOURCES_MIB,
        )
        return Inventory([], [], [File("…", refusal=refusal)])
    return _with_pasted(inventory, course) if inventory.others else inventory


def _with_pasted(inventory: Inventory, course: Course) -> Inventory:
    result = Inventory(inventory.sources[:], [], inventory.refused)
    for file in inventory.others:
        try:
            is_data = file.name.endswith((".txt", ".json")) and any(
                file.name in s.text for s in inventory.sources
            )
            is_text = is_data or file.name.lower().startswith("readme")
            source = None if is_text else pasted_source(file, course)
        except Refused as refused:
            result.refused.append(File(file.path, refusal=refused.reason))
            continue
        if source:
            result.sources.append(source)
        else:
            result.others.append(file)
    return result


def exercise_named_by(path: str, names: ExerciseNames) -> str | None:
    """By the file's own name, or else by the nearest folder or archive that names one."""
    *folders, name = path.split("/")
    parts = [stem(name), *(stem(folder) if is_archive(folder) else folder for folder in reversed(folders))]
    for tell in (names.same_as, names.within):
        for part in parts:
            if exercise := tell(part):
                return exercise
    return names.asking_for(parts[0])
