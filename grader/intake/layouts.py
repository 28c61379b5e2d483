"""Sorts the files of a folder or a download by whose they are."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from grader.intake.files import File, Refused, is_archive
from grader.intake.handins import Place
from grader.intake.lms_layouts import lms_places
from grader.intake.names import ExerciseNames, squeezed, stem, without_copy_suffix
from grader.intake.sources import as_source, guess_extension, text_of
from grader.model.course import Course
from grader.model.run import MIB

_TEACHERS_FILES = r"(?i)(readme|licen[cs]e|index)(\.\w+)?|.*\.(csv|tsv|xlsx?|ods|ya?ml|json|md|log)"


class Sorted(NamedTuple):
    places: list[Place]
    strays: list[File]
    """Files that are nobody's."""


def sort_files(files: Sequence[File], course: Course, label: str, known_ids: Collection[str]) -> Sorted:
    """`label` is the name of the folder or archive that held them."""
    nested = list(levels(files, course))
    for inside, outside in reversed(nested):
        if found := lms_places(inside, known_ids):
            taken = {file for file, _ in found}
            # What a teacher added to a download, such as a late student's folder, counts too.
            tops = {file.path.partition("/")[0] for file in taken}
            rest = [f for f in inside if f not in taken and (f.name or f.path.partition("/")[0] not in tops)]
            plain = _plain(rest, course, is_flat=False)
            return Sorted([place for _, place in found] + plain.places, plain.strays + outside)
    inside, outside = nested[0]
    for deeper in nested[1:]:
        if not _is_wrapper(_top_folders(inside).pop(), deeper[0], course, label):
            break
        inside, outside = deeper
    plain = _plain(inside, course, _is_flat(inside, course))
    return Sorted(plain.places, plain.strays + outside)


def levels(files: Sequence[File], course: Course) -> Iterator[tuple[Sequence[File], list[File]]]:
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
    if is_archive(label):
        return len(children) > 1
    # On disk a lone folder is usually the first student to hand in, so it takes more to tell.
    return len(_top_folders([file for file in inside if names.same_as(stem(file.name))])) > 2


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
    if file.name.lower().endswith(".txt") and file.size <= MIB:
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
