"""A function case: load the student's file as a module, then evaluate the teacher's call."""

from __future__ import annotations

import _ast
import builtins
import os
import sys

from .plain_data import encode_value
from .setup_imports import Overlay, imports_of, names_in, run_setup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

    from .setup_imports import Imports

    Call = tuple[CodeType | None, Imports, CodeType | None, CodeType | None, frozenset[str], bool, str]
    """The setup and its imports; the call's statements, its last expression, the names that it uses and
    whether its output counts; or a syntax error."""

# Where numpy is loaded already, a fork server does this once for all its children.
if "numpy" in sys.modules:
    from . import tables  # noqa: F401

MAX_NAMES = 200
CALL_MARK = b"\0grader-call\0"
"""Stands on both sides of what the call prints, where that counts."""


def run(code: CodeType, call: Call, reporter: Any) -> int:
    """Writes the report, and returns the exit status."""
    setup, imports, statements, expression, used, prints, syntax_error = call
    name = code.co_filename.rpartition(os.sep)[2].rpartition(".")[0]
    module = type(sys)("solution" if name in sys.modules or "." in name else name)
    module.__file__ = code.co_filename
    sys.modules[module.__name__] = module
    namespace = vars(module)
    prepared: dict[str, Any] = {}
    report: dict[str, object] = {}
    phase = "setup"
    reporter.start_loading()
    try:
        if syntax_error:
            raise SyntaxError(syntax_error)
        withheld = run_setup(setup, imports, namespace, code) if setup else {}
        prepared = namespace | withheld
        phase = "run"
        if reporter.chance:
            reporter.chance.restart(is_lenient=True)
        if pause := load_module(code, namespace, report):
            report["pause"] = reporter.describe(pause, phase)
        if own_call := reporter.finish_loading(lambda setup, *case: prepare("", *case)):
            _, _, statements, expression, used, prints, syntax_error = own_call
            if syntax_error:
                phase = "setup"
                raise SyntaxError(syntax_error)
        phase = "call"
        if reporter.chance:  # What the student drew to try the function out must not count.
            reporter.chance.restart()
        for recorder in reporter.recorders.values():
            recorder.restart()
        scope = scope_for_call(namespace, prepared, used)
        if lent := {name: withheld[name] for name in withheld if name in used and name not in scope}:
            scope = Overlay(scope, lent | {"__name__": module.__name__})
        if prints:
            mark_output()
        if statements:
            exec(statements, scope)
        value = eval(expression, scope) if expression else None
        for recorder in reporter.recorders.values():
            recorder.notice(value)
        report["value"] = encode_value(value) if expression else None
    except BaseException as error:
        step: Any = error.__traceback__
        if phase == "call" and step.tb_next and step.tb_next.tb_frame.f_code.co_filename == "<call>":
            report["call_line"] = step.tb_next.tb_lineno
        del step
        report["error"] = reporter.describe(error, phase)
        own = [key for key, value in namespace.items() if callable(value) and prepared.get(key) is not value]
        report["names"] = [str(key) for key in own[:MAX_NAMES]]
    if prints and phase == "call":
        mark_output()
    reporter.write(report)
    return int("error" in report)


def mark_output() -> None:
    for stream in (sys.stdout, sys.__stdout__):
        try:  # noqa: SIM105 - `contextlib` is too slow to import
            stream.flush()  # type: ignore[union-attr]
        except Exception:
            pass
    os.write(1, CALL_MARK)


def load_module(code: CodeType, namespace: dict[str, Any], report: dict[str, object]) -> Exception | None:
    """The functions are whole after a closing `exit()`, or if the code below them lacks input or a file.

    Returns the error of the latter.
    """
    try:
        exec(code, namespace)
    except SystemExit as request:
        if request.code not in (None, 0):
            raise
    except Exception as error:
        step: Any = error.__traceback__
        line = step.tb_next.tb_lineno
        with open(code.co_filename, "rb") as file:
            tree: Any = compile(file.read(), code.co_filename, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
        if isinstance(error, EOFError) and line >= tree.body[-1].lineno and is_pause(tree.body[-1]):
            return error
        kinds = (_ast.FunctionDef, _ast.AsyncFunctionDef, _ast.ClassDef)
        ends = [node.end_lineno for node in tree.body if isinstance(node, kinds)]
        report["in_demo"] = bool(ends) and line > ends[-1]
        if report["in_demo"] and isinstance(error, (EOFError, FileNotFoundError)):
            return error
        raise
    return None


def is_pause(statement: Any) -> bool:
    """Whether it is `input(...)` or `x = input(...)`."""
    is_simple = isinstance(statement, (_ast.Expr, _ast.Assign))
    return is_simple and getattr(getattr(statement.value, "func", None), "id", "") == "input"


def prepare(setup: str, call: str, prints: str = "") -> Call:
    """A call that ends in a statement gives `None`."""
    statements = expression = None
    try:
        prelude = compile(setup, "<setup>", "exec", dont_inherit=True) if setup else None
        tree: Any = compile(call, "<call>", "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
        if tree.body and isinstance(tree.body[-1], _ast.Expr):
            expression = compile(_ast.Expression(tree.body.pop().value), "<call>", "eval", dont_inherit=True)
        for statement in tree.body:
            if isinstance(statement, _ast.Assert):
                explain_assertion(statement)
        if tree.body:
            statements = compile(tree, "<call>", "exec", dont_inherit=True)
    except SyntaxError as error:
        return None, imports_of(""), None, None, frozenset(), False, str(error)
    used = frozenset(name for code in (statements, expression) if code for name in names_in(code))
    return prelude, imports_of(setup), statements, expression, used, bool(prints), ""


def explain_assertion(statement: Any) -> None:
    """Makes a bare `assert f(1) == 2` carry the value of `f(1)`, after an equals sign."""
    test = statement.test
    if statement.msg or not isinstance(test, _ast.Compare) or isinstance(test.left, _ast.Constant):
        return
    source = "\n" * (statement.lineno - 1) + "assert (_left := 0), f'={_left!r:.200}'"
    model: Any = compile(source, "", "exec", _ast.PyCF_ONLY_AST)
    naming = model.body[0].test
    naming.value = test.left
    test.left, statement.msg = naming, model.body[0].msg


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
    own.discard("__doc__")  # A call that starts with a docstring sets it.
    if not any(callable(namespace[name]) for name in own):
        return namespace
    meant = vars(builtins) | prepared
    shadowed = {name: meant[name] for name in own if name in meant and not callable(namespace[name])}
    return namespace | shadowed if shadowed else namespace
