"""What the names in a call or a test stand for, from the teacher's code that runs before it.

Only what that one case uses is told, since the rest may be the data of hidden cases, or a solution.
"""

import ast
from collections.abc import Iterator

from grader.base import say
from grader.kinds.panels import Panel, first_lines

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


def data_panels(code: str, prelude: str) -> list[Panel]:
    """The statements of `prelude` that make the values which `code` names."""
    try:
        users: list[ast.AST] = [ast.parse(code)]
        statements = [part for each in ast.parse(prelude).body for part in _taken_apart(each)]
    except (SyntaxError, ValueError, RecursionError):
        return []
    variables = {name for each in statements if isinstance(each, ast.Assign) for name in _made(each, set())}
    made = {each: _made(each, variables) for each in statements}
    for user in users:
        names = _names_in(user)
        users += [each for each in statements if made[each] & names and each not in users]
    lines = [line for each in statements if each in users for line in _shown(each, users, prelude)]
    return [Panel(say("Data"), first_lines("\n".join(lines)))] if lines else []


def _taken_apart(statement: ast.stmt) -> list[ast.stmt]:
    """`a, b = 1, 2` as two statements, and `math = math` as none."""
    match statement:
        case ast.Assign([ast.Tuple(names)], ast.Tuple(values)) if len(names) == len(values):
            pairs = zip(names, values, strict=True)
            return [ast.Assign([name], value, lineno=0) for name, value in pairs]
        case ast.Assign([ast.Name(name)], ast.Name(other)) if name == other:
            return []
    return [statement]


def _made(node: ast.AST, variables: set[str]) -> set[str]:
    """The names that it sets or changes. A function without parameters, as a fixture is, counts as data."""
    match node:
        case ast.FunctionDef(name, parameters) if not _names_in(parameters):
            return {name}
        case ast.Name(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
            return {_root(node)}
        case ast.Expr(ast.Call(function, arguments)):
            # As in `DATA.append(1)`, or else `shuffle(DATA)`.
            return {_root(function)} & variables or {_root(each) for each in arguments[:1]} & variables
        case ast.For(body=body) | ast.While(body=body):
            return {name for each in body for name in _made(each, variables)}
    if isinstance(node, (*_DEFINITIONS, ast.comprehension)):
        return set()
    return {name for each in ast.iter_child_nodes(node) for name in _made(each, variables)}


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _names_in(tree: ast.AST) -> set[str]:
    """Those that it takes from outside. A test's parameters are among them: they name fixtures."""
    nodes = list(ast.walk(tree))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return {name.id for name in names} - own | {node.arg for node in nodes if isinstance(node, ast.arg)}


def _shown(statement: ast.stmt, users: list[ast.AST], prelude: str) -> Iterator[str]:
    """Of a table that is used only as in `CASES[0]`, just those items."""
    match statement:
        case ast.Assign([ast.Name(name)], table) if keys := _keys_used(name, users):
            items = _items(table)
            if keys <= items.keys():
                yield from (f"{name}[{key}] = {ast.unparse(items[key])}" for key in sorted(keys))
                return
    written = statement.lineno and ast.get_source_segment(prelude, statement)
    yield written or ast.unparse(statement)


def _keys_used(name: str, users: list[ast.AST]) -> set[str]:
    """None if it is also used whole."""
    nodes = [node for user in users for node in ast.walk(user)]
    uses = [n for n in nodes if isinstance(n, ast.Name) and n.id == name and isinstance(n.ctx, ast.Load)]
    keys = [ast.unparse(n.slice) for n in nodes if isinstance(n, ast.Subscript) and n.value in uses]
    return set(keys) if len(keys) == len(uses) else set()


def _items(table: ast.expr) -> dict[str, ast.expr]:
    if isinstance(table, ast.Dict):
        return {ast.unparse(key): item for key, item in zip(table.keys, table.values, strict=True) if key}
    items = table.elts if isinstance(table, ast.List | ast.Tuple) else []
    return {str(index): items[index] for index in range(-len(items), len(items))}
