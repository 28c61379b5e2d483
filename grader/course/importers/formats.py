"""Recognises a source's format, and converts all that it holds."""

import os
from dataclasses import replace
from pathlib import Path

from grader.base import UsageError
from grader.course.importers import assignments, coderunner, exercism, kattis, nauka, pairs, sinol
from grader.course.importers.notebooks import nbgrader, otter
from grader.course.importers.source import Conversion, ImportSource, NotImportable, exercise_id
from grader.course.storage import FolderStorage, Unreadable, archive_storage
from grader.model import Course, Exercise

# In the order of recognition: the packages hold .in files too, and a track's JSON has "exercises".
IMPORTERS = {
    "kattis": (kattis.find, kattis.convert),
    "sinol": (sinol.find, sinol.convert),
    "exercism": (exercism.find, exercism.convert),
    "nauka": (nauka.find, nauka.convert),
    "coderunner": (coderunner.find, coderunner.convert),
    "nbgrader": (nbgrader.find, nbgrader.convert),
    "otter": (otter.find, otter.convert),
    "pytest": (assignments.find, assignments.convert),
    "pairs": (pairs.find, pairs.convert),
}


def convert_source(path: Path, course: Course, format_name: str | None = None) -> list[Conversion]:
    """Every exercise found, each with an id of its own. `course` is where they are going."""
    try:
        source = _open(Path(os.path.abspath(path)), course)
        for name, (find, convert) in IMPORTERS.items():
            if format_name in (None, name) and (origins := find(source)):
                conversions = []
                for origin in origins:
                    try:
                        conversions += convert(source, origin)
                    except NotImportable as error:
                        blank = Exercise(exercise_id(source.folder_name(origin)), ())
                        conversions.append(Conversion(origin or source.name, blank, refusal=str(error)))
                if conversions:
                    return _with_distinct_ids(conversions)
    except Unreadable as error:
        raise UsageError(f"{path} {error}. Name the folder that holds the exercises.") from error
    except NotImportable as error:
        raise UsageError(f"{error}.") from error
    raise UsageError(
        f"Found no {f'{format_name} ' if format_name else ''}exercises in {path}. These can be imported: "
        ".in files with .out or .ans, Kattis packages (problem.yaml), sinol packages (config.yml and in/), "
        "test_*.py beside a solution, Exercism's Python exercises (.meta/config.json), "
        "nbgrader's and otter's notebooks, "
        "Moodle XML with CodeRunner questions, and Nauka-Programowania's JSON."
    )


def _open(path: Path, course: Course) -> ImportSource:
    is_document = path.suffix.lower() in (".xml", ".json", ".ipynb")
    if path.is_file() and not is_document:
        archive, wrapper = archive_storage(path)
        return ImportSource(archive, wrapper or path.name.partition(".")[0], course)
    root = path.parent if path.is_file() else path
    if root.name == nauka.FOLDER:
        # Its solutions lie beside that folder.
        root = root.parent
    return ImportSource(FolderStorage(root), root.name, course, "/".join(path.relative_to(root).parts))


def _with_distinct_ids(conversions: list[Conversion]) -> list[Conversion]:
    taken = set()
    for conversion in conversions:
        name = wanted = conversion.exercise.id
        copy = 1
        while name in taken:
            copy += 1
            name = f"{wanted}-{copy}"
        if not conversion.refusal:
            taken.add(name)
        if name != wanted and conversion.exercise.starter and conversion.exercise.starter.is_notebook:
            conversion.notes.append(
                f"Another notebook is named {wanted} too, so grade this with `-e {name}`."
            )
        conversion.exercise = replace(conversion.exercise, id=name)
    return conversions
