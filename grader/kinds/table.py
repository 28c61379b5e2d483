"""Every kind of case, and how to find a case's own."""

from collections.abc import Collection
from itertools import groupby
from typing import Any

from grader.kinds.dialogue.interactor import InteractorKind
from grader.kinds.dialogue.kind import DialogueKind
from grader.kinds.function.kind import FunctionKind
from grader.kinds.kind import Kind, Task
from grader.kinds.stdio.kind import StdioKind
from grader.kinds.suite.catching import CatchKind
from grader.kinds.suite.kind import SuiteKind
from grader.model import Case, CaseResult, Exercise, Program

KINDS: tuple[Kind[Any], ...] = (
    FunctionKind(),
    SuiteKind(),
    CatchKind(),
    DialogueKind(),
    InteractorKind(),
    # Last, since a case that has no other kind's key is one of these.
    StdioKind(),
)
_BY_CASE_TYPE = {kind.case_type: kind for kind in KINDS}


def kind_of(case: Case) -> Kind[Case]:
    return _BY_CASE_TYPE[type(case)]


def kind_marked_by(keys: Collection[str]) -> Kind[Case]:
    marked = (
        kind for kind in KINDS if kind.case_type.QUESTION in keys and kind.case_type.QUESTION != "input"
    )
    return next(marked, KINDS[-1])


def kinds_in(exercise: Exercise) -> list[Kind[Case]]:
    return [kind for kind in KINDS if any(type(case) is kind.case_type for case in exercise.cases)]


def usual_kind(exercise: Exercise) -> Kind[Case]:
    """What a bare text means in this exercise: a question of its only kind, or else input."""
    kinds = {kind_marked_by([kind.typed_key or kind.case_type.QUESTION]) for kind in kinds_in(exercise)}
    return kinds.pop() if len(kinds) == 1 else KINDS[-1]


def allowed_languages(exercise: Exercise) -> tuple[str, ...]:
    """Their ids; empty allows all."""
    return tuple({kind.language.id: 0 for kind in kinds_in(exercise) if kind.language}) or exercise.languages


def case_tasks(exercise: Exercise, program: Program) -> list[Task[list[CaseResult]]]:
    """Their results, one after another, are those of the exercise's cases in order."""
    tasks: list[Task[list[CaseResult]]] = []
    for kind, stretch in groupby(exercise.cases, kind_of):
        cases = list(stretch)
        own = kind.assess(exercise, cases, program)
        if program.is_notebook:
            from grader.kinds.notebook.results import with_failed_cells

            own = [with_failed_cells(task, kind, cases, program) for task in own]
        tasks += own
    return tasks
