"""One program on disk, with the folder around it."""

import contextlib
import os
import re
from pathlib import Path

from grader.base import MIB, File, Refused, UsageError, closest, file_on_disk, say
from grader.intake.files.folders import list_folder
from grader.intake.files.names import ExerciseNames, earlier_stems, stem
from grader.intake.files.notebooks import NotebookReader, is_named_as_notebook, renamed_notebook
from grader.intake.files.screening import (
    MAX_FILES,
    MAX_PROGRAM_MIB,
    require_program_size,
    without_environments,
)
from grader.intake.files.sources import SourceFile, as_source
from grader.intake.matching.choices import Work
from grader.intake.matching.entry_points import likeliest, teachers_start
from grader.intake.matching.inventory import Inventory, exercise_named_by
from grader.intake.matching.parts import Parts
from grader.model import Course, Exercise, Submission

_PRIVATE = ("testcases", "reference", "submissions", "grader.yaml", "decisions.yaml")
_HARMLESS = (".txt", ".dat", ".in", ".c", ".cpp", ".cc", ".cxx", ".java")
"""What may come unasked from a folder that holds more than a student's work."""


def require_file(path: Path) -> None:
    if path.is_file():
        return
    if path.is_dir():
        raise UsageError(say("{file} is a folder. Name the program's main file in it.", file=str(path)))
    # A beginner leaves out the ending, or Notepad adds one.
    names = sorted(other.name for other in path.parent.glob("[!.]*") if other.is_file())
    longer = next((name for name in names if name.lower().startswith(f"{path.name.lower()}.")), None)
    if close := longer or closest(path.name, names):
        meant = str(path.parent / close)
        raise UsageError(say("There is no file {file}. Did you mean {close}?", file=str(path), close=meant))
    raise UsageError(say("There is no file {file}.", file=str(path)))


def read_submission(path: Path, course: Course, exercise: Exercise) -> Submission:
    """The same program that `grade` would make of this file."""
    require_file(path)
    file = file_on_disk(str(path), path.name, path.stat().st_size)
    with contextlib.suppress(Refused):
        if path.suffix in (".txt", ".json") and renamed_notebook(file):
            file = file.moved(f"{stem(path.name)}.ipynb")
    file = NotebookReader().converted(file)
    if file.refusal:
        raise UsageError(file.refusal)
    entry = as_source(file, course.languages)
    if entry is None:
        endings = ", ".join(ending for language in course.languages for ending in language.extensions)
        raise UsageError(
            say(
                "{file} is not a program. Its name should end in one of: {endings}",
                file=path.name,
                endings=endings,
            )
        )
    try:
        require_program_size([entry.file])
        entry, work = _with_folder(entry, path.resolve().parent, course, exercise)
        # Checking a module checks the program that the teacher starts.
        beside = [source for source in work.files.sources if source.file.folder == entry.file.folder]
        starts = teachers_start(beside, [entry], work.files, exercise)
        starts = starts and likeliest(starts, work.files, exercise)
        if len(starts) == 1 and entry.file.path in Parts(starts[0], work.files, work.may_come).paths:
            entry = starts[0]
        return work.submission(entry, work.assembled(entry), ())
    except Refused as refused:
        raise UsageError(refused.reason) from refused


def _with_folder(
    entry: SourceFile, folder: Path, course: Course, exercise: Exercise
) -> tuple[SourceFile, Work]:
    """Of a whole desktop, or of the course, only the subfolders that the program names are read."""
    root = course.root.resolve()
    top = _project_folder(entry, folder, root)
    home = "".join(f"{name}/" for name in folder.relative_to(top).parts)
    entry = SourceFile(entry.file.moved(home + entry.file.path), entry.language, entry.extension)
    private = {root / name for name in _PRIVATE}
    files: list[File] = []
    opened: set[str] = set()
    closed = {home[: at + 1] for at, letter in enumerate(home) if letter == "/"} | {""}

    def open_folders(paths: set[str]) -> None:
        for path in sorted(paths):
            found = list_folder(str(top / path), course.legacy_encoding, path, depth=None)
            found = [file for file in found if top / file.path not in private]
            files.extend(file for file in found if file.name and file.path != entry.file.path)
            closed.update(file.path for file in found if file.path and not file.name)
            opened.add(path)

    # In a flat class the neighbours are classmates.
    closed -= {""} if folder == root / "submissions" else set()
    open_folders(set(closed))
    is_own = folder not in (root, *root.parents, *private)
    # Above the file's own folder there may be anything, unless it is known to be one student's.
    own = "" if top.parent == root / "submissions" else home
    while is_own and (below := {path for path in closed - opened if path.startswith(own)}):
        is_own = len(files) + 10 * len(closed) <= MAX_FILES
        open_folders({min(below, key=len)} if is_own else set())
    names = ExerciseNames(course.exercise_ids, course.exercises)

    def may_come(file: File) -> bool:
        if not (is_own and file.path.startswith(own)) and not (
            file.folder == home and file.name.endswith(_HARMLESS)
        ):
            return False
        return not as_source(file, course.languages) or exercise_named_by(file.name, names) in (
            None,
            exercise.id,
        )

    while True:
        inventory = _inventory(entry, without_environments(files, lambda name: False), course)
        words = {word for part in Parts(entry, inventory, may_come).sources for word in part.words}
        words |= {"include"} if home == "src/" else set()
        named = {path for path in closed - opened if words.issuperset(re.findall(r"\w+", Path(path).name))}
        if not named or len(closed) > MAX_FILES:
            return entry, Work(inventory, exercise, course, may_come)
        open_folders(named)


def _project_folder(entry: SourceFile, folder: Path, root: Path) -> Path:
    """The student's folder in a class. Else above a package, `src`, or a file that looks upwards."""
    if root / "submissions" in folder.parents:
        return next(each for each in (folder, *folder.parents) if each.parent == root / "submissions")
    if folder == root or (folder.parent == root and folder.name in _PRIVATE):
        return folder
    if entry.language.id == "java" and (package := re.search(r"\bpackage\s+([\w.]+)", entry.code)):
        names = tuple(package[1].split("."))
        if folder.parts[-len(names) :] == names:
            return folder.parents[len(names) - 1]
    looks_up = re.search(r"""["'/\\]\.\.["'/\\]|sys\.path|__file__""", entry.text) or any(
        os.path.isdir(folder.parent / name) for name in re.findall(r"(?m)^(?:from|import) +(\w+)", entry.text)
    )
    is_inner = folder.name == "src" or (folder / "__init__.py").is_file()
    return folder.parent if looks_up or is_inner else folder


def _inventory(entry: SourceFile, files: list[File], course: Course) -> Inventory:
    inventory = Inventory([entry], [], [])
    notebooks = NotebookReader()
    for file in files:
        if is_named_as_notebook(file.name):
            # A folder of downloads may hold many, each slow to read.
            if earlier_stems(stem(file.name))[-1] not in entry.uses:
                continue
            file = notebooks.converted(file)
        if (source := as_source(file, course.languages)) and file.size <= MAX_PROGRAM_MIB * MIB:
            inventory.sources.append(source)
        elif not file.refusal:
            inventory.others.append(file)
    return inventory
