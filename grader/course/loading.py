"""Loads a course from its folder or its bundle."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from grader.base import (
    CourseError,
    Message,
    Problem,
    UsageError,
    closest,
    counting_order,
    listed,
    quoted,
    say,
)
from grader.base.yaml.nodes import Node
from grader.course.reading.exercises import ExerciseReader, is_draft
from grader.course.reading.settings import read_course_settings
from grader.course.reading.shared_settings import is_known_format
from grader.course.storage import FolderStorage, Storage, Unreadable, archive_storage
from grader.model import Course, Exercise

MAX_PROBLEMS_PER_FILE = 100


def load_course(path: Path, only: Sequence[str] = ()) -> Course:
    """Raises `CourseError` with every problem. Exercises outside a non-empty `only` are not even read."""
    return _load(_open(path), path, only)


def files_of_course(root: Path) -> set[Path]:
    """Every file that any exercise reads, even one with mistakes. Some may lie outside the usual folders."""
    storage = FolderStorage(root)
    with contextlib.suppress(UsageError):
        _load(storage, root, ())
    return {root / name for name in storage.names_read}


def _load(storage: Storage, path: Path, only: Sequence[str]) -> Course:
    problems: list[Problem] = []
    files = _exercise_files(storage, problems)
    if not files:
        absence = _not_a_course(path)
        raise UsageError("\n".join(map(str, [*problems, absence])) if problems else absence)
    course, defaults = _read_settings(storage, path, problems)
    course = replace(course, exercise_ids=tuple(files), were_named=bool(only))
    reader = ExerciseReader(course, storage)
    exercises, drafts = [], []
    for exercise_id in _chosen(files, only):
        if top := _parse(storage, files[exercise_id], problems):
            if not is_draft(top):
                exercises.append(reader.read(top, replace(defaults, id=exercise_id, file=files[exercise_id])))
            else:
                drafts.append(Problem(files[exercise_id], None, "left out: it has `draft: true`."))
    if not exercises:
        problems += drafts
    elif only:
        problems += (replace(draft, is_warning=True) for draft in drafts)
    if not all(problem.is_warning for problem in problems):
        raise CourseError(_tidy(problems))
    return replace(course, exercises=tuple(exercises), warnings=_tidy(problems))


def load_outline(path: Path) -> Course:
    """The settings and the exercises' ids, with no exercise read. `load_course` reports the mistakes."""
    storage = _open(path)
    course, _ = _read_settings(storage, path, [])
    return replace(course, exercise_ids=tuple(_exercise_files(storage, [])))


def load_packages(path: Path) -> tuple[str, ...]:
    """All that the course names. Exercises are not read further, so one with a mistake counts too."""
    from grader.course.reading.packages import read_packages

    storage = _open(path)
    shared = _read_settings(storage, path, [])[1].packages
    tops = (_parse(storage, file, []) for file in _exercise_files(storage, []).values())
    own = [
        read_packages(top.value["packages"], shared) if "packages" in top.value else shared
        for top in tops
        if top and isinstance(top.value, dict) and not is_draft(top)
    ]
    return tuple(dict.fromkeys(package for packages in own or [shared] for package in packages))


def load_defaults(root: Path) -> tuple[Course, Exercise]:
    """The settings, and what each exercise inherits from them. The folder may be empty or absent."""
    problems: list[Problem] = []
    settings = _read_settings(FolderStorage(root), root, problems)
    if not all(problem.is_warning for problem in problems):
        raise CourseError(_tidy(problems))
    return settings


def _open(path: Path) -> Storage:
    return archive_storage(path)[0] if path.is_file() else FolderStorage(path)


def course_above(path: Path) -> Path | None:
    return next((folder for folder in path.absolute().parents if (folder / "testcases").is_dir()), None)


def _not_a_course(path: Path) -> Message:
    place = str(path.absolute())
    if above := course_above(path):
        return say(
            "{place} has no exercises (testcases/NAME.yaml). "
            "There is a course in {above}: go there, or name it with --course.",
            place=place,
            above=str(above),
        )
    return say(
        "{place} has no exercises (testcases/NAME.yaml). "
        "Go to the course's folder, name it with --course, or start one with `grader init`.",
        place=place,
    )


def _exercise_files(storage: Storage, problems: list[Problem]) -> dict[str, str]:
    """Paths by exercise id, in the order that people count: task2 before task10."""
    files: dict[str, tuple[str, str]] = {}
    for name, is_folder in storage.listing("testcases").items():
        stem, _, extension = name.rpartition(".")
        path = f"testcases/{name}"
        if name.lower().endswith((".yaml.txt", ".yml.txt")):
            problems.append(Problem(path, None, "not read. Remove `.txt` from its name.", is_warning=True))
        elif not is_folder and extension.lower() in ("yaml", "yml"):
            _, first = files.setdefault(stem.lower(), (stem, path))
            if first != path:
                problems.append(Problem(path, None, f"{first} is the same exercise. Remove or rename one."))
    return dict(sorted(files.values(), key=lambda file: counting_order(file[0])))


def _chosen(files: dict[str, str], only: Sequence[str]) -> list[str]:
    known = {exercise_id.lower() for exercise_id in files}
    for name in only:
        if name.lower() not in known:
            raise UsageError(_no_such_exercise(name, list(files)))
    wanted = {name.lower() for name in only} or known
    return [exercise_id for exercise_id in files if exercise_id.lower() in wanted]


def _no_such_exercise(name: str, ids: Sequence[str]) -> Message:
    names = listed(ids, 20)
    if close := closest(name, ids):
        return say(
            "There is no exercise {name}. Did you mean {close}? The course has: {names}",
            name=quoted(name),
            close=quoted(close),
            names=names,
        )
    return say("There is no exercise {name}. The course has: {names}", name=quoted(name), names=names)


def _read_settings(storage: Storage, root: Path, problems: list[Problem]) -> tuple[Course, Exercise]:
    settings = Course(root, ()), Exercise("", ())
    names = [name for name in storage.listing("") if name.lower().startswith(("grader.yaml", "grader.yml"))]
    for name in names:
        if name.lower().endswith(".txt"):
            problems.append(Problem(name, None, "not read. Remove `.txt` from its name.", is_warning=True))
    names = [name for name in names if name.lower() in ("grader.yaml", "grader.yml")]
    if names[1:]:
        problems.append(Problem(names[1], None, f"there is also {names[0]}. Keep one."))
    # Read twice, since the file may name the very encoding that it is saved in.
    for found in ([], problems):
        if names and (top := _parse(storage, names[0], found)):
            settings = read_course_settings(top, root)
            storage.legacy_encoding = settings[0].legacy_encoding
    return settings


def _parse(storage: Storage, name: str, problems: list[Problem]) -> Node | None:
    try:
        top = storage.read_yaml(name, problems)
    except Unreadable as error:
        problems.append(Problem(name, None, f"the file {error}."))
        return None
    return top if top and is_known_format(top) else None


def _tidy(problems: list[Problem]) -> tuple[Problem, ...]:
    """In the order of their lines, each once, and not so many that the first scroll out of sight."""
    by_file: dict[str, list[Problem]] = {}
    for problem in dict.fromkeys(problems):
        by_file.setdefault(problem.file, []).append(problem)
    tidied: list[Problem] = []
    for file, found in by_file.items():
        found.sort(key=lambda problem: problem.is_warning)
        kept, rest = found[:MAX_PROBLEMS_PER_FILE], found[MAX_PROBLEMS_PER_FILE:]
        tidied += sorted(kept, key=lambda problem: problem.line or 0)
        if rest:
            tidied.append(Problem(file, None, f"and {len(rest)} more.", rest[0].is_warning))
    return tuple(tidied)
