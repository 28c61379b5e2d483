"""Writes a course's model as files. Bundles, autograders and imported courses are all written here."""

import dataclasses
from collections.abc import Callable, Sequence
from enum import Enum
from typing import Any

from grader.base import UsageError
from grader.base.yaml.dumping import dump_yaml
from grader.course.reading.programs import main_file
from grader.course.reading.shared_settings import FORMAT
from grader.kinds import kinds_in
from grader.model import (
    BUILT_IN_LANGUAGES,
    Case,
    Comparison,
    Course,
    Exercise,
    Grid,
    Language,
    Level,
    Limits,
    Mistake,
    Program,
    RubricItem,
)

MAX_INLINE_CHARACTERS = 2000
Store = Callable[[str, bytes], str]
"""Keeps data in a file beside the YAML, under about the given name, and returns its path."""


def course_files(course: Course) -> dict[str, bytes]:
    """Contents by relative path."""
    files = {"grader.yaml": dump_yaml(_settings(course)).encode()}
    for exercise in course.exercises:
        files |= exercise_files(exercise, course.languages, Comparison())
    return files


def exercise_files(
    exercise: Exercise, languages: Sequence[Language], inherited: Comparison
) -> dict[str, bytes]:
    """`inherited` is the comparison that the course's `grader.yaml` sets."""
    keys: dict[str, object] = {}
    files: dict[str, bytes] = {}
    for kind in kinds_in(exercise):
        exercise, more_keys, more_files = kind.written(exercise)
        keys, files = keys | more_keys, files | more_files
    writer = _ExerciseWriter(exercise, languages, inherited)
    definition = dump_yaml(
        {key: value for key, value in writer.definition().items() if value != [] or not keys} | keys
    )
    return writer.files | files | {f"testcases/{exercise.id}.yaml": definition.encode()}


def case_definition(case: Case, limits: Limits, store: Store | None = None) -> dict[str, Any]:
    keys: dict[str, Any] = {}
    for key, value in _changes(case, type(case)("", limits=limits)).items():
        if key in ("input", "output") and store and _belongs_in_file(value):
            keys[f"{key}_file"] = store("in" if key == "input" else "out", value.encode())
        elif key == "input":
            is_one_line = value.strip() and value.find("\n") == len(value) - 1
            keys[key] = value.removesuffix("\n") if is_one_line else value
        elif key in ("files", "output_files"):
            keys[key] = {name: _file_definition(name, content, store) for name, content in value.items()}
        elif key == "limits":
            keys[key] = _changes(value, limits)
        elif key != "line":
            keys[key] = value
    if case.input and not case.input.endswith("\n"):
        keys["final_newline"] = False
    return keys


def _belongs_in_file(text: str) -> bool:
    # Reading a text file drops these two.
    return len(text) > MAX_INLINE_CHARACTERS and "\r\n" not in text and not text.startswith("\ufeff")


def _file_definition(name: str, content: str | bytes | None, store: Store | None) -> object:
    if content is None:
        return None
    try:
        text = content if isinstance(content, str) else content.decode()
    except UnicodeDecodeError:
        if store is None or isinstance(content, str):
            raise UsageError(f"{name} is not text, so it cannot be written into YAML.") from None
        return {"file": store("data", content)}
    return {"file": store("data", text.encode())} if store and _belongs_in_file(text) else text


def data_folder(exercise: Exercise) -> str:
    """Below `testcases/`: where the files are written that several of its cases have."""
    return f"{exercise.id}/files/"


def _shared_files(cases: Sequence[Case]) -> dict[str, bytes]:
    """To be stored once. They are taken from one case, so that their names cannot clash."""
    fullest = max((case.files for case in cases), key=len, default={})
    return {
        name: data
        for name, data in fullest.items()
        if sum(case.files.get(name) == data for case in cases) > 1
    }


def _changes(value: Any, default: Any) -> dict[str, Any]:
    """The fields of a dataclass that differ from those of `default`. YAML's keys bear the same names."""
    pairs = ((field.name, getattr(value, field.name)) for field in dataclasses.fields(value))
    return {
        name: item.value if isinstance(item, Enum) else item
        for name, item in pairs
        if item != getattr(default, name)
    }


def _rubric_entry(entry: RubricItem | Level) -> dict[str, Any]:
    keys = {key: value for key, value in vars(entry).items() if value not in ("", ())}
    return keys | ({"levels": list(map(_rubric_entry, keys["levels"]))} if "levels" in keys else {})


def _settings(course: Course) -> dict[str, Any]:
    plain = Course(
        course.root, course.exercises, course.exercise_ids, course.were_named, warnings=course.warnings
    )
    keys = _changes(course, plain)
    if "readable" in keys:
        keys["readable"] = [str(folder) for folder in course.readable]
    if "grade_bands" in keys:
        keys["grade_bands"] = dict(course.grade_bands)
    if "languages" in keys:
        built_in = {language.id: language for language in BUILT_IN_LANGUAGES}
        keys["languages"] = {
            language.id: _changes(language, built_in.get(language.id, Language(language.id, "", (), ())))
            for language in course.languages
            if language not in BUILT_IN_LANGUAGES
        }
    return {"format": FORMAT, **keys}


class _ExerciseWriter:
    def __init__(self, exercise: Exercise, languages: Sequence[Language], inherited: Comparison) -> None:
        self.exercise = exercise
        self.languages = languages
        self.inherited = inherited
        self.files: dict[str, bytes] = {}
        self.shared = _shared_files(exercise.cases)

    def definition(self) -> dict[str, Any]:
        exercise = self.exercise
        keys: dict[str, Any] = {}
        plain = Exercise(exercise.id, exercise.cases, exercise.file, compare=self.inherited)
        for key, value in _changes(exercise, plain).items():
            if (written := self._value(key, value)) is not None:
                keys[key] = written
        return keys | {"cases": [self._case(case, number) for number, case in enumerate(exercise.cases, 1)]}

    def _value(self, key: str, value: Any) -> object:
        match key:
            case "compare":
                return _changes(value, self.inherited)
            case "limits":
                return _changes(value, Limits())
            case "pictures":
                self.files |= value
                return None
            case "time_factors":
                return dict(value)
            case "grid":
                return _changes(value, Grid()) or True
            case "reference" | "starter":
                return self._solution(key, value.as_saved)
            case "checker" | "interactor" | "generator":
                file = self._program("reference", f"{self.exercise.id}.{key}", value.program)
                return {"file": file, **_changes(value, type(value)(value.program))}
            case "rubric":
                return [_rubric_entry(item) for item in value]
            case "mistakes":
                return [self._mistake(mistake, number) for number, mistake in enumerate(value, 1)]
        return value

    def _case(self, case: Case, number: int) -> dict[str, Any]:
        def store(extension: str, data: bytes) -> str:
            stem = f"{self.exercise.id}/{number}"
            while f"testcases/{stem}.{extension}" in self.files:
                stem += "b"
            self.files[f"testcases/{stem}.{extension}"] = data
            return f"{stem}.{extension}"

        own = {name: data for name, data in case.files.items() if self.shared.get(name) != data}
        keys = case_definition(dataclasses.replace(case, files=own), self.exercise.limits, store)
        for name in sorted(case.files.keys() - own.keys()):
            path = data_folder(self.exercise) + name
            self.files[f"testcases/{path}"] = case.files[name]
            keys.setdefault("files", {})[name] = {"file": path}
        if case.name == f"case-{number}":
            del keys["name"]
        return keys

    def _mistake(self, mistake: Mistake, number: int) -> dict[str, Any]:
        keys: dict[str, Any] = {"name": mistake.name, "advice": mistake.advice}
        if mistake.program:
            keys["file"] = self._program("reference", f"{self.exercise.id}.mistake-{number}", mistake.program)
        if mistake.answers or not mistake.program:
            keys["answers"] = dict(mistake.answers)
        return keys

    def _solution(self, top: str, program: Program) -> str | None:
        """What to write in the YAML: nothing, where the program is found by the exercise's id."""
        if len(program.files) == 1 and program.entry.rpartition(".")[0].lower() == self.exercise.id.lower():
            self.files[f"{top}/{program.entry}"] = program.source
            return None
        path = self._program(top, self.exercise.id, program, self.exercise.entry)
        return None if path == self.exercise.id else path

    def _program(self, top: str, folder: str, program: Program, start: str = "") -> str:
        for name, content in program.files.items():
            self.files[f"{top}/{folder}/{name}"] = content
        is_clear = main_file(program.files, folder, self.languages, start) == program.entry
        return folder if is_clear else f"{folder}/{program.entry}"
