"""The teacher's own test files, run on each student's program."""

import ast
import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby

from grader.base import say
from grader.base.yaml.nodes import Node
from grader.judging import Judgement, case_result
from grader.kinds.kind import CourseFiles, Kind, NoAnswer, Task, Written
from grader.kinds.panels import MOST_LINES, Panel, first_lines
from grader.kinds.suite.case import SuiteCase
from grader.kinds.suite.keys import read_tests, without_hidden_tests
from grader.kinds.suite.log import LIBRARIES, Suite, under_name
from grader.model import PYTHON, Case, CaseResult, Exercise, Job, Program, Run, Verdict


class SuiteKind(Kind[SuiteCase]):
    case_type = SuiteCase
    exercise_keys = ("tests", "module")
    language = PYTHON
    libraries = LIBRARIES
    typed_key = "call"

    def read_exercise(self, exercise: Exercise, fields: Mapping[str, Node], course: CourseFiles) -> Exercise:
        if "tests" not in fields:
            return exercise
        return replace(exercise, cases=(*exercise.cases, *read_tests(exercise, fields, course)))

    def written(self, exercise: Exercise) -> Written:
        entries, files = [], dict[str, bytes]()
        own = [case for case in exercise.cases if isinstance(case, SuiteCase)]
        for number, cases in enumerate(_by_run(own), 1):
            first, folder = cases[0], f"{exercise.id}/tests" + f"-{number}" * (number > 1)
            files |= {f"testcases/{folder}/{name}": data for name, data in first.files.items()}
            entry: dict[str, object] = {"file": f"{folder}/{first.test_file}"}
            if support := [f"{folder}/{name}" for name in first.files if name != first.test_file]:
                entry["support"] = support
            entry |= {"hidden": True} if first.hidden else {}
            if first.test:
                entry["listed"] = [{"test": c.test, "name": c.name, "points": c.points} for c in cases]
            elif first.shares_points:
                entry["points"] = first.points
            entries.append(entry)
        others = tuple(case for case in exercise.cases if not isinstance(case, SuiteCase))
        return Written(replace(exercise, cases=others), {"module": own[0].module, "tests": entries}, files)

    def expand(self, exercise: Exercise, case: SuiteCase) -> Task[list[Case]]:
        """A test that the reference skips is left out. One that it fails stays, so that it can be dropped."""
        if case.test or not exercise.reference:
            return [case]
        tested = yield from self._suite(exercise, case, exercise.reference).run(None)
        if "" in tested and (failure := tested[""].finding):
            cure = f"The tests must be able to import the reference as `{case.module}`: see `module`."
            raise NoAnswer.after(failure, "" if failure.verdict is Verdict.COMPILE_ERROR else cure)
        tests = {test: each for test, each in tested.items() if not each.is_skipped}
        if not tests:
            raise NoAnswer("pytest finds no test in it that is not skipped.")
        weights = {test: Fraction(1) if each.weight is None else each.weight for test, each in tests.items()}
        scale = case.points / (sum(weights.values()) or 1) if case.shares_points else 1
        shown = case.files
        if any(each.is_hidden for each in tests.values()):
            shown = {**shown, case.test_file: without_hidden_tests(shown[case.test_file])}
        cases = []
        for test, each in tests.items():
            hidden = case.hidden or each.is_hidden
            name = " ".join(test.rpartition("__test__.")[2].split())
            cases.append(
                replace(
                    case,
                    name=name,
                    test=test,
                    points=weights[test] * scale,
                    hidden=hidden,
                    files=case.files if hidden else shown,
                )
            )
        return [*sorted(cases, key=lambda each: each.hidden)]

    def longer_name(self, case: SuiteCase) -> str:
        return f"{case.test_file}::{case.name}"

    def job(self, exercise: Exercise, case: SuiteCase, program: Program) -> Job:
        return self._suite(exercise, case, program).job_for([case.test])

    def assess(
        self, exercise: Exercise, cases: Sequence[SuiteCase], program: Program
    ) -> list[Task[list[CaseResult]]]:
        def assess_together(together: list[SuiteCase]) -> Task[list[CaseResult]]:
            tested = yield from self._suite(exercise, together[0], program).run(
                [case.test for case in together]
            )
            return [case_result(case, Judgement(tested[case.test].finding)) for case in together]

        return [assess_together(together) for together in _by_run(cases)]

    def _suite(self, exercise: Exercise, case: SuiteCase, program: Program) -> Suite:
        named = under_name(program, case.module)
        return Suite(super().job(exercise, case, named), case.test_file, case.module)

    def needed_names(self, case: SuiteCase) -> set[str]:
        return set(re.findall(r"\w+", case.files[case.test_file].decode(errors="replace")))

    def produced_panels(self, run: Run, most_lines: int = MOST_LINES) -> list[Panel]:
        """The run's output is the harness's log."""
        return []

    def data_panels(self, exercise: Exercise, case: SuiteCase) -> list[Panel]:
        from grader.kinds.named_data import data_panels

        test = _source_of(case)
        set_up = _source_of(case, "setUp") if "::" in case.test and "self." in test else ""
        panels = data_panels(f"{set_up}\n{test}", case.files[case.test_file].decode(errors="replace"))
        return panels + ([Panel(say("Before the test"), first_lines(set_up))] if set_up else [])

    def given_panels(self, case: SuiteCase) -> list[Panel]:
        return [Panel(say("Test"), first_lines(test))] if (test := _source_of(case)) else []


def _source_of(case: SuiteCase, method: str = "") -> str:
    """Of the test, or of another method of its class. Decorators come too if they fit: they hold data."""
    *owners, name = case.test.partition("[")[0].split("::")
    source = case.files[case.test_file].decode("utf-8-sig", "replace").replace("\r\n", "\n")
    try:
        tree: ast.AST = ast.parse(source)
    except (SyntaxError, ValueError):  # A doctest, or newer Python than ours.
        return ""
    places = [each for each in ast.walk(tree) if isinstance(each, ast.ClassDef) and each.name in owners]
    # A test may be inherited.
    for node in (node for place in places + [tree] * (not method) for node in ast.walk(place)):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name == (method or name):
            lines = source.split("\n")[: node.end_lineno]
            first = min(each.lineno for each in (node, *node.decorator_list))
            first = first if len(lines) - first < MOST_LINES else node.lineno
            return textwrap.dedent("\n".join(lines[first - 1 :]))
    return ""


def _by_run(cases: Sequence[SuiteCase]) -> list[list[SuiteCase]]:
    """Hidden tests have a process of their own, so that no visible test's message can quote them."""
    return [list(run) for _, run in groupby(cases, lambda case: (case.test_file, case.files, case.hidden))]
