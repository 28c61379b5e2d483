"""One attempt's files, unpacked and told apart."""

from typing import NamedTuple

from grader.base import MIB, File, Refused, say
from grader.intake.files.names import ExerciseNames, stem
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
from grader.model import Course

_MAX_SOURCES_MIB = 4 * MAX_PROGRAM_MIB


class Inventory(NamedTuple):
    sources: list[SourceFile]
    others: list[File]
    refused: list[File]

    @property
    def files(self) -> list[File]:
        return [*(source.file for source in self.sources), *self.others, *self.refused]


def take_inventory(files: list[File], course: Course) -> Inventory:
    def is_exercise(name: str) -> bool:
        return bool(ExerciseNames(course.exercise_ids).same_as(name))

    files = without_environments(files, is_exercise)
    if any(is_archive(file.name) for file in files):
        files = without_environments(Unpacker(course.legacy_encoding).unpacked(files), is_exercise)
    inventory = Inventory([], [], [])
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
            is_data = file.name.endswith(".txt") and any(file.name in s.text for s in inventory.sources)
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
    return None
