"""A Python file of the reference, and changes to one line of it."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from grader.base import parse_quietly
from grader.model import Program


class Edit(NamedTuple):
    """Columns count bytes of UTF-8, as those of `ast` do."""

    line: int
    start: int
    end: int
    text: str


class Mutant(NamedTuple):
    file: str
    line: int
    before: str
    after: str
    program: Program


class EditableFile:
    def __init__(self, program: Program, name: str) -> None:
        """Raises SyntaxError where this Python cannot read the file."""
        self.program, self.name = program, name
        self.lines = program.files[name].splitlines()
        self.tree = parse_quietly(program.files[name])

    def line(self, number: int) -> str:
        return self.lines[number - 1].decode(errors="replace").strip()

    def text_of(self, node: ast.expr) -> str:
        """On one line, and as it was typed where that is possible."""
        if node.lineno != node.end_lineno:
            return ast.unparse(node)
        return self.lines[node.lineno - 1][node.col_offset : node.end_col_offset].decode(errors="replace")

    def mutant(self, edit: Edit) -> Mutant | None:
        old = self.lines[edit.line - 1]
        new = old[: edit.start] + edit.text.encode() + old[edit.end :]
        source = b"\n".join([*self.lines[: edit.line - 1], new, *self.lines[edit.line :], b""])
        try:
            parse_quietly(source)
        except SyntaxError:
            return None
        program = replace(self.program, files={**self.program.files, self.name: source})
        return Mutant(
            self.name, edit.line, self.line(edit.line), new.decode(errors="replace").strip(), program
        )


def replacing(node: ast.expr | ast.stmt, text: str) -> Iterator[Edit]:
    """Nothing for a node that spans lines."""
    if node.lineno == node.end_lineno and node.end_col_offset is not None:
        yield Edit(node.lineno, node.col_offset, node.end_col_offset, text)


def working_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Like `ast.walk`, without what no case can test: annotations, assertions, the test of `__name__`."""
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if field in ("annotation", "returns") or not isinstance(child, ast.AST):
                continue
            if isinstance(child, ast.Assert) or is_docstring(child) or _asks_if_main(child):
                continue
            yield child
            yield from working_nodes(child)


def is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _asks_if_main(node: ast.AST) -> bool:
    return isinstance(node, ast.Compare) and isinstance(node.left, ast.Name) and node.left.id == "__name__"
