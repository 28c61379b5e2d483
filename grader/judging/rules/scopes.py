"""Which names each part of a Python file binds, so that a student's own names are told from Python's."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
# Every use of a name looks through its bindings, so a generated file must not make them endless.
MOST_BINDINGS = 20


class Scope:
    """A module, a class, a function or a comprehension."""

    def __init__(self, node: ast.AST, parent: Scope | None) -> None:
        self.node = node
        self.parent = parent
        self.bindings: dict[str, list[ast.AST]] = defaultdict(list)
        self.globals: set[str] = set()

    def outwards(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def owner_of(self, name: str) -> Scope | None:
        """The scope that binds `name` as seen from here; `None` for a built-in name."""
        scopes = list(self.outwards())
        for scope in scopes[-1:] if name in self.globals else scopes:
            if name in scope.bindings and (scope is self or not isinstance(scope.node, ast.ClassDef)):
                return scope
        return None

    def bindings_of(self, name: str) -> list[ast.AST]:
        owner = self.owner_of(name)
        return owner.bindings[name] if owner else []


class ScopedFile:
    def __init__(self, name: str, text: str, tree: ast.Module) -> None:
        self.name = name
        self.text = text
        self.scope = Scope(tree, None)
        self.parents: dict[ast.AST, ast.AST] = {}
        self.scopes: dict[ast.AST, Scope] = {}
        """Every node outside type hints, with the scope in which it is evaluated."""
        # Not recursive: a long sum or `elif` chain is a very deep tree.
        waiting: list[tuple[ast.AST, Scope]] = [(tree, self.scope)]
        while waiting:
            node, scope = waiting.pop()
            self.scopes[node] = scope
            self._bind(node, scope)
            children = list(_children(node, scope))
            self.parents.update((child, node) for child, _ in children)
            waiting += reversed(children)

    def is_called(self, node: ast.AST) -> bool:
        parent = self.parents[node]
        return isinstance(parent, ast.Call) and parent.func is node

    def _bind(self, node: ast.AST, scope: Scope) -> None:
        if isinstance(node, ast.Global):
            scope.globals.update(node.names)
        elif name := _bound_name(node):
            while isinstance(self.parents[node], ast.NamedExpr) and isinstance(scope.node, COMPREHENSIONS):
                scope = scope.parent or self.scope
            bindings = (self.scope if name in scope.globals else scope).bindings[name]
            if len(bindings) < MOST_BINDINGS:
                bindings.append(node)


def _bound_name(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name):
        return None if isinstance(node.ctx, ast.Load) else node.id
    if isinstance(node, ast.arg):
        return node.arg
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    if isinstance(node, (*DEFINITIONS, ast.ExceptHandler, ast.MatchAs, ast.MatchStar)):
        return node.name
    return node.rest if isinstance(node, ast.MatchMapping) else None


def _children(node: ast.AST, scope: Scope) -> Iterator[tuple[ast.AST, Scope]]:
    """Defaults, decorators, base classes and a comprehension's first iterable belong to the outer scope."""
    outer = scope.parent or scope
    if isinstance(node, (*DEFINITIONS, ast.Lambda, *COMPREHENSIONS)):
        outer, scope = scope, Scope(node, scope)
        outside = [*getattr(node, "decorator_list", ()), *getattr(node, "bases", ())]
    elif isinstance(node, ast.arguments):
        outside = [*node.defaults, *node.kw_defaults]
    elif isinstance(node, ast.comprehension) and isinstance(scope.node, COMPREHENSIONS):
        outside = [node.iter] if node is scope.node.generators[0] else []
    else:
        outside = []
    outside_nodes = set(outside)
    hint = getattr(node, "annotation", None) or getattr(node, "returns", None)
    for child in ast.iter_child_nodes(node):
        # A type hint does nothing, unless code is hidden in it.
        if child is not hint or any(isinstance(part, ast.Call | ast.NamedExpr) for part in ast.walk(child)):
            yield child, outer if child in outside_nodes else scope
