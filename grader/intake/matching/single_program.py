"""One program on disk, with the files beside it that it needs."""

import re
from pathlib import Path

from grader.base import File, Refused, UsageError, closest, file_on_disk, say
from grader.intake.files.folders import list_folder
from grader.intake.files.screening import require_program_size
from grader.intake.files.sources import SourceFile, as_source, in_utf8
from grader.intake.matching.assembling import assemble, mentioned_words
from grader.model import Course, Exercise, Program

_TEACHERS_FOLDERS = ("testcases", "reference", "submissions")
_PACKAGE_DEPTH = 4


def require_file(path: Path) -> None:
    if path.is_file():
        return
    # A beginner leaves out the ending, or Notepad adds one.
    names = sorted(other.name for other in path.parent.glob("[!.]*") if other.is_file())
    longer = next((name for name in names if name.lower().startswith(f"{path.name.lower()}.")), None)
    if close := longer or closest(path.name, names):
        meant = str(path.parent / close)
        raise UsageError(say("There is no file {file}. Did you mean {close}?", file=str(path), close=meant))
    raise UsageError(say("There is no file {file}.", file=str(path)))


def read_program(path: Path, course: Course, exercise: Exercise) -> Program:
    """The same program that `grade` would make of this file."""
    require_file(path)
    entry = as_source(file_on_disk(str(path), path.name, path.stat().st_size), course.languages)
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
        return in_utf8(_with_neighbours(entry, path.resolve().parent, course, exercise), course)
    except Refused as refused:
        raise UsageError(refused.reason) from refused


def _with_neighbours(entry: SourceFile, folder: Path, course: Course, exercise: Exercise) -> Program:
    """The folder may be a whole desktop, so only subfolders that the program names are looked into."""
    private = {course.root.resolve() / name for name in _TEACHERS_FOLDERS}
    top = _project_folder(entry, folder)
    own: list[File] = []
    if top != folder and not private & {top, folder}:
        prefix = folder.relative_to(top).as_posix() + "/"
        own = list_folder(str(folder), course.legacy_encoding, prefix, _PACKAGE_DEPTH)
        entry = SourceFile(entry.file.moved(prefix + entry.file.path), entry.language, entry.extension)
        folder = top
    is_flat_class = folder in private and folder.name == "submissions"
    files = [] if is_flat_class else list_folder(str(folder), course.legacy_encoding, depth=0)
    closed = {file.path[:-1] for file in files if not file.name}
    files += own
    closed -= {path.relative_to(folder).parts[0] for path in private if folder in path.parents}
    while True:
        program = _assembled(entry, files, course, exercise)
        opened = closed & mentioned_words(program) if closed else set()
        if not opened:
            return program
        closed -= opened
        for name in sorted(opened):
            files += list_folder(str(folder / name), course.legacy_encoding, f"{name}/", _PACKAGE_DEPTH)


def _project_folder(entry: SourceFile, folder: Path) -> Path:
    """Above a Java package, and above `src` in languages that reach files beside it."""
    require_program_size([entry.file])
    if entry.language.id == "java" and (package := re.search(r"\bpackage\s+([\w.]+)", entry.code)):
        names = tuple(package[1].split("."))
        if folder.parts[-len(names) :] == names:
            return folder.parents[len(names) - 1]
    return folder.parent if folder.name == "src" and entry.language.id != "python" else folder


def _assembled(entry: SourceFile, files: list[File], course: Course, exercise: Exercise) -> Program:
    sources, others = [], []
    for file in files:
        if file.name and file.path != entry.file.path:
            if source := as_source(file, course.languages):
                sources.append(source)
            else:
                others.append(file)
    return assemble(entry, sources, others, exercise).program
