"""Reads one exercise's YAML, and the programs that it names."""

import posixpath
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from grader.base import quoted, suggestion
from grader.base.yaml.nodes import Node
from grader.base.yaml.typed_text import exact_text, prose
from grader.course.reading.cases import MAX_CASES, MAX_POINTS, CaseReader, path_within_course
from grader.course.reading.pictures import read_pictures
from grader.course.reading.programs import ProgramFinder, with_file_names
from grader.course.reading.rubrics import read_rubric
from grader.course.reading.settings import read_arguments
from grader.course.reading.shared_settings import SHARED_KEYS, with_shared_settings
from grader.course.reading.stored_files import StoredFiles
from grader.course.storage import Storage, Unreadable
from grader.kinds import (
    KINDS,
    as_interactors,
    check_chance,
    check_pictures,
    check_wording,
    kinds_in,
    with_plotting_package,
)
from grader.model import (
    PYTHON,
    CaseGenerator,
    Checker,
    CheckerStyle,
    Course,
    Exercise,
    Grid,
    Mistake,
    Program,
)

PROSE_KEYS = ("title", "statement", "constraints", "notes", "chapter", "difficulty")
EXERCISE_KEYS = (
    *("format", "draft", *PROSE_KEYS, "tags", *SHARED_KEYS, "reference", "starter", "checker", "generator"),
    *("interactor", "mistakes", "grid", "withheld_cases", "withheld_checker", "entry", "submit", "cases"),
    "rubric",
    *dict.fromkeys(key for kind in KINDS for key in kind.exercise_keys),
)
CHECKER_KEYS = ("file", "style", "args", "share")
INTERACTOR_STYLES = (CheckerStyle.GRADER, CheckerStyle.TESTLIB, CheckerStyle.KATTIS)
GENERATOR_KEYS = ("file", "count", "seed", "points")
MISTAKE_KEYS = ("file", "name", "advice", "answers")
GRID_KEYS = ("cells", "input", "start", "max_size", "max_step")
_GRID_PLACEHOLDERS = ("rows", "columns", "step", "board")


def is_draft(top: Node) -> bool:
    """A draft is not part of the course yet, so nothing in it is checked."""
    return isinstance(top.value, dict) and "draft" in top.value and top.value["draft"].flag()


class ExerciseReader:
    def __init__(self, course: Course, storage: Storage) -> None:
        self.course = course
        self.storage = storage
        self.finder = ProgramFinder(storage, course.languages)

    def read(self, top: Node, base: Exercise) -> Exercise:
        """`base` holds the id, the file's name and the course's defaults."""
        if not isinstance(top.value, dict):
            top.fail("the file must hold `cases:`, and below it each case, as in `- input: 5`.")
            return base
        problems = top.source.problems
        problems_before = len(problems)
        fields = top.fields(EXERCISE_KEYS)
        exercise = with_shared_settings(base, fields, self.course.languages)
        exercise = with_file_names(
            replace(exercise, **_read_description(fields)), fields, self.course.languages
        )
        exercise = replace(exercise, **self._read_programs(top, fields, base.id, exercise.entry))
        texts = [fields[key] for key in ("statement", "constraints", "notes") if key in fields]
        exercise = replace(exercise, pictures=read_pictures(texts, self.storage))
        if cases := fields.get("cases"):
            reader = CaseReader(exercise, self.storage)
            exercise = with_plotting_package(replace(exercise, cases=reader.read_all(cases)))
        for kind in KINDS:
            exercise = kind.read_exercise(exercise, fields, StoredFiles(self.storage))
        if "interactor" in fields:
            exercise = _with_interactor(exercise, fields["interactor"])
        is_sound = all(problem.is_warning for problem in problems[problems_before:])
        if is_sound or exercise.cases:
            _check_total(exercise, cases or top)
        _check_programs(exercise, top, fields)
        if exercise.reference or "reference" in fields or self.finder.names_for("reference", base.id):
            return exercise
        return self._without_reference(exercise, top, fields)

    def _read_programs(
        self, top: Node, fields: Mapping[str, Node], exercise_id: str, entry: str
    ) -> dict[str, Any]:
        programs: dict[str, Any] = {}
        for folder in ("reference", "starter"):
            if node := fields.get(folder):
                programs[folder] = self._named_program(node, folder, entry)
            elif len(names := self.finder.names_for(folder, exercise_id)) > 1:
                top.fail(f"{folder}/ holds {' and '.join(names)}. Choose one, with `{folder}: {names[0]}`.")
            elif names:
                programs[folder] = self._program(top, f"{folder}/{names[0]}", entry)
        if node := fields.get("checker"):
            programs["checker"] = self._read_checker(node)
        if node := fields.get("interactor"):
            programs["interactor"] = self._read_checker(node, INTERACTOR_STYLES)
        if node := fields.get("generator"):
            programs["generator"] = self._read_generator(node)
        if node := fields.get("mistakes"):
            programs["mistakes"] = tuple(map(self._read_mistake, node.items()))
        return programs

    def _read_checker(self, node: Node, styles: Iterable[CheckerStyle] = CheckerStyle) -> Checker | None:
        program, fields = self._program_with_options(node, CHECKER_KEYS)
        options: dict[str, Any] = {}
        if style := fields.get("style"):
            options["style"] = CheckerStyle(style.choice([known.value for known in styles]))
        if args := fields.get("args"):
            options["args"] = read_arguments(args)
        if share := fields.get("share"):
            options["share"] = share.flag()
        return Checker(program, **options) if program else None

    def _read_generator(self, node: Node) -> CaseGenerator | None:
        program, fields = self._program_with_options(node, GENERATOR_KEYS)
        options: dict[str, Any] = {}
        if count := fields.get("count"):
            options["count"] = count.whole_number(0, MAX_CASES)
        if seed := fields.get("seed"):
            options["seed"] = seed.whole_number(0, 10**18)
        if points := fields.get("points"):
            options["points"] = points.number(0, MAX_POINTS)
        if program and program.language.id != PYTHON.id:
            node.fail("a generator must be written in Python.")
        return CaseGenerator(program, **options) if program else None

    def _read_mistake(self, node: Node) -> Mistake:
        fields = node.fields(MISTAKE_KEYS)
        file, answers = fields.get("file"), fields.get("answers")
        if len(fields) == len(node.value) and not ("advice" in fields and (file or answers)):
            node.fail("a known mistake needs a `file` and its `advice`.")
        program = self._named_program(file, "reference") if file else None
        stem = posixpath.splitext(posixpath.basename(str(file.value)))[0] if file else "mistake"
        return Mistake(
            name=prose(fields["name"]) if "name" in fields else stem,
            advice=prose(fields["advice"]).strip() if "advice" in fields else "",
            program=program,
            answers={name: digest.text() for name, digest in answers.entries().items()} if answers else {},
        )

    def _program_with_options(
        self, node: Node, keys: Collection[str]
    ) -> tuple[Program | None, dict[str, Node]]:
        fields = {"file": node} if isinstance(node.value, str) else node.fields(keys)
        if "file" not in fields:
            node.fail(f"{node.label} needs `file`: the name of a program in reference/.")
            return None, fields
        return self._named_program(fields["file"], "reference"), fields

    def _named_program(self, node: Node, folder: str, entry: str = "") -> Program | None:
        path = path_within_course(node, folder)
        if path and path.startswith(f"{folder}/{folder}/") and folder not in self.storage.listing(folder):
            path = path.removeprefix(f"{folder}/")
        return self._program(node, path, entry) if path else None

    def _program(self, node: Node, path: str, entry: str) -> Program | None:
        try:
            return self.finder.read(path, entry)
        except Unreadable as error:
            node.fail(f"{quoted(path)} {error}{'' if str(error).endswith('?') else '.'}")
            return None

    def _without_reference(self, exercise: Exercise, top: Node, fields: Mapping[str, Node]) -> Exercise:
        if "checker" in fields:
            # A checker can judge from the input alone.
            cases = (
                replace(c, output=c.output or "") if "output" in c.ANSWERS and c.checks_output else c
                for c in exercise.cases
            )
            exercise = replace(exercise, cases=tuple(cases))
        absent = f"there is no reference (reference/{exercise.id}.py, or another language's)"
        if unanswered := [case for case in exercise.cases if case.missing_answer]:
            first = unanswered[0]
            others = f" (nor have {len(unanswered) - 1} more)" if unanswered[1:] else ""
            text = f"{quoted(first.name)} has no `{first.missing_answer}`{others}, and {absent} to supply it."
            top.source.report(first.line, text + self._misnamed_reference(exercise.id))
        if exercise.generator:
            fields["generator"].fail(f"generated cases need answers, but {absent}.")
        return exercise

    def _misnamed_reference(self, exercise_id: str) -> str:
        others = set(self.course.exercise_ids) - {exercise_id}
        names = [name for name in self.storage.listing("reference") if name.partition(".")[0] not in others]
        if unknown := [name for name in names if name.lower().startswith(f"{exercise_id.lower()}.")]:
            return f" {quoted(unknown[0])} does not end in the extension of a known language."
        return suggestion(f"{exercise_id}.py", names)


def _read_description(fields: Mapping[str, Node]) -> dict[str, Any]:
    values: dict[str, Any] = {key: prose(fields[key]) for key in PROSE_KEYS if key in fields}
    if node := fields.get("tags"):
        values["tags"] = node.words()
    if node := fields.get("rubric"):
        values["rubric"] = read_rubric(node)
    if node := fields.get("grid"):
        values["grid"] = _read_grid(node)
    if node := fields.get("withheld_cases"):
        values["withheld_cases"] = node.whole_number(0, 2 * MAX_CASES)
    if node := fields.get("withheld_checker"):
        values["withheld_checker"] = node.flag()
    return values


def _read_grid(node: Node) -> Grid | None:
    if isinstance(node.value, str):
        return Grid() if node.flag() else None
    fields = node.fields(GRID_KEYS)
    values: dict[str, Any] = {
        key: value.whole_number(int(key == "max_size"), 1000) if key.startswith("max") else exact_text(value)
        for key, value in fields.items()
    }
    grid = Grid(**values)
    if not 2 <= len(set(grid.cells)) == len(grid.cells):
        fields["cells"].refuse('two or more different characters, the empty cell first, as in ".#"')
    for name in re.findall(r"\{(\w*)\}", grid.input):
        if name not in _GRID_PLACEHOLDERS:
            fields["input"].fail(
                f"unknown placeholder {{{name}}}. These exist: {', '.join(_GRID_PLACEHOLDERS)}."
            )
    return grid


def _with_interactor(exercise: Exercise, node: Node) -> Exercise:
    # One that could not be read still owns its cases, or each would seem to lack its answer.
    cases = tuple(map(as_interactors, exercise.cases))
    if cases and cases == exercise.cases:
        node.warn("the interactor talks only in cases of plain `input`, and this exercise has none.")
    return replace(exercise, cases=cases)


def _check_total(exercise: Exercise, node: Node) -> None:
    generator = exercise.generator
    if (
        exercise.rubric_points
        or exercise.withheld_cases
        or (generator and generator.count and generator.points)
    ):
        return
    if not exercise.cases:
        node.fail("the exercise has no cases. Add one below `cases:`, such as `- input: 5`.")
    elif not exercise.max_score:
        node.fail("every case is worth 0 points, so nobody could score.")


def _check_programs(exercise: Exercise, top: Node, fields: Mapping[str, Node]) -> None:
    reference, checker = exercise.reference, exercise.checker
    for kind in kinds_in(exercise):
        if only := kind.language:
            limit = f"`{kind.case_type.QUESTION}` works only in {only.name}"
            if reference and reference.language.id != only.id:
                top.fail(f"{limit}, but the reference is in {reference.language.name}.")
            if exercise.languages and only.id not in exercise.languages:
                top.fail(f"{limit}, but `languages` does not allow it.")
        kind.check_exercise(exercise, top, fields)
    check_chance(exercise, top)
    check_pictures(exercise, top)
    check_wording(exercise, top, fields)
    if reference and checker and checker.share and reference.source in checker.program.files.values():
        fields["checker"].fail("this checker uses the reference, so sharing it would give the solution away.")
    for name in exercise.forbid:
        if name in exercise.require:
            fields.get("forbid", top).fail(f"{quoted(name)} is both forbidden and required.")
