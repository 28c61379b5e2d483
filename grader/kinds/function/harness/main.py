"""A function case: load the student's file as a module, then evaluate the teacher's call."""

from __future__ import annotations

import _ast
import builtins
import os
import sys

from .plain_data import encode_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

    Call = tuple[CodeType | None, CodeType | None, CodeType | None, frozenset[str], str]
    """The setup, the call's statements, its last expression and the names that it uses; or a syntax error."""

MAX_NAMES = 200


def run(code: CodeType, call: Call, reporter: Any) -> int:
    """Writes the report, and returns the exit status."""
    setup, statements, expression, used, syntax_error = call
    name = code.co_filename.rpartition(os.sep)[2].rpartition(".")[0]
    module = type(sys)("solution" if name in sys.modules or "." in name else name)
    module.__file__ = code.co_filename
    sys.modules[module.__name__] = module
    namespace = vars(module)
    prepared: dict[str, Any] = {}
    report: dict[str, object] = {}
    phase = "setup"
    try:
        if syntax_error:
            raise SyntaxError(syntax_error)
        if setup:
            exec(setup, namespace)
        prepared = dict(namespace)
        phase = "run"
        if pause := load_module(code, namespace):
            report["pause"] = reporter.describe(pause, phase)
        phase = "call"
        scope = scope_for_call(namespace, prepared, used)
        if statements:
            exec(statements, scope)
        report["value"] = encode_value(eval(expression, scope)) if expression else None
    except BaseException as error:
        report["error"] = reporter.describe(error, phase)
        own = [key for key, value in namespace.items() if callable(value) and prepared.get(key) is not value]
        report["names"] = [str(key) for key in own[:MAX_NAMES]]
    reporter.write(report)
    return int("error" in report)


def load_module(code: CodeType, namespace: dict[str, Any]) -> EOFError | None:
    """A closing `exit()` or `input()` leaves the functions above it whole. Returns the latter's error."""
    try:
        exec(code, namespace)
    except SystemExit as request:
        if request.code not in (None, 0):
            raise
    except EOFError as error:
        step: Any = error.__traceback__
        if not is_closing_pause(code.co_filename, step.tb_next.tb_lineno):
            raise
        return error
    return None


def is_closing_pause(path: str, line: int) -> bool:
    """Whether that line is in the file's last statement, and this is `input(...)` or `x = input(...)`."""
    with open(path, "rb") as file:
        tree: Any = compile(file.read(), path, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
    last = tree.body[-1]
    called = getattr(last.value, "func", None) if isinstance(last, (_ast.Expr, _ast.Assign)) else None
    return line >= last.lineno and getattr(called, "id", "") == "input"


def prepare(setup: str, call: str) -> Call:
    """A call that ends in a statement gives `None`."""
    statements = expression = None
    try:
        prelude = compile(setup, "<setup>", "exec", dont_inherit=True) if setup else None
        tree: Any = compile(call, "<call>", "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
        if tree.body and isinstance(tree.body[-1], _ast.Expr):
            expression = compile(_ast.Expression(tree.body.pop().value), "<call>", "eval", dont_inherit=True)
        if tree.body:
            statements = compile(tree, "<call>", "exec", dont_inherit=True)
    except SyntaxError as error:
        return None, None, None, frozenset(), str(error)
    used = frozenset(name for code in (statements, expression) if code for name in names_in(code))
    return prelude, statements, expression, used, ""


def names_in(code: CodeType) -> set[str]:
    nested = [names_in(constant) for constant in code.co_consts if isinstance(constant, type(code))]
    return set(code.co_names).union(*nested)


def scope_for_call(
    namespace: dict[str, Any], prepared: dict[str, Any], used: frozenset[str]
) -> dict[str, Any]:
    """The module's namespace, minus accidents.

    A student who tries a function out with `list = [1, 2]` or `DATA = ...` must not change what the
    teacher's call means. A call that uses none of the student's functions is asking about variables.
    """
    if not [name for name in used if name in prepared or name in builtins.__dict__]:
        return namespace
    own = {name for name in used if name in namespace and namespace[name] is not prepared.get(name)}
    if not any(callable(namespace[name]) for name in own):
        return namespace
    meant = vars(builtins) | prepared
    shadowed = {name: meant[name] for name in own if name in meant and not callable(namespace[name])}
    return namespace | shadowed if shadowed else namespace
