"""A function case: load the student's file as a module, then evaluate the teacher's call."""

from __future__ import annotations

import _ast
import builtins
import os
import sys

from .errors import describe_error
from .plain_data import encode_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

MAX_NAMES = 200


def call_function(
    path: str, directory: str, setup: str, call: str, code: CodeType | None = None
) -> dict[str, object]:
    """The report of one function case. `path` is absolute; `code` is that file, if already compiled."""
    name = os.path.basename(path).rpartition(".")[0]
    module = type(sys)("solution" if name in sys.modules or "." in name else name)
    module.__file__ = path
    sys.modules[module.__name__] = module
    namespace = vars(module)
    prepared: dict[str, Any] = {}
    report: dict[str, object] = {}
    phase = "compile"
    try:
        if code is None:
            with open(path, "rb") as file:
                code = compile(file.read(), path, "exec", dont_inherit=True)
        phase = "setup"
        statements, expression = compile_call(call)
        if setup:
            exec(compile(setup, "<setup>", "exec", dont_inherit=True), namespace)
        prepared = dict(namespace)
        phase = "run"
        load_module(code, namespace)
        phase = "call"
        scope = scope_for_call(namespace, prepared, names_in(statements) | names_in(expression))
        exec(statements, scope)
        report["value"] = encode_value(eval(expression, scope))
    except BaseException as error:
        report["error"] = describe_error(error, directory, phase)
    own_names = [
        key for key, value in namespace.items() if callable(value) and prepared.get(key) is not value
    ]
    report["names"] = [str(key) for key in own_names[:MAX_NAMES]]
    return report


def load_module(code: CodeType, namespace: dict[str, Any]) -> None:
    try:
        exec(code, namespace)
    except SystemExit as request:
        # A closing `exit()` leaves the functions above it whole.
        if request.code not in (None, 0):
            raise


def compile_call(call: str) -> tuple[CodeType, CodeType]:
    """Its statements, and its last expression. A call that ends in a statement gives `None`."""
    tree: Any = compile(call, "<call>", "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
    ends_in_value = tree.body and isinstance(tree.body[-1], _ast.Expr)
    last: Any = _ast.Expression(tree.body.pop().value) if ends_in_value else "None"
    return compile(tree, "<call>", "exec", dont_inherit=True), compile(
        last, "<call>", "eval", dont_inherit=True
    )


def names_in(code: CodeType) -> set[str]:
    nested = [names_in(constant) for constant in code.co_consts if isinstance(constant, type(code))]
    return set(code.co_names).union(*nested)


def scope_for_call(namespace: dict[str, Any], prepared: dict[str, Any], used: set[str]) -> dict[str, Any]:
    """The module's namespace, minus accidents.

    A student who tries a function out with `list = [1, 2]` or `DATA = ...` must not change what the
    teacher's call means. A call that uses none of the student's functions is asking about variables.
    """
    own = {name for name in used if name in namespace and namespace[name] is not prepared.get(name)}
    if not any(callable(namespace[name]) for name in own):
        return namespace
    meant = vars(builtins) | prepared
    shadowed = {name: meant[name] for name in own if name in meant and not callable(namespace[name])}
    return namespace | shadowed if shadowed else namespace
