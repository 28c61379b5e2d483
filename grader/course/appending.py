"""Adds cases to an exercise's file, and leaves every other byte of it as it was."""

import contextlib
import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from grader.base import UsageError
from grader.base.atomic_files import write_atomically
from grader.base.yaml.editing import EditableYaml
from grader.base.yaml.nodes import Node
from grader.course.reading.cases import MAX_CASES, CaseReader, as_input
from grader.course.storage import FolderStorage, Unreadable
from grader.course.writing import case_definition
from grader.model import Case, Exercise, Whitespace


def append_cases(course_root: Path, exercise: Exercise, cases: Sequence[Case]) -> None:
    """Changes nothing unless the new text reads back as the old cases followed by the new.

    Large inputs go into new files, in a folder beside the YAML.
    """
    if not cases:
        return
    storage = FolderStorage(course_root)
    refusal = f"Cannot add cases to {exercise.file}, so it is unchanged"
    try:
        file = EditableYaml(storage.read(exercise.file))
    except Unreadable as error:
        raise UsageError(f"{refusal}: it {error}.") from error
    if file.top is None or "cases" not in file.top.entries():
        raise UsageError(f"{refusal}: it has no readable `cases:`.")
    old = file.top.entries()["cases"]
    if len(old.items()) + len(cases) > MAX_CASES:
        raise UsageError(f"{refusal}: an exercise may have {MAX_CASES} cases.")
    cases = _fitting(cases, old)
    with contextlib.ExitStack() as undo:
        store = partial(_store, course_root / "testcases", exercise.id, undo)
        definitions = [case_definition(case, exercise.limits, partial(store, case.name)) for case in cases]
        for draft, added in file.with_items(
            "cases", definitions, exercise.compare.whitespace is Whitespace.EXACT
        ):
            if CaseReader(exercise, storage).read_all(added) == tuple(cases):
                write_atomically(course_root / exercise.file, draft)
                undo.pop_all()
                return
    raise UsageError(f"{refusal}. Write its `cases:` as a plain list, and end the file with a line break.")


def _store(top: Path, folder: str, undo: contextlib.ExitStack, stem: str, extension: str, data: bytes) -> str:
    """Under a name that nothing has yet."""
    name, copy = f"{folder}/{stem}.{extension}", 1
    while os.path.lexists(top / name):
        copy += 1
        name = f"{folder}/{stem}-{copy}.{extension}"
    try:
        if not (top / folder).is_dir():
            (top / folder).mkdir()
            undo.callback((top / folder).rmdir)
        with (top / name).open("xb") as file:
            undo.callback((top / name).unlink)
            file.write(data)
    except OSError as error:
        raise UsageError(f"Cannot write {top / name}, so no case was added: {error.strerror}.") from error
    return name


def _fitting(cases: Sequence[Case], old: Node) -> list[Case]:
    """With names that no other case has, written or implied."""
    items = old.items()
    taken = {item.entries()["name"].text() for item in items if "name" in item.entries()}
    taken |= {f"case-{number}" for number in range(1, len(items) + 1)}
    fitting = []
    for case in cases:
        name = wanted = " ".join(case.name.split()) or "added"
        copy = 1
        while name in taken:
            copy += 1
            name = f"{wanted}-{copy}"
        taken.add(name)
        fitting.append(replace(case, name=name, input=as_input(case.input, adds_newline=False)))
    return fitting
