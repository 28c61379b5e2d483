"""Tells of a notebook's cells that failed, and finds the one that a case's failure may come from."""

import ast
import builtins
import contextlib
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from grader.base import Message, parse_quietly, say, snippet
from grader.base.notebook_scripts import ScriptCell, cell_at, script_cells
from grader.judging import FailedCell
from grader.model import Program

ACTION = "<action>"
"""Stands among the names for what a program does: printing, drawing, writing."""
_ANY_NAME = "*"
_MOST_NOTES = 3
_LARGEST_PARSED = 100_000
_SEEMS_TO_CHANGE = r"(?m)\b(?:def|class|import|as) +(\w+)|^([\w, \t]+)(?:[.[].*)?[-+*/]?="
_SEEMS_TO_ACT = r"(?m)^[ \t]*(print\b|[\w.]+\()"


class _Statement(NamedTuple):
    cell: int
    last_line: int
    changes: frozenset[str]
    uses: frozenset[str]


def _script_of(failure: FailedCell, program: Program) -> bytes:
    """A suite may have imported the entry under another name."""
    named = (data for name, data in program.files.items() if f"/{name}".endswith(f"/{failure.file}"))
    return next(named, program.source)


def cell_notes(failures: Sequence[FailedCell], program: Program) -> list[Message]:
    notes, causes = [], []
    for at, failure in enumerate(failures):
        if note := cell_note(failure, program):
            notes.append(note)
            causes += [] if _follows_from(failures[:at], failure, program) else [note]
    told = causes if len(causes) <= _MOST_NOTES + 1 else causes[:_MOST_NOTES]
    rest = ", ".join(str(dict(note.values)["cell"]) for note in notes if note not in told)
    return [*told, say("These cells failed too: {cell}.", cell=rest)] if rest else told


def _follows_from(earlier: Sequence[FailedCell], failure: FailedCell, program: Program) -> bool:
    missing = failure.error.type == "NameError" and re.match(r"name '(\w+)'", failure.error.message)
    return bool(missing and cell_to_blame(earlier, program, {missing[1]}))


def cell_note(failure: FailedCell, program: Program) -> Message | None:
    """It quotes only the source, since an error's own words could hold a hidden case's data."""
    cell = cell_at(_script_of(failure, program), failure.line)
    if cell is None:
        return None
    line = failure.line - cell.start
    code = snippet("".join(cell.code.split("\n")[line - 1 : line]).strip(), 80)
    if failure.error.phase == "compile" and failure.error.cell == cell.number:
        return say(
            "Cell {cell} did not run, because of a syntax error on its line {line}: {code}",
            cell=cell.number,
            line=line,
            code=code,
        )
    if failure.error.end_of_input:
        return say(
            "Cell {cell} stopped on its line {line}, where it asks for input and there is none: {code}",
            cell=cell.number,
            line=line,
            code=code,
        )
    return say(
        "Cell {cell} stopped with {error} on its line {line}: {code}",
        cell=cell.number,
        error=next((name for name in failure.error.bases if hasattr(builtins, name)), "Exception"),
        line=line,
        code=code,
    )


def cell_to_blame(failures: Sequence[FailedCell], program: Program, names: set[str]) -> FailedCell | None:
    """The first whose unrun part would have changed one of `names`, or something that they are made of."""
    scripts = {failure.file: _script_of(failure, program) for failure in failures}
    makers: dict[str, list[_Statement]] = {}
    for statement in (each for source in {program.source, *scripts.values()} for each in _statements(source)):
        for name in statement.changes:
            makers.setdefault(name, []).append(statement)
    wanted, waiting = set[str](), {*names, _ANY_NAME}
    while waiting:
        wanted.add(name := waiting.pop())
        waiting |= {used for each in makers.get(name, ()) for used in each.uses} - wanted
    for failure in failures:
        cell = cell_at(scripts[failure.file], failure.line)
        for each in _statements(scripts[failure.file]):
            if cell and each.cell == cell.start and each.last_line >= failure.line and each.changes & wanted:
                return failure
    return None


@lru_cache(maxsize=16)
def _statements(source: bytes) -> list[_Statement]:
    return [statement for cell in script_cells(source) for statement in _statements_in(cell)]


def _statements_in(cell: ScriptCell) -> Iterator[_Statement]:
    body = None
    with contextlib.suppress(SyntaxError):
        body = parse_quietly(cell.code, is_cell=True).body if len(cell.code) <= _LARGEST_PARSED else None
    if body is None:
        changes = set(re.findall(r"\w+", " ".join(map("".join, re.findall(_SEEMS_TO_CHANGE, cell.code)))))
        changes |= {ACTION} if re.search(_SEEMS_TO_ACT, cell.code) else set()
        yield _Statement(cell.start, cell.start + cell.code.count("\n") + 1, frozenset(changes), frozenset())
    for node in body or ():
        last_line = cell.start + (node.end_lineno or 0)
        yield _Statement(cell.start, last_line, frozenset(_changes(node)), frozenset(_uses(node)))


def _uses(statement: ast.stmt) -> set[str]:
    """Without a function's own variables, whose names a scratch cell is likely to have too."""
    nodes = list(ast.walk(statement))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    own = {node.arg for node in nodes if isinstance(node, ast.arg)}
    if isinstance(statement, ast.FunctionDef) and not any(isinstance(node, ast.Global) for node in nodes):
        own |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return {name.id for name in names} - own


def _changes(statement: ast.stmt) -> Iterator[str]:
    nodes: list[ast.AST] = [statement]
    for node in nodes:
        match node:
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                yield name
                continue
            case ast.alias(name, alias):
                yield alias or name.partition(".")[0]
            case ast.Name(name, ast.Store()):
                yield name
            case ast.Attribute(owner, _, ast.Store()) | ast.Subscript(owner, _, ast.Store()):
                yield from _first_name(owner)
            case ast.Expr(ast.Call(function) | ast.Await(ast.Call(function))):
                yield ACTION
                if isinstance(function, ast.Attribute):
                    yield from _first_name(function)
        nodes += ast.iter_child_nodes(node)


def _first_name(node: ast.expr) -> list[str]:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return [node.id] if isinstance(node, ast.Name) else []
