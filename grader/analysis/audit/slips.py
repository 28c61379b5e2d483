"""Slips of one token or one statement, of the kinds that students make."""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise

from grader.analysis.audit.source_edits import Edit, EditableFile, replacing, working_nodes

OPERATORS = {
    "<": ("<=", ">"),
    "<=": ("<", ">="),
    ">": (">=", "<"),
    ">=": (">", "<="),
    "==": ("!=", "<=", ">="),
    "!=": ("==", "<", ">"),
    "in": ("not in",),
    "not in": ("in",),
    "is": ("is not",),
    "is not": ("is",),
    "and": ("or",),
    "or": ("and",),
    "+": ("-",),
    "-": ("+",),
    "*": ("+", "//"),
    "/": ("//", "*"),
    "//": ("/", "%"),
    "%": ("//",),
    "**": ("*",),
    "&": ("|",),
    "|": ("&",),
    "^": ("|",),
    "<<": (">>",),
    ">>": ("<<",),
    "+=": ("-=", "="),
    "-=": ("+=",),
    "*=": ("+=",),
    "//=": ("/=",),
}
CONFUSED_NAMES = {"min": "max", "max": "min", "any": "all", "all": "any", "float": "int", "round": "int"}
FORGOTTEN_FUNCTIONS = ("abs", "sorted", "reversed", "set", "deepcopy")
FORGOTTEN_METHODS = ("lower", "upper", "casefold", "copy")


def slips(source: EditableFile) -> Iterator[Edit]:
    partners = _partners(source.tree)
    for node in working_nodes(source.tree):
        yield from _operator_slips(source, node)
        if isinstance(node, ast.expr):
            for text in _other_expressions(source, node, partners):
                yield from replacing(node, text)
        elif isinstance(node, ast.Break | ast.Continue):
            yield from replacing(node, "continue" if isinstance(node, ast.Break) else "break")
            yield from replacing(node, "pass")
        elif isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.Return | ast.Raise):
            yield from replacing(node, "pass")


def _operator_slips(source: EditableFile, node: ast.AST) -> Iterator[Edit]:
    """An operator has no place of its own in the tree, so it is looked for between its operands."""
    operands = _operands(node)
    for left, right in pairwise(operands):
        start = left.end_col_offset or 0 if left.end_lineno == right.lineno else 0
        gap = source.lines[right.lineno - 1][start : right.col_offset].decode(errors="replace")
        if found := re.search(r"[^\s()]+(?: in| not)?", gap):
            others = OPERATORS.get(found[0], ())
            # `<=` between texts is no slip that anyone makes.
            for other in others[:1] if any(map(_is_text_or_tuple, (left, right))) else others:
                yield Edit(right.lineno, start + found.start(), start + found.end(), other)


def _operands(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.BinOp(left, _, right) | ast.AugAssign(left, _, right):
            return [left, right]
        case ast.BoolOp(_, values):
            return values
        case ast.Compare(left, _, comparators):
            return [left, *comparators]
    return []


def _is_text_or_tuple(node: ast.expr) -> bool:
    return isinstance(node, ast.Tuple) or (isinstance(node, ast.Constant) and isinstance(node.value, str))


def _other_expressions(source: EditableFile, node: ast.expr, partners: dict[str, str]) -> list[str]:
    match node:
        case ast.Constant(bool(value)):
            return [str(not value)]
        case ast.Constant(int(value) | float(value)):
            return [str(value + 1), str(value - 1)]
        case ast.Name(name, ast.Load()):
            return [other for other in (CONFUSED_NAMES.get(name), partners.get(name)) if other]
        case ast.UnaryOp(ast.Not() | ast.USub(), operand):
            return [
                f"({source.text_of(operand)})" if isinstance(operand, ast.BoolOp) else source.text_of(operand)
            ]
        case ast.BoolOp(operator, values):
            word = " and " if isinstance(operator, ast.And) else " or "
            parts = [
                f"({source.text_of(v)})" if isinstance(v, ast.BoolOp) else source.text_of(v) for v in values
            ]
            return [word.join(parts[:gone] + parts[gone + 1 :]) for gone in range(len(parts))]
        case ast.IfExp(_, body, orelse):
            return [source.text_of(body), source.text_of(orelse)]
        case ast.Call(ast.Name("range"), [end]):
            return [
                f"range({pattern.format(source.text_of(end))})" for pattern in ("1, {}", "{} - 1", "{} + 1")
            ]
        case ast.Call(ast.Name(name), [argument]) if name in FORGOTTEN_FUNCTIONS:
            return [source.text_of(argument)]
        case ast.Call(ast.Attribute(owner, name), []) if name in FORGOTTEN_METHODS:
            return [source.text_of(owner)]
    return []


def _partners(tree: ast.Module) -> dict[str, str]:
    """Names that are easily mixed up, since they were bound side by side: `n, m = ...` or `(row, column)`."""
    partners: dict[str, str] = {}
    for node in ast.walk(tree):
        names = []
        if isinstance(node, ast.Tuple) and isinstance(node.ctx, ast.Store):
            names = [each.id for each in node.elts if isinstance(each, ast.Name)]
        elif isinstance(node, ast.arguments):
            names = [each.arg for each in node.args[-2:]]
        for first, second in pairwise(name for name in names if name not in ("_", "self")):
            partners.setdefault(first, second)
            partners.setdefault(second, first)
    return partners
