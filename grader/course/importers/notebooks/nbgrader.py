"""nbgrader's source notebooks: each cell's metadata says whether it is an answer, a test or a task."""

import ast
import posixpath
import re
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from grader.base.notebooks import Cell
from grader.course.importers.notebooks.assignment import (
    Assignment,
    cells_of,
    notebooks_with,
    points_of,
    without_regions,
)
from grader.course.importers.notebooks.calls import (
    Context,
    call_case,
    python_of,
    split_last_expression,
    statements_of,
)
from grader.course.importers.source import Conversion, ImportSource, NotImportable, as_group
from grader.kinds.function.case import FunctionCase
from grader.model import Comparison

_COPIES = {"release", "submitted", "autograded", "downloaded", "feedback"}
_CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
_AUTOTEST = r"(?m)^([ \t]*)#[# ]*(HASHED +)?AUTOTEST (.*)$"
_AUTOTEST_TOLERANCE = Decimal("0.01")


def find(source: ImportSource) -> list[str]:
    found = notebooks_with(source, rb'"(grade|task)":\s*true')
    return [path for path in found if _COPIES.isdisjoint(path.split("/"))] or found


def convert(source: ImportSource, path: str) -> list[Conversion]:
    folder, file = posixpath.split(path)
    assignment, context = Assignment(source, path, folder, file.rpartition(".")[0]), Context()
    cells = cells_of(source, path)
    question = ""
    for cell in cells:
        marks = cell.metadata.get("nbgrader") or {}
        name = str(marks.get("grade_id") or f"cell-{cell.number}")
        visible = without_regions(cell.source, "BEGIN HIDDEN TESTS", "END HIDDEN TESTS")
        given = _for_students(cell._replace(source=visible), bool(marks.get("solution")))
        # Students' notebooks hold the visible tests, so the solution must do with them too.
        assignment.solution.append(cell._replace(source=visible))
        assignment.starter.append(cell._replace(source=given, metadata={"answer": marks.get("solution")}))
        is_test = (
            marks.get("grade") and cell.kind == "code" and not (marks.get("solution") or marks.get("task"))
        )
        points = points_of(marks.get("points") or 0)
        if is_test:
            with assignment.reading_test(name):
                _add_tests(assignment, context, name, python_of(visible), python_of(cell.source), points)
        elif cell.kind == "code":
            context.add_cell(python_of(visible), python_of(given), bool(marks.get("locked")))
        if cell.kind == "markdown" and not marks.get("solution"):
            question = given
        if points and not is_test and (marks.get("grade") or marks.get("task")):
            assignment.mark_by_hand(name, points, question)
    if any(_CODE_STUB in re.sub(r"\n[ \t]+", "\n", cell.source) for cell in cells):
        assignment.solution = []
        assignment.notes.append("This is the students' copy, without solutions. Import the one in source/.")
    conversion = assignment.conversion()
    if any(case.missing_answer for case in assignment.cases):
        conversion.exercise = replace(conversion.exercise, compare=Comparison(tolerance=_AUTOTEST_TOLERANCE))
        conversion.has_comparison = True
        conversion.notes.append(f"AUTOTEST lines compare values, to within {_AUTOTEST_TOLERANCE}.")
    return [conversion]


def _for_students(cell: Cell, is_answer: bool) -> str:
    stub = _CODE_STUB if cell.kind == "code" else "YOUR ANSWER HERE"
    if is_answer and "BEGIN SOLUTION" not in cell.source:
        return cell.source if "checksum" in cell.metadata["nbgrader"] and stub[:16] in cell.source else stub
    text = without_regions(cell.source, "BEGIN SOLUTION", "END SOLUTION", stub)
    return without_regions(text, "BEGIN MARK SCHEME", "END MARK SCHEME")


def _add_tests(
    assignment: Assignment, context: Context, name: str, visible: str, whole: str, points: Fraction
) -> None:
    """A cell with hidden lines becomes two cases, which earn its points together."""
    shown = re.sub(_AUTOTEST, lambda line: "" if line[2] else line[0], visible)
    parts = {} if _is_idle(shown) else {name: (shown, False)}
    if whole != shown and not _is_idle(whole):
        parts[f"{name} (hidden)" if parts else name] = whole, True
    if not parts:
        statements_of(whole)
        raise NotImportable("it checks nothing")
    cases = [
        context.completed(replace(_case(assignment, title, code, points), hidden=is_hidden))
        for title, (code, is_hidden) in parts.items()
    ]
    assignment.cases += as_group(cases, name, points)
    context.add_test(visible, is_hidden=False)
    if whole != visible:
        context.add_test(whole, is_hidden=True)


def _is_idle(code: str) -> bool:
    try:
        body = statements_of(code)
    except NotImportable:
        return True  # Its hidden lines were the body of a block.
    is_text = (isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant) for each in body)
    return all(is_text) and not re.search(_AUTOTEST, code)


def _case(assignment: Assignment, name: str, code: str, points: Fraction) -> FunctionCase:
    if re.search(_AUTOTEST, code):
        return call_case(name, "_values = []", re.sub(_AUTOTEST, _collecting, code), "_values", returns=None)
    before, last = split_last_expression(code)
    if not last or code.rstrip().endswith(";") or re.match(r"""[\w.]*(assert|print|eq_|ok_)|["']""", last):
        return call_case(name, code, "True")
    assignment.notes.append(f"If {name} gives partial credit, anything less than all its points now earns 0.")
    is_full = f"type(_credit) not in (int, float) or not 0 <= _credit < {float(points):g}"
    return call_case(name, before, f"_credit = {last}", is_full)


def _collecting(line: re.Match[str]) -> str:
    """A class is not plain data, but its name is."""
    values = (ast.unparse(each) for each in statements_of(line[3].strip()))
    plain = (f"{value}.__name__" if re.fullmatch(r"type\([^=]*\)", value) else value for value in values)
    return "\n".join(f"{line[1]}_values.append({value})" for value in plain)
