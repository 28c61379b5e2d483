"""The notebook that `otter assign` takes: raw cells mark its questions, solutions and tests."""

import ast
import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import yaml

from grader.base.notebooks import Cell
from grader.course.importers.notebooks.assignment import Assignment, cells_of, points_of, without_regions
from grader.course.importers.notebooks.calls import (
    Context,
    Step,
    python_of,
    split_last_expression,
    statements_of,
)
from grader.course.importers.notebooks.otter_checks import check_code, keep_variables
from grader.course.importers.notebooks.otter_tests import Test, add_question
from grader.course.importers.source import Conversion, ImportSource, NotImportable, join

_BOUNDARY = r"(?i)#\s+(?:(begin|end)\s+(question|prompt|solution|tests)|assignment\s+config)"
_TEST_CONFIG = (
    r"""(?is).{0,4}"+\s*#\s*BEGIN\s*TEST\s*CONFIG[^\n]*\n(.*?)^"+;?\s*#\s*END\s*TEST\s*CONFIG[^\n]*"""
)
_SEEDING = r"\b(seed|default_rng)\(\s*[^\s)]"
_ASSIGNMENT = r"(\s*(?:[\w.]+(?:\[.*?\])*,\s*)*[\w.]+(?:\[.*?\])*\s*=)(?!=)"


def convert_master(source: ImportSource, path: str) -> Conversion:
    folder, file = posixpath.split(path)
    master = _Master(Assignment(source, path, folder, file.rpartition(".")[0]))
    for cell in _unfenced(cells_of(source, path)):
        if not re.match(r"(?i)##?\s*ignore", cell.source):
            master.read(cell)
    if master.blocks:
        raise NotImportable(f"a cell with END {master.blocks[-1].upper()} is missing")
    return master.conversion()


def with_settings(assignment: Assignment, settings: dict[str, Any]) -> Conversion:
    """`settings` are the autograder's, as in otter_config.json."""
    if settings.get("seed") is not None and not settings.get("seed_variable"):
        # A case's `seed` would overrule the notebook's own, and the test's.
        code = "".join(cell.source for cell in assignment.solution if cell.kind == "code")
        assignment.cases = [
            case if re.search(_SEEDING, code + case.call) else replace(case, seed=settings["seed"])
            for case in assignment.cases
        ]
        assignment.notes.append("The seed is set once, unless the code sets one, and not before each cell.")
    for key in ("points_possible", "score_threshold", "seed_variable", "plugins"):
        if settings.get(key):
            assignment.notes.append(f"Not carried over: the setting {key}.")
    keep_variables(assignment)
    return assignment.conversion()


class _Master:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment, self.context = assignment, Context()
        self.config: dict[str, Any] = {}
        self.blocks: list[str] = []
        self.question: dict[str, Any] = {}
        self.wording = ""
        self.tests: list[Test] = []
        self.has_prompt = False

    def read(self, cell: Cell) -> None:
        boundary = re.match(_BOUNDARY, cell.source) if cell.kind == "raw" else None
        if boundary and boundary[1]:
            self._cross(boundary[1].lower(), boundary[2].lower(), cell)
        elif boundary:
            own = _mapping(cell.source)
            file = own.get("config_file") and join(self.assignment.folder, own["config_file"])
            self.config |= (_mapping(self.assignment.source.text(file)) if file else {}) | own
        elif self.blocks[-1:] != ["tests"]:
            self._keep(cell)
        elif cell.kind == "code" and cell.source.strip():
            self.tests.append(self._test(cell))

    def conversion(self) -> Conversion:
        config, assignment = self.config, self.assignment
        assignment.files = [*(config.get("files") or ()), *(config.get("student_files") or ())]
        assignment.private_files = list(config.get("autograder_files") or ())
        settings = config["generate"] if isinstance(config.get("generate"), dict) else {}
        seed = {"seed_variable": (config.get("seed") or {}).get("variable"), "plugins": config.get("plugins")}
        return with_settings(assignment, {key: value for key, value in seed.items() if value} | settings)

    def _cross(self, side: str, block: str, cell: Cell) -> None:
        if side == "begin" and self.blocks == ["question"] * (block != "question"):
            self.blocks.append(block)
        elif side == "end" and self.blocks[-1:] == [block]:
            self.blocks.pop()
        else:
            raise NotImportable(f"cell {cell.number}, with {side.upper()} {block.upper()}, is out of place")
        if (side, block) == ("begin", "question"):
            self.question, self.wording, self.tests, self.has_prompt = _mapping(cell.source), "", [], False
            if not self.question.get("name"):
                raise NotImportable(f"the question in cell {cell.number} has no name")
        elif block == "prompt":
            self.has_prompt = True
        elif block == "question":
            self._end_question()

    def _end_question(self) -> None:
        name, points = str(self.question["name"]), self.question.get("points")
        if self.tests:
            add_question(self.assignment, self.context, self.question, self.tests)
        has_visible = any(not test.settings.get("hidden") for test in self.tests)
        # Only then does otter's own copy for students have such a cell.
        if (has_visible or (self.tests and self.has_prompt)) and self.question.get("check_cell", True):
            check = Cell(0, "code", check_code(name), {"check": name})
            self.assignment.solution.append(check)
            self.assignment.starter.append(check)
        if self.question.get("manual") and (points != 0 or self.tests):
            if points is None or self.tests:
                points = 1
                self.assignment.notes.append(
                    f"{name} is marked by hand and has no points for that, so it got 1."
                )
            self.assignment.mark_by_hand(name, points_of(points), self.wording)

    def _keep(self, cell: Cell) -> None:
        text = without_regions(cell.source, r"(?i)^\s*#\s*BEGIN\s*IGNORE", "# END IGNORE")
        # What students' notebooks will lack, the solution must do without.
        text = re.sub(r"(?m)^.*# (IGNORE|SEED)[ \t]*$\n?", "", text)
        seed = self.config.get("seed") or {}
        if cell.kind == "code" and seed.get("variable") and seed.get("student_value") is not None:
            line = rf"(?m)^([ \t]*{re.escape(seed['variable'])}\s*=).*"
            text = re.sub(line, rf"\1 {int(seed['student_value'])}", text)
        block = self.blocks[-1] if self.blocks else ""
        self.assignment.solution.append(cell._replace(source=text))
        given = cell._replace(source=text, metadata={"answer": block == "prompt"})
        if cell.kind == "code":
            given = given._replace(source=_without_solutions(text))
            self.context.add_cell(python_of(text), python_of(given.source))
        elif block == "solution" and "otter_include" not in cell.metadata.get("tags", ()):
            if self.has_prompt or not self.question.get("manual"):
                return
            given = given._replace(source="_Type your answer here._", metadata={"answer": True})
            self.has_prompt = True
        elif block == "question":
            self.wording = self.wording or text
        self.assignment.starter.append(given)

    def _test(self, cell: Cell) -> Test:
        code, settings = cell.source, {"hidden": bool(re.match(r"(?i)[ \t]*#.*\bhidden\b", cell.source))}
        if config := re.match(_TEST_CONFIG, code, re.MULTILINE):
            code, settings = code[config.end() :], _mapping(config[1])
        code = python_of(code.partition("\n")[2] if not config and settings["hidden"] else code)
        if not (self.config.get("tests") or {}).get("ok_format", True):
            function = next(iter(statements_of(code)), None)
            if not isinstance(function, ast.FunctionDef):
                raise NotImportable(f"the test in cell {cell.number} does not start with a function")
            return Test(function, settings)
        printed = "".join(
            "".join(each.get("text", "")) for each in cell.outputs if each.get("name") == "stdout"
        )
        results = (each for each in cell.outputs if each.get("output_type") == "execute_result")
        value = "".join("".join(each["data"].get("text/plain", "")) for each in results)
        if cell.execution_count is None and not cell.outputs and _may_show(code):
            raise NotImportable(
                f"the test in cell {cell.number} was not run, so its answer is unknown. "
                "Run the whole notebook and save it"
            )
        return Test(Step(code, printed + value, is_value=not printed), settings)


def _may_show(code: str) -> bool:
    last = split_last_expression(code)[1]
    return "print(" in code or not re.match(r"$|None$|[\w.]*assert", last)


def _unfenced(cells: list[Cell]) -> Iterator[Cell]:
    """Where an editor has no raw cells, they are written as fenced blocks."""
    for cell in cells:
        fence = r"(?ms)^[ \t]*```otter[ \t]*\n(.*?)^[ \t]*```[ \t]*$"
        parts = re.split(fence, cell.source) if cell.kind == "markdown" else [cell.source]
        for number, part in enumerate(parts):
            if part.strip() or len(parts) == 1:
                yield cell._replace(kind="raw" if number % 2 else cell.kind, source=part.strip("\n"))


def _without_solutions(code: str) -> str:
    code = without_regions(code, r"^\s*# BEGIN SOLUTION NO PROMPT", "# END SOLUTION")
    code = without_regions(code, r"^\s*# BEGIN SOLUTION", "# END SOLUTION", "...")
    lines = []
    for line in code.split("\n"):
        if line.rstrip().endswith(("# SOLUTION NO PROMPT", "# BEGIN PROMPT", "# END PROMPT")):
            continue
        if re.search("# ?SOLUTION", line):
            target = re.match(_ASSIGNMENT, line)
            line = f"{target[1]} ..." if target else line[: len(line) - len(line.lstrip())] + "..."
        lines.append(line)
    return "\n".join(lines)


def _mapping(text: str) -> dict[str, Any]:
    try:
        found = yaml.safe_load(text) or {}
    except yaml.YAMLError as error:
        raise NotImportable(f"some settings are not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(found, dict):
        raise NotImportable(f"these settings are not `key: value` pairs: {' '.join(text.split())[:80]}")
    return found
