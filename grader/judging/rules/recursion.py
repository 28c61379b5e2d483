"""Finds a function that calls itself, directly or through others."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from grader.judging.rules.name_uses import is_self
from grader.judging.rules.scopes import FUNCTIONS, Scope, ScopedFile


def recursive_line(file: ScopedFile, *, certain: bool) -> int | None:
    """The line of a recursive call.

    `node.left.insert(x)` within `insert` may or may not be one; it counts unless `certain` is asked for.
    """
    methods: dict[str, list[ast.AST]] = defaultdict(list)
    for node, scope in file.scopes.items():
        if isinstance(node, ast.FunctionDef) and isinstance(scope.node, ast.ClassDef):
            methods[node.name].append(node)
    calls: dict[object, dict[object, int]] = defaultdict(dict)
    if not certain:
        # A method's name stands between its callers and every method of that name.
        calls.update((name, dict.fromkeys(functions, 0)) for name, functions in methods.items())
    for node, scope in file.scopes.items():
        if isinstance(node, ast.Name | ast.Attribute | ast.Lambda) and (caller := _function_around(scope)):
            for callee in _callees(file, node, scope):
                calls[caller].setdefault(callee, node.lineno)
    try:
        TopologicalSorter(calls).prepare()
    except CycleError as error:
        cycle = error.args[1]
        return max(calls[caller][callee] for callee, caller in pairwise(cycle))
    return None


def _function_around(scope: Scope) -> ast.AST | None:
    return next(
        (around.node for around in scope.outwards() if isinstance(around.node, (*FUNCTIONS, ast.Lambda))),
        None,
    )


def _callees(file: ScopedFile, node: ast.Name | ast.Attribute | ast.Lambda, scope: Scope) -> Iterator[object]:
    if isinstance(node, ast.Lambda):
        yield node
    elif isinstance(node, ast.Name):
        # A function that is handed on, as in `map(depth, children)`, is called too.
        if isinstance(node.ctx, ast.Load) and isinstance(file.parents[node], ast.Call):
            yield from _functions_named(file, scope.bindings_of(node.id))
    elif file.is_called(node) and getattr(getattr(node.value, "func", None), "id", "") != "super":
        home = next((around for around in scope.outwards() if isinstance(around.node, ast.ClassDef)), None)
        if home and (
            is_self(node.value, scope) or getattr(node.value, "id", 0) == getattr(home.node, "name", "")
        ):
            yield from _functions_named(file, home.bindings.get(node.attr, []))
        else:
            yield node.attr


def _functions_named(file: ScopedFile, bindings: list[ast.AST]) -> Iterator[ast.AST]:
    for binding in bindings:
        function = (
            binding if isinstance(binding, FUNCTIONS) else getattr(file.parents[binding], "value", None)
        )
        if isinstance(function, (*FUNCTIONS, ast.Lambda)):
            yield function
