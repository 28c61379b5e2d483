"""otter's test files, in the OK format and the exception-based one. They are read, and never run."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from grader.course.importers.notebooks.assignment import Assignment, points_of
from grader.course.importers.notebooks.calls import (
    Context,
    Step,
    case_of_steps,
    doctest_steps,
    function_case,
    statements_of,
)
from grader.course.importers.source import NotImportable
from grader.kinds.function.case import FunctionCase


class Test(NamedTuple):
    body: str | Step | ast.FunctionDef
    """A doctest, a cell with its output, or a function."""
    settings: Mapping[str, Any]


def read_test_file(test: str | Mapping[str, Any], context: Context) -> tuple[Mapping[str, Any], list[Test]]:
    """The question's settings, and its tests. A notebook's metadata holds the OK format as a mapping."""
    if not isinstance(test, str):
        return test, [
            Test(f"{suite.get('setup') or ''}\n{case['code']}", {"hidden": True, **case})
            for suite in test["suites"]
            for case in suite["cases"]
        ]
    settings: dict[str, Any] = {}
    tests = []
    for statement in statements_of(test):
        match statement:
            case ast.Assign([ast.Name("test" | "name" | "points" | "all_or_nothing" as key)], value):
                settings[key] = ast.literal_eval(value)
            case ast.FunctionDef(decorator_list=[ast.Call(ast.Name("test_case"), arguments, keywords)]):
                keys = ("name", "points", "hidden", "success_message", "failure_message")
                given = dict(zip(keys, arguments, strict=False)) | {str(k.arg): k.value for k in keywords}
                tests.append(Test(statement, {key: ast.literal_eval(each) for key, each in given.items()}))
            case _:
                context.add_test(ast.unparse(statement), is_hidden=False)
    return read_test_file(settings["test"], context) if "test" in settings else (settings, tests)


def add_question(
    assignment: Assignment, context: Context, question: Mapping[str, Any], tests: Sequence[Test]
) -> None:
    shares = _shares(question.get("points"), [test.settings.get("points") for test in tests])
    solution = "".join(cell.source for cell in assignment.solution if cell.kind == "code")
    for number, (test, points) in enumerate(zip(tests, shares, strict=True), 1):
        name = f"{question['name']}-{number}"
        with assignment.reading_test(name):
            case = replace(
                _case(name, test.body, may_print=not solution or "print" in solution),
                points=points,
                hidden=bool(test.settings.get("hidden")),
                hint=str(test.settings.get("failure_message") or ""),
                group=str(question["name"]) if question.get("all_or_nothing") and tests[1:] else "",
            )
            assignment.cases.append(context.completed(case))
            if not isinstance(test.body, ast.FunctionDef):
                context.add_test(case.call, case.hidden)


def _case(name: str, body: str | Step | ast.FunctionDef, may_print: bool) -> FunctionCase:
    if isinstance(body, ast.FunctionDef):
        return function_case(name, body)
    return case_of_steps(name, doctest_steps(body, may_print) if isinstance(body, str) else [body])


def _shares(total: Any, own: list[Any]) -> list[Fraction]:
    """Tests without points share what is left of the question's, or 1 if nothing has any."""
    if isinstance(total, list):
        if len(total) != len(own):
            raise NotImportable(f"a question lists {len(total)} points for {len(own)} tests")
        total, own = None, total
    elif isinstance(total, dict):
        total = points_of(total.get("each", 1)) * len(own)
    given = sum((points_of(each) for each in own if each is not None), Fraction(0))
    left = Fraction(not given) if total is None else points_of(total) - given
    if left < 0 and None in own:
        raise NotImportable("a question's tests have more points than the question")
    return [left / own.count(None) if each is None else points_of(each) for each in own]
