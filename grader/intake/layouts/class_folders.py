"""Tells a folder that holds a class from one that holds a student's drafts."""

import re
from collections.abc import Mapping, Sequence

from grader.base import File
from grader.intake.files.names import ExerciseNames, stem
from grader.model import Course

NUMBERED_WORK = r"(?i)(v|ver|version|wersja|try|attempt|ex|exercise|task|zad|zadanie|lab|week)[\W_]*\d+"
MOST_CLASSES = 12
_LIKELY_A_CLASS, _SURELY_A_CLASS = 3, 5


def class_folders(folders: Mapping[str, Sequence[File]], course: Course) -> list[str]:
    """Which of these neighbours hold classes. A small one is known by the company that it keeps."""
    sizes = {name: _students_in(files, course) for name, files in folders.items()}
    groups = [name for name, size in sizes.items() if size > 1]
    needed = _LIKELY_A_CLASS if 2 * len(groups) > len(folders) else _SURELY_A_CLASS
    return groups if any(size >= needed for size in sizes.values()) else []


def is_main(name: str) -> bool:
    return stem(name).lower() == "main"


def _students_in(files: Sequence[File], course: Course) -> int:
    """How many folders each hold the same exercise, and are not numbered like versions."""
    names = ExerciseNames(course.exercise_ids)
    holders: dict[str | None, set[str]] = {}
    for file in files:
        top, slash, _ = file.path.partition("/")
        exercise = names.same_as(stem(file.name))
        if not slash and (exercise or is_main(file.name)):
            return 0
        if slash and (exercise or is_main(file.name)) and not re.fullmatch(NUMBERED_WORK, top):
            holders.setdefault(exercise, set()).add(top)
    return max((len(tops) for tops in holders.values() if not any(map(names.within, tops))), default=0)
