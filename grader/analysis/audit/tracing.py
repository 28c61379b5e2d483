"""Watches the reference at work: which statements it reaches, and in which states its conditions decide.

Each state gives a mutant that decides the other way in just that state, such as "a living cell with seven
neighbours survives". No change of one token makes such a program.
"""

import ast
import copy
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

from grader.analysis.audit.probe import MOST_STATES, REPORT
from grader.analysis.audit.source_edits import Edit, EditableFile, is_docstring, replacing, working_nodes
from grader.analysis.generation import Bench
from grader.base.notebook_scripts import cell_at, script_cells
from grader.kinds import kind_of
from grader.model import Case

PROBE = "_grader_probe"
_SLOWDOWN = 10
FEW_STATES = 4

State = tuple[Any, ...]
"""The outcome of a condition, then the values of its operands."""


class Branch(NamedTuple):
    source: EditableFile
    node: ast.expr
    operands: dict[str, bool]
    """By their text: whether the value matters, or only whether it is true."""


class Trace(NamedTuple):
    statements: set[int]
    states: dict[int, set[State]]


class Tracer:
    def __init__(self, bench: Bench, sources: Sequence[EditableFile]) -> None:
        self._bench = bench
        self._statements: list[tuple[EditableFile, int]] = []
        self._decisions: list[Branch] = []
        files = {source.name: self._instrumented(source) for source in sources}
        files[f"{PROBE}.py"] = Path(__file__).with_name("probe.py").read_bytes() + b"\nprobe = Probe()\n"
        self._program = replace(bench.reference, files={**bench.reference.files, **files})

    def trace(self, cases: Sequence[Case]) -> list[Trace | None]:
        if self._bench.exercise.interactor:  # No single job holds a whole conversation.
            return [None] * len(cases)
        jobs = [kind_of(case).job(self._bench.exercise, case, self._program) for case in cases]
        jobs = [
            replace(job, collect=(REPORT,), limits=replace(job.limits, time=job.limits.time * _SLOWDOWN))
            for job in jobs
        ]
        return [_read_trace(run.files.get(REPORT, b"")) for run in self._bench.engine.run_all(jobs)]

    def unreached(self, traces: Sequence[Trace]) -> list[tuple[EditableFile, int]]:
        reached = {number for trace in traces for number in trace.statements}
        places = dict.fromkeys(
            place for number, place in enumerate(self._statements) if number not in reached
        )
        return sorted(places, key=lambda place: (place[0].name, place[1]))

    def exceptions(self, traces: Sequence[Trace]) -> Iterator[tuple[EditableFile, Edit]]:
        for number, decision in enumerate(self._decisions):
            seen = [trace.states.get(number, set()) for trace in traces]
            states = set().union(*seen)
            # `if k == 0` meets one state a run. It is no table of rules, and would ask for a case for each k.
            is_table = len(states) <= FEW_STATES or any(len(in_one_run) > 2 for in_one_run in seen)
            if is_table and len(states) <= MOST_STATES:
                for state in sorted(states, key=repr):
                    yield from ((decision.source, edit) for edit in _exception(decision, state))

    def _instrumented(self, source: EditableFile) -> bytes:
        tree = copy.deepcopy(source.tree)
        wrappers = {}
        for node in _conditions(tree):
            operands = _operands(source, node)
            if any(operands.values()):
                getters = ", ".join(
                    f"lambda: {'' if raw else 'not not '}({text})" for text, raw in operands.items()
                )
                wrappers[node] = f"{PROBE}.decide({len(self._decisions)}, ({ast.unparse(node)}), {getters})"
                self._decisions.append(Branch(source, node, operands))
        _Wrapping(wrappers).visit(tree)
        script = source.program.files[source.name]
        if not (cells := script_cells(script)):
            return self._probed(source, tree).encode()
        parts = {cell: ast.Module([], []) for cell in cells}
        for statement in tree.body:
            parts[cell_at(script, statement.lineno) or cells[0]].body.append(statement)
        marks = (source.line(cell.start) for cell in cells)
        # A cell that is written to a file stays as it is.
        texts = (
            f"{mark}\n{cell.code if 'file ' in mark else self._probed(source, parts[cell])}"
            for cell, mark in zip(cells, marks, strict=True)
        )
        return "\n".join(texts).encode()

    def _probed(self, source: EditableFile, tree: ast.Module) -> str:
        start = len(list(takewhile(_must_come_first, tree.body)))
        for block in list(_blocks(tree)):
            block[:] = [each for statement in block for each in self._noted(source, statement)]
        tree.body[start:start] = ast.parse(f"from {PROBE} import probe as {PROBE}").body
        return ast.unparse(tree)

    def _noted(self, source: EditableFile, statement: ast.stmt) -> list[ast.stmt]:
        if _must_come_first(statement):
            return [statement]
        self._statements.append((source, statement.lineno))
        return [*ast.parse(f"{PROBE}.statements.add({len(self._statements) - 1})").body, statement]


class _Wrapping(ast.NodeTransformer):
    def __init__(self, wrappers: dict[ast.expr, str]) -> None:
        self._wrappers = wrappers

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.expr) and node in self._wrappers:
            return ast.parse(self._wrappers[node], mode="eval").body
        return self.generic_visit(node)


def _must_come_first(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.ImportFrom):
        return statement.module == "__future__"
    return is_docstring(statement)


def _blocks(tree: ast.Module) -> Iterator[list[ast.stmt]]:
    for node in ast.walk(tree):
        for _, value in ast.iter_fields(node):
            if isinstance(value, list) and value and isinstance(value[0], ast.stmt):
                yield value


def _conditions(tree: ast.Module) -> Iterator[ast.expr]:
    """The outermost comparisons and their combinations, where looking at them twice can do no harm."""
    inner: set[ast.AST] = set()
    for node in working_nodes(tree):
        is_negation = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
        if node not in inner and (isinstance(node, ast.BoolOp | ast.Compare) or is_negation):
            parts = list(ast.walk(node))
            inner.update(parts)
            if isinstance(node, ast.expr) and not any(map(_may_have_effects, parts)):
                yield node


def _may_have_effects(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return not (isinstance(node.func, ast.Name) and node.func.id in ("len", "abs"))
    return isinstance(node, ast.NamedExpr | ast.Yield | ast.YieldFrom | ast.Await)


def _operands(source: EditableFile, node: ast.expr) -> dict[str, bool]:
    match node:
        case ast.BoolOp(_, values):
            merged: dict[str, bool] = {}
            for value in values:
                for text, raw in _operands(source, value).items():
                    merged[text] = raw or merged.get(text, False)
            return merged
        case ast.UnaryOp(ast.Not(), operand):
            return _operands(source, operand)
        case ast.Compare(left, _, [ast.Constant(int()) | ast.Tuple([ast.Constant(), *_])]):
            return {source.text_of(left): True}
        case ast.Compare(left, [ast.In() | ast.NotIn()], [ast.List() | ast.Set() | ast.Constant()]):
            return {source.text_of(left): True}
        case ast.Compare(ast.Constant(), _, [middle, ast.Constant()]):
            return {source.text_of(middle): True}
    return {source.text_of(node): False}


def _exception(decision: Branch, state: State) -> Iterator[Edit]:
    source, node, (outcome, *values) = decision.source, decision.node, state
    when = " and ".join(
        f"{text} == {value!r}" if raw else text if value else f"not {text}"
        for (text, raw), value in zip(decision.operands.items(), values, strict=True)
    )
    text = source.text_of(node)
    if outcome:
        is_choice = isinstance(node, ast.BoolOp) and isinstance(node.op, ast.Or)
        yield from replacing(node, f"{f'({text})' if is_choice else text} and not ({when})")
    elif node.end_lineno and node.end_col_offset:
        yield Edit(node.end_lineno, node.end_col_offset, node.end_col_offset, f" or ({when})")


def _read_trace(report: bytes) -> Trace | None:
    try:
        statements, states = json.loads(report)
    except ValueError:
        return None
    return Trace(set(statements), {decision: set(map(tuple, seen)) for decision, seen in states})
