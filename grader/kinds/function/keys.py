"""The Python in a function case. A slip in it must stop the course, not fail the students."""

import ast
import builtins
import contextlib
import re
import warnings
from collections.abc import Mapping, Sequence

from grader.base import parse_quietly, quoted
from grader.base.yaml.nodes import Node
from grader.base.yaml.typed_text import exact_text
from grader.judging import parse_literal
from grader.kinds.function.case import FunctionCase
from grader.kinds.wording.keys import WORDING_KEYS
from grader.model import PYTHON, Exercise

_PYTHON_SPELLINGS = {"true": "True", "false": "False", "null": "None", "none": "None", "~": "None"}


def read_setup(node: Node) -> str:
    _parse(node, code := _code(node))
    return code


read_call = read_setup


def check_case(keys: Mapping[str, Node]) -> None:
    prints = next((key for key in ("output", "output_file", *WORDING_KEYS) if key in keys), False)
    if prints and "prints" in keys and not keys["prints"].flag():
        keys["prints"].fail(f"`prints: false` contradicts `{prints}`. Keep one.")
    prints = prints or ("prints" in keys and keys["prints"].flag())
    call = keys["call"]
    if isinstance(call.value, str) and (
        "returns" in keys or not (prints or {"raises", "draws"} & keys.keys())
    ):
        # `read_call` has reported code that is not Python.
        with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            body = parse_quietly(call.value).body
            if not (body and isinstance(body[-1], ast.Expr)):
                call.fail("`call` must end in an expression, such as `top([1, 2])`: its value is the answer.")


def read_returns(node: Node) -> str:
    literal = _code(node)
    try:
        parse_literal(literal)
    except ValueError as error:
        if re.match(r"[\w.]+\(", literal):
            advice = f"Reason: {error}."
        elif literal in _PYTHON_SPELLINGS:
            advice = f"Python spells it {_PYTHON_SPELLINGS[literal]}."
        else:
            advice = "A string needs Python's quotes inside YAML's: returns: \"'text'\""
        node.fail(f"`returns` must be a Python literal, but it is {quoted(literal)}. {advice}")
    return literal


def read_raises(node: Node) -> str:
    name = node.text()
    if not name.isidentifier():
        node.refuse("the name of an exception class, such as `ValueError`")
    return name


def _code(node: Node) -> str:
    if node.style == "[":
        # YAML sees a list in `returns: [9, 7]`; the teacher means the Python as it stands.
        lines = node.source.lines[node.start[0] : node.end[0] + 1]
        lines[-1] = lines[-1][: node.end[1]]
        return "\n".join(lines)[node.start[1] :]
    return exact_text(node)


def _parse(node: Node, code: str) -> ast.Module | None:
    try:
        tree = parse_quietly(code)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            # Only the compiler objects to the likes of a `return` outside a function.
            compile(code, "<case>", "exec", dont_inherit=True)
        return tree
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        offset = (getattr(error, "lineno", 0) or 0) if node.style == "|" else 0
        reason = getattr(error, "msg", error) or "it is nested too deeply"
        node.source.report(node.line + offset, f"{node.label} is not valid Python: {reason}.")
        return None


def imports_left_to_setup(exercise: Exercise) -> list[str]:
    """The names that `setup` imports and that the reference uses without importing them."""
    reference = exercise.reference
    if "import" not in exercise.setup or not reference or reference.language != PYTHON:
        return []
    try:
        setup, nodes = parse_quietly(exercise.setup), list(ast.walk(parse_quietly(reference.source)))
    except SyntaxError:
        return []
    own = _imported(nodes) | {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    names = [node for node in nodes if isinstance(node, ast.Name)]
    own |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return [] if "*" in own else sorted(_imported(setup.body) & {name.id for name in names} - own)


def _imported(nodes: Sequence[ast.AST]) -> set[str]:
    aliases = [
        alias for node in nodes if isinstance(node, ast.Import | ast.ImportFrom) for alias in node.names
    ]
    return {alias.asname or alias.name.partition(".")[0] for alias in aliases}


def warn_of_built_in_names(exercise: Exercise, cases: Sequence[FunctionCase], top: Node) -> None:
    """Where the task is to write `max`, Python's own answers for a student who has not."""
    source = exercise.reference.source.decode(errors="replace") if exercise.reference else ""
    defined = set(re.findall(r"(?m)^def (\w+)", source))
    lines: dict[str, int | None] = {}
    for case in cases:
        code = re.sub(r"""'[^']*'|"[^"]*\"""", "", case.call)
        # Without a reference, only a call that names nothing else shows which function is the student's.
        is_only = len(re.findall(r"\b[^\W\d]", code)) == 1
        for name in re.findall(r"(?<![\w.])(\w+)\(", code):
            if hasattr(builtins, name) and (name in defined or is_only):
                lines.setdefault(name, case.line)
    for name, line in lines.items():
        if f"def {name}" not in exercise.require:
            text = (
                f"Python has a `{name}` of its own, so a program that does not define it passes. "
                f"Add `require: [def {name}]`."
            )
            top.source.report(line, text, is_warning=True)
