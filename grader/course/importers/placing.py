"""Puts an imported exercise's files into the course, overwriting nothing."""

import os
from dataclasses import replace
from functools import partial

from grader.base import File, Problem, printable
from grader.base.atomic_files import write_atomically
from grader.base.yaml.parsing import parse_yaml
from grader.course.importers.source import Conversion, NotImportable, refuse_problems
from grader.course.reading.exercises import ExerciseReader
from grader.course.storage import FolderStorage, MemoryStorage
from grader.course.writing import exercise_files
from grader.model import Course, Exercise


def name_in_the_way(storage: FolderStorage, exercise_id: str) -> str | None:
    """Even a file that would not be overwritten could be taken for the exercise's reference."""
    for folder in ("testcases", "reference", "starter"):
        for name in storage.listing(folder):
            if exercise_id in (name.lower(), name.lower().rpartition(".")[0]):
                return f"{folder}/{name}"
    return None


def place(conversion: Conversion, course: Course, defaults: Exercise) -> None:
    """Raises `NotImportable`, with nothing written, unless the files read back as a sound exercise."""
    exercise = conversion.exercise
    file = f"testcases/{exercise.id}.yaml"
    files = exercise_files(exercise, course.languages, defaults.compare)
    remarks = [f"Imported from {conversion.origin}", *conversion.notes]
    heading = "".join(f"# {printable(' '.join(remark.split()))}\n" for remark in remarks)
    is_whole = (exercise.cases or exercise.rubric) and (
        exercise.reference or not any(c.missing_answer for c in exercise.cases)
    )
    # The YAML goes last, so that an interrupted import leaves no exercise that lacks its files.
    files[file] = (heading + ("" if is_whole else "draft: true\n")).encode() + files.pop(file)
    drafts = {name: File(name, len(data), partial(bytes, data)) for name, data in files.items()}
    problems: list[Problem] = []
    if is_whole and (top := parse_yaml(file, files[file], problems)):
        ExerciseReader(course, MemoryStorage(drafts)).read(top, replace(defaults, id=exercise.id, file=file))
    refuse_problems(problems)
    for name in files:
        if os.path.lexists(course.root / name):
            raise NotImportable(f"{name} exists already")
    for name, data in files.items():
        write_atomically(course.root / name, data)
