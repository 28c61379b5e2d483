"""Makes function cases of tests that were written to run inside the student's notebook."""

import ast
import doctest
import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from grader.base import parse_quietly
from grader.base.notebook_scripts import script_cells
from grader.base.notebooks import Cell, script_of
from grader.course.importers.source import NotImportable
from grader.kinds.function.case import FunctionCase

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)


class Step(NamedTuple):
    """Code, and what it shows."""

    code: str
    shown: str = ""
    is_value: bool = False
    """That is known to be its last expression's value, and not printed."""


def python_of(source: str) -> str:
    """Without magics."""
    return "".join(cell.code for cell in script_cells(script_of([Cell(1, "code", source)]))).strip("\n")


def statements_of(code: str) -> list[ast.stmt]:
    """Raises `NotImportable`."""
    try:
        return parse_quietly(code).body
    except (SyntaxError, ValueError, RecursionError) as error:
        raise NotImportable(f"it is not valid Python ({getattr(error, 'msg', error)})") from error


def split_last_expression(code: str) -> tuple[str, str]:
    """The second is empty if the code ends in a statement."""
    body = statements_of(code)
    if not (body and isinstance(last := body[-1], ast.Expr)):
        return code, ""
    lines = code.split("\n")
    start = lines[last.lineno - 1].encode()[: last.col_offset].decode()
    return "\n".join([*lines[: last.lineno - 1], start]).rstrip("; \n"), ast.unparse(last)


def call_case(name: str, *lines: str, returns: str | None = "True") -> FunctionCase:
    return FunctionCase(name, call="\n".join(filter(None, lines)), returns=returns)


def case_of_steps(name: str, steps: Sequence[Step]) -> FunctionCase:
    """Values are compared as values, since their `repr` changes with numpy's version."""
    lines, output = [], ""
    is_printed = any(step.shown and not (_raised(step) or _literal(step)) for step in steps)
    for number, step in enumerate(steps, 1):
        before, last = split_last_expression(step.code)
        if error := _raised(step):
            lines += ["try:", textwrap.indent(step.code, "    "), f"except {error}:\n    pass"]
            lines += [f"else:\n    assert False, 'it should raise {error}'"]
        elif is_printed and step.shown:
            is_silent = not last or last.startswith("print(")
            lines += [step.code] if is_silent else [before, f"__import__('sys').displayhook({last})"]
            output += step.shown.removesuffix("\n") + "\n"
        elif step.shown and number == len(steps):
            return call_case(name, *lines, before, last, returns=_literal(step))
        else:
            lines += [before, f"assert ({last}) == {_literal(step)}"] if step.shown else [step.code]
    if is_printed:
        return replace(call_case(name, *lines, returns=None), output=output)
    return call_case(name, *lines, "True")


def doctest_steps(text: str, may_print: bool) -> list[Step]:
    """`may_print`: the functions that it calls may print what it shows."""
    try:
        examples = doctest.DocTestParser().get_examples(textwrap.dedent(text))
    except ValueError as error:
        raise NotImportable(f"it is not a doctest ({error})") from error
    if not examples or any(example.options.get(doctest.ELLIPSIS) for example in examples):
        raise NotImportable("it uses ELLIPSIS" if examples else "it has no example")
    steps = []
    for example in examples:
        code, shown = example.source.strip(), example.want.replace("<BLANKLINE>", "")
        is_call = re.match(r"[\w.]+\(", code) and shown.strip() not in ("True", "False")
        if not example.options.get(doctest.SKIP):
            is_value = "print(" not in code and not (is_call and may_print)
            steps.append(Step(code, shown if shown.strip() else "", is_value))
    return steps


def function_case(name: str, function: ast.FunctionDef) -> FunctionCase:
    """Of a test whose parameters name the notebook's variables."""
    names = [argument.arg for argument in function.args.args]
    if "env" not in names and all(
        isinstance(each, (ast.Assert, ast.Expr, *_IMPORTS)) for each in function.body
    ):
        return call_case(name, *map(ast.unparse, function.body), "True")
    function.decorator_list = []
    arguments = ", ".join("globals()" if each == "env" else each for each in names)
    return call_case(name, ast.unparse(function), f"{function.name}({arguments})", "True")


class Context:
    """What the cells above a test give it. A case runs alone, so it repeats the statements that it needs."""

    def __init__(self) -> None:
        self.statements: list[tuple[ast.stmt, set[str], bool]] = []
        """Each with the names that it sets or changes, and whether it is hidden."""

    def add_cell(self, code: str, given: str = "", is_locked: bool = False) -> None:
        """`given` is the part that students get. Their own code runs anyway, and sets its names anew."""
        changed = {name for each in _readable(code) for name in _bound(each)}
        self.statements = [(each, names - changed, hidden) for each, names, hidden in self.statements]
        kinds = (*_IMPORTS, ast.FunctionDef) if is_locked else _IMPORTS
        self.statements += [
            (each, _bound(each), False) for each in _readable(given) if isinstance(each, kinds)
        ]

    def add_test(self, code: str, is_hidden: bool) -> None:
        for each in _readable(code):
            own = {n for other, names, _ in self.statements if not isinstance(other, _IMPORTS) for n in names}
            nodes = list(ast.walk(each))
            receivers = (node.value for node in nodes if isinstance(node, ast.Attribute | ast.Subscript))
            changed = {node.id for node in receivers if isinstance(node, ast.Name)} & own
            if isinstance(each, _DEFINITIONS):
                self.statements.append((each, {each.name}, is_hidden))
            elif not re.search(r"assert|\bprint\(|\bdel ", ast.unparse(each)):
                self.statements.append((each, _bound(each) | changed, is_hidden))

    def completed(self, case: FunctionCase) -> FunctionCase:
        needed, lines = _free(statements_of(case.call)), []
        for each, names, is_hidden in reversed(self.statements):
            if names & needed and (case.hidden or not is_hidden):
                needed = needed - _bound(each) | _free([each])
                lines.append(ast.unparse(each))
        return replace(case, call="\n".join([*reversed(lines), case.call]))


def imported_modules(code: str) -> set[str]:
    found = set()
    for node in (node for statement in _readable(code) for node in ast.walk(statement)):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            found.add(node.module)
    return {name.partition(".")[0] for name in found}


def read_names(code: str) -> set[str]:
    return _free(_readable(code))


def changed_names(code: str) -> set[str]:
    """Those that it sets, or may change in place."""
    statements = [each for each in _readable(code) if not isinstance(each, _IMPORTS)]
    changed = {name for each in statements for name in _bound(each)}
    for node in (
        node for each in statements if not isinstance(each, _DEFINITIONS) for node in ast.walk(each)
    ):
        is_target = isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
        text = ast.unparse(node) if is_target or isinstance(node, ast.Expr) else ""
        if is_target or re.search(r"inplace=True|^\w+\.(append|extend|sort|pop|remove|update|add)\(", text):
            changed.update(re.findall(r"^\w+(?=[.\[])", text))
    return changed


def _readable(code: str) -> list[ast.stmt]:
    try:
        return statements_of(code)
    except NotImportable:
        return []


def _bound(node: ast.AST) -> set[str]:
    if isinstance(node, _DEFINITIONS):
        return {node.name}
    if isinstance(node, ast.alias):
        return {node.asname or node.name.partition(".")[0]}
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Store) else set()
    children = () if isinstance(node, ast.comprehension) else ast.iter_child_nodes(node)
    return {name for child in children for name in _bound(child)}


def _free(statements: Iterable[ast.stmt]) -> set[str]:
    """The names that may be read before they are set."""
    free: set[str] = set()
    bound: set[str] = set()
    for each in statements:
        names = [node for node in ast.walk(each) if isinstance(node, ast.Name)]
        is_updated = isinstance(each, ast.AugAssign)
        read = {name.id for name in names if is_updated or not isinstance(name.ctx, ast.Store)}
        if isinstance(each, ast.For):
            read -= _bound(each.target)
        free |= read - bound - {node.arg for node in ast.walk(each) if isinstance(node, ast.arg)}
        bound |= _bound(each)
    return free


def _raised(step: Step) -> str:
    found = re.match(r"(?s)Traceback \(.*?\n([A-Za-z_][\w.]*)", step.shown)
    return found[1] if found else ""


def _literal(step: Step) -> str | None:
    text = re.sub(r"^np\.(?:(True|False)_|(?:float64|u?int\d+|str_)\((.*)\))$", r"\1\2", step.shown.strip())
    try:
        is_whole = "Ellipsis" not in ast.dump(parse_quietly(text))
        ast.literal_eval(text)
    except (SyntaxError, ValueError, TypeError, RecursionError):
        return None
    return text if is_whole and step.is_value and split_last_expression(step.code)[1] else None
