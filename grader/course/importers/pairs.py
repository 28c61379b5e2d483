"""Folders of `NAME.in` with `NAME.out` or `NAME.ans`: one exercise a folder."""

import posixpath
from dataclasses import replace

from grader.course.importers.source import Conversion, ImportSource, exercise_id, join
from grader.model import Exercise, language_of

_ANSWER_FOLDERS = {"in": "out", "input": "output", "inputs": "outputs"}
_HIDDEN_FOLDERS = {"secret", "hidden", "private", "ukryte"}
# These sort one exercise's tests; any other folder is an exercise of its own.
_TEST_FOLDERS = {
    *_ANSWER_FOLDERS,
    *_HIDDEN_FOLDERS,
    *("test", "tests", "testcases", "testy", "data", "sample", "samples", "examples", "public", "jawne"),
}


def find(source: ImportSource) -> list[str]:
    return list(dict.fromkeys(_home(path) for path in source.paths if path.lower().endswith(".in")))


def convert(source: ImportSource, home: str) -> list[Conversion]:
    inputs = [path for path in source.paths if path.lower().endswith(".in") and _home(path) == home]
    stems = [posixpath.basename(path)[:-3] for path in inputs]
    are_stems_unique = len(set(stems)) == len(stems)
    by_lower_case = {path.lower(): path for path in source.paths}
    cases, answers = [], set()
    for path, stem in zip(inputs, stems, strict=True):
        inner = path[len(home) : -3].lstrip("/")
        its_answers = [
            name if source.has(name) else by_lower_case.get(name.lower(), name)
            for name in _answer_paths(path)
        ]
        answers.update(its_answers)
        case = source.case(stem if are_stems_unique else inner, path, its_answers)
        cases.append(replace(case, hidden=not _HIDDEN_FOLDERS.isdisjoint(path.lower().split("/")[:-1])))
    name = "-".join(part for part in home.split("/") if part.lower() not in _TEST_FOLDERS) or source.name
    conversion = Conversion(
        home or source.name, Exercise(exercise_id(name), tuple(cases)), has_comparison=False
    )
    beside = (join(home, name) for name in source.storage.listing(home))
    source.offer_solutions(
        conversion, (path for path in beside if language_of(path, source.course.languages))
    )
    for path in source.paths:
        if path.lower().endswith((".out", ".ans")) and path not in answers and _home(path) == home:
            conversion.notes.append(f"{path} has no .in file, and is left out.")
    return [conversion]


def _home(path: str) -> str:
    folder = posixpath.dirname(path)
    while (name := posixpath.basename(folder).lower()) in _TEST_FOLDERS or name in _ANSWER_FOLDERS.values():
        folder = posixpath.dirname(folder)
    return folder


def _answer_paths(input_path: str) -> list[str]:
    folder, name = posixpath.split(input_path[:-3])
    above, last = posixpath.split(folder)
    folders = [folder, join(above, _ANSWER_FOLDERS.get(last.lower(), last))]
    # Where both exist, `.out` is some program's output and `.ans` is the answer.
    return [join(place, name + ending) for ending in (".ans", ".out") for place in folders]
