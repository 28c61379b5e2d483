"""Sorts the files of a folder or a download by whose they are."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from grader.intake.files import MAX_PROGRAM_MIB, File, Refused, is_archive
from grader.intake.handins import Place
from grader.intake.lms_layouts import lms_places
from grader.intake.names import ExerciseNames, squeezed, stem, without_copy_suffix
from grader.intake.sources import as_source, guess_extension, text_of
from grader.model.course import Course
from grader.model.errors import UsageError

_PLACEHOLDERS = {"id": "[^/]+?", "name": "[^/]+?", "exercise": "[^/]+?", "file": ".+"}
_TEACHERS_FILES = r"(?i)(readme|licen[cs]e|index)(\.\w+)?|.*\.(csv|tsv|xlsx?|ods|ya?ml|json|md|log)"


class Sorted(NamedTuple):
    places: list[Place]
    strays: list[File]
    """Files that are nobody's."""


def sort_files(files: Sequence[File], course: Course, label: str, known_ids: Collection[str]) -> Sorted:
    """`label` is the name of the folder or archive that held them."""
    levels = list(_levels(files, course))
    for inside, outside in reversed(levels):
        if found := lms_places(inside, known_ids):
            taken = {file for file, _ in found}
            # What a teacher added to a download, such as a late student's folder, counts too.
            tops = {file.path.partition("/")[0] for file in taken}
            rest = [f for f in inside if f not in taken and (f.name or f.path.partition("/")[0] not in tops)]
            plain = _plain(rest, course, is_flat=False)
            return Sorted([place for _, place in found] + plain.places, plain.strays + outside)
    inside, outside = levels[0]
    for deeper in levels[1:]:
        if not _is_wrapper(_top_folders(inside).pop(), deeper[0], course, label):
            break
        inside, outside = deeper
    plain = _plain(inside, course, _is_flat(inside, course))
    return Sorted(plain.places, plain.strays + outside)


def sort_by_pattern(files: Sequence[File], course: Course, pattern: str) -> Sorted:
    expression = _compiled(pattern)
    for inside, outside in _levels(files, course):
        matches = [(file, expression.fullmatch(file.path)) for file in inside if file.path]
        if any(match for _, match in matches):
            places = [_pattern_place(file, match.groupdict()) for file, match in matches if match]
            return Sorted(places, [file for file, match in matches if file.name and not match] + outside)
    example = next((f" such as {file.path}" for file in files if file.name), "")
    raise UsageError(f"The pattern {pattern} fits none of the files{example}.")


def _compiled(pattern: str) -> re.Pattern[str]:
    expression = ""
    seen = set()
    for piece in re.split(r"(\{\w*\}|\*)", pattern.replace("\\", "/").rstrip("/")):
        key = piece[1:-1] if piece.startswith("{") and piece.endswith("}") else None
        if key is None:
            expression += "[^/]*" if piece == "*" else re.escape(piece)
        elif key not in _PLACEHOLDERS:
            raise UsageError(
                f"A pattern cannot hold {piece}. It may hold {{id}}, {{name}}, {{exercise}}, {{file}} and *."
            )
        else:
            expression += f"(?P={key})" if key in seen else f"(?P<{key}>{_PLACEHOLDERS[key]})"
            seen.add(key)
    if not seen & {"id", "name"}:
        raise UsageError('A pattern needs {id} or {name}, as in: --pattern "{name}_{id}_{file}"')
    return re.compile(rf"{expression}(?:/(?P<below>.*)|(?:\.\w+)*)", re.IGNORECASE | re.DOTALL)


def _pattern_place(file: File, parts: dict[str, str | None]) -> Place:
    path = parts.get("file") or parts["below"]
    if exercise := parts.get("exercise"):
        path = exercise + file.name[len(stem(file.name)) :] if path is None else f"{exercise}/{path}"
    id = (parts.get("id") or parts.get("name") or "").strip()
    return Place(id, (parts.get("name") or id).strip(), file.moved(file.name if path is None else path))


def _levels(files: Sequence[File], course: Course) -> Iterator[tuple[Sequence[File], list[File]]]:
    """The files as they are, then from inside each lone folder, with the files that this leaves outside."""
    outside: list[File] = []
    while True:
        yield files, outside
        folders = _top_folders(files)
        beside = [file for file in files if file.path and "/" not in file.path]
        if len(folders) != 1 or any(_is_work(file, course) for file in beside):
            return
        start = len(folders.pop()) + 1
        files, outside = (
            [file.moved(file.path[start:]) for file in files if "/" in file.path],
            outside + beside,
        )


def _top_folders(files: Sequence[File]) -> set[str]:
    return {file.path.partition("/")[0] for file in files if "/" in file.path}


def _is_wrapper(folder: str, inside: Sequence[File], course: Course, label: str) -> bool:
    """Whether a lone folder holds the class, rather than one student's work."""
    names = ExerciseNames(course.exercise_ids)
    children = {file.path.partition("/")[0] for file in inside if file.path}
    if any(names.same_as(stem(child)) or stem(child).lower() in ("main", "src") for child in children):
        return False
    if squeezed(folder) in ("submissions", squeezed(without_copy_suffix(stem(label)))):
        return bool(children)
    return is_archive(label) and len(children) > 1


def _is_flat(files: Sequence[File], course: Course) -> bool:
    loose = sum(_is_work(file, course) for file in files if file.path and "/" not in file.path)
    return loose > 0 and loose >= len(_top_folders(files))


def _is_work(file: File, course: Course) -> bool:
    if (
        file.refusal
        or is_archive(file.name)
        or file.name.endswith(".ipynb")
        or as_source(file, course.languages)
    ):
        return True
    if file.name.lower().endswith(".txt") and file.size <= MAX_PROGRAM_MIB << 20:
        try:
            return guess_extension(text_of(file.read())) is not None
        except Refused:
            return True
    return False


def _plain(files: Sequence[File], course: Course, is_flat: bool) -> Sorted:
    """A folder or a file for each student. Among flat files, `anna.pdf` too is somebody's attempt."""
    places, strays = [], []
    for file in files:
        owner, slash, path = file.path.partition("/")
        if slash:
            places.append(Place(owner, owner, file.moved(path)))
        elif _is_work(file, course) or (is_flat and owner and not re.fullmatch(_TEACHERS_FILES, owner)):
            places.append(Place(stem(owner), stem(owner), file, is_loose=True))
        elif owner:
            strays.append(file)
    return Sorted(places, strays)
