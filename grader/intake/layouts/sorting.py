"""Sorts the files of a folder or a download by whose they are."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from grader.base import MIB, File, Refused, squeezed
from grader.intake.files.names import ExerciseNames, earlier_stems, stem
from grader.intake.files.screening import is_archive
from grader.intake.files.sources import as_source, guess_extension, text_of
from grader.intake.files.unpacking import Unpacker
from grader.intake.layouts.class_folders import MOST_CLASSES, NUMBERED_WORK, class_folders, is_main
from grader.intake.layouts.handins import Place
from grader.intake.layouts.lms import lms_places
from grader.model import Course

_TEACHERS_FILES = r"(?i)(readme|licen[cs]e|index)(\.\w+)?|.*\.(csv|tsv|xlsx?|ods|ya?ml|json|md|log)"
_PROJECT_FOLDERS = frozenset(("src", "env", "venv", ".venv"))


class Sorted(NamedTuple):
    places: list[Place]
    strays: list[File]
    """Files that are nobody's."""


def sort_files(files: Sequence[File], course: Course, label: str, known_ids: Collection[str]) -> Sorted:
    """`label` is the name of the folder or archive that held them."""
    if download := _as_download(files, course, known_ids):
        return download
    (inside, outside), *deeper = levels(files, course)
    for level in deeper:
        if not _is_wrapper(_top_folders(inside).pop(), level[0], course, label):
            break
        inside, outside = level
    places, strays = _as_classes(inside, course, known_ids) or _plain(
        inside, course, _is_flat(inside, course)
    )
    return Sorted(places, strays + outside)


def _as_download(files: Sequence[File], course: Course, known_ids: Collection[str]) -> Sorted | None:
    for inside, outside in reversed(list(levels(files, course))):
        if found := lms_places(inside, known_ids):
            taken = {file for file, _ in found}
            # What a teacher added to a download, such as a late student's folder, counts too.
            tops = {file.path.partition("/")[0] for file in taken}
            rest = [f for f in inside if f not in taken and (f.name or f.path.partition("/")[0] not in tops)]
            plain = _plain(rest, course, is_flat=False)
            return Sorted([place for _, place in found] + plain.places, plain.strays + outside)
    return None


def _as_classes(files: Sequence[File], course: Course, known_ids: Collection[str]) -> Sorted | None:
    """Where folders or archives hold whole downloads or classes, none of which may count as one student."""
    sizes: Counter[str] = Counter()
    for file in files:
        top, slash, _ = file.path.partition("/")
        if slash or is_archive(top):
            sizes[top] += file.size
    # Looking into every student's folder and archive would be slow, and a class is larger than a student.
    parts = _parts(files, {top for top, _ in sizes.most_common(MOST_CLASSES)}, course)
    if len(sizes) > len(parts):
        if not _downloads(parts, course, known_ids) and 2 * len(class_folders(parts, course)) <= len(parts):
            return None
        parts = _parts(files, sizes, course)
    classes = _downloads(parts, course, known_ids)
    if not classes:
        for top in class_folders(parts, course):
            places, strays = _plain(parts[top], course, is_flat=False)
            prefix = f"{top}/" if len(parts) > 1 else ""  # Each class may have its own Anna.
            classes[top] = Sorted(
                [p._replace(id=prefix + p.id, name=prefix + p.name) for p in places], strays
            )
    if not classes:
        return None
    result = _plain([f for f in files if f.path.partition("/")[0] not in classes], course, is_flat=False)
    owners = Counter(id for part in classes.values() for id in {place.id for place in part.places})
    for top, (places, strays) in classes.items():
        # Someone who is in two downloads has two `task.py`, and the teacher must be able to name one.
        result.places.extend(
            p._replace(file=p.file.moved(f"{top}/{p.file.path}")) if owners[p.id] > 1 else p for p in places
        )
        result.strays.extend(file.moved(f"{top}/{file.path}") for file in strays)
    return result


def _parts(files: Sequence[File], tops: Collection[str], course: Course) -> dict[str, list[File]]:
    """What each of these folders and archives holds."""
    parts: dict[str, list[File]] = {top: [] for top in sorted(tops)}
    for file in files:
        top, slash, path = file.path.partition("/")
        if top in parts:
            parts[top] += [file.moved(path)] if slash else Unpacker(course.legacy_encoding).opened(file)
    return parts


def _downloads(parts: dict[str, list[File]], course: Course, known_ids: Collection[str]) -> dict[str, Sorted]:
    found = {top: _as_download(inside, course, known_ids) for top, inside in parts.items()}
    return {top: download for top, download in found.items() if download and _is_surely_a_download(download)}


def _is_surely_a_download(download: Sorted) -> bool:
    """One student's own files may be named much as Canvas or Teams would name them."""
    systems = {place.system for place in download.places}
    names = {place.name for place in download.places if place.system}
    return len(names) > 1 or not systems & {"Canvas", "Teams", ""}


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
    if class_folders({folder: inside}, course):
        return True
    if any(names.same_as(stem(child)) or is_main(child) for child in children):
        return False
    if children & _PROJECT_FOLDERS or all(re.fullmatch(NUMBERED_WORK, child) for child in children):
        return False
    if squeezed(folder) in ("submissions", squeezed(earlier_stems(stem(label))[-1])):
        return True
    # On disk a lone folder is usually the first student to hand in.
    return is_archive(label) and len(children) > 1


def _is_flat(files: Sequence[File], course: Course) -> bool:
    loose = sum(_is_work(file, course) for file in files if file.path and "/" not in file.path)
    return loose > 0 and loose >= len(_top_folders(files))


def _is_work(file: File, course: Course) -> bool:
    if file.refusal or is_archive(file.name) or as_source(file, course.languages):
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
