"""Adds a notebook's failed cells to the results of any kind of case."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from grader.base import Message, say
from grader.judging import FailedCell, failed_case, failed_cells, python_failure
from grader.kinds.kind import Kind, NoAnswer, Task
from grader.kinds.notebook.failed_cells import ACTION, cell_note, cell_notes, cell_to_blame
from grader.model import Case, CaseResult, Program, Run, Verdict

_MAY_COME_FROM_A_CELL = (Verdict.WRONG_ANSWER, Verdict.RUNTIME_ERROR)


def with_failed_cells(
    task: Task[list[CaseResult]], kind: Kind[Case], cases: Sequence[Case], program: Program
) -> Task[list[CaseResult]]:
    failures: list[FailedCell] = []
    run: Any = None
    while True:
        try:
            job = task.send(run)
        except StopIteration as end:
            named = {case.name: case for case in cases}
            return [_amended(each, kind, named[each.name], program, failures) for each in end.value]
        run = yield job
        failures = failed_cells(run.report) or failures


def require_whole_answer(kind: Kind[Case], case: Case, reference: Program, run: Run) -> None:
    """An answer that a failed cell has left unfinished must not become the right one. Raises `NoAnswer`."""
    failures, names = failed_cells(run.report), kind.needed_names(case) or {ACTION}
    if blamed := _crash(failures, kind, case) or cell_to_blame(failures, reference, names):
        raise NoAnswer(f"{cell_note(blamed, reference)}\n{blamed.error.traceback}")


def _amended(
    result: CaseResult, kind: Kind[Case], case: Case, program: Program, failures: Sequence[FailedCell]
) -> CaseResult:
    notes = (*result.notes, *cell_notes(failures, program))
    if (crash := _crash(failures, kind, case)) and result.verdict in (Verdict.PASSED, Verdict.WRONG_ANSWER):
        finding = python_failure(crash.error, case.limits)
        return failed_case(case, finding._replace(expected=result.expected, actual=result.actual))
    is_whole_program = case.QUESTION == "input" or kind.is_conversation
    # Silence is no right answer where the cell that should have printed never got so far.
    is_doubtful = result.verdict is Verdict.PASSED and type(case) is Case and kind.expects_nothing(case)
    if result.verdict in _MAY_COME_FROM_A_CELL or (is_doubtful and case.checks_output and not case.draws):
        names = {ACTION} if is_whole_program else kind.needed_names(case) | set(_names_in(result))
        blamed = cell_to_blame([each for each in failures if not _fails_alike(each, result)], program, names)
        if blamed and (cause := cell_note(blamed, program)):
            return replace(_blaming(result, case, blamed, cause), notes=notes)
    if is_whole_program and result.verdict is Verdict.WRONG_ANSWER and _shows_nothing(result):
        advice = say(
            "Only what print() writes is output: not a cell's last value, display() or saved output."
        )
        result = replace(result, advice=(*result.advice, advice))
    return replace(result, notes=notes)


def _crash(failures: Sequence[FailedCell], kind: Kind[Case], case: Case) -> FailedCell | None:
    """A cell that had printed part of the answer was no scratch cell."""
    return next(
        (each for each in failures if each.has_printed and (case.checks_output or kind.is_conversation)), None
    )


def _blaming(result: CaseResult, case: Case, blamed: FailedCell, cause: Message) -> CaseResult:
    finding = python_failure(blamed.error, case.limits)
    if finding.verdict is Verdict.GRADER_ERROR or result.message is None:
        return failed_case(case, finding)
    return replace(
        result,
        message=say("{failure} {cause}", failure=result.message, cause=cause),
        advice=tuple(dict.fromkeys((*finding.advice, *result.advice))),
        error="\n\n".join(filter(None, (blamed.error.traceback, result.error))),
    )


def _fails_alike(failure: FailedCell, result: CaseResult) -> bool:
    """Then the cell only tried out a faulty function. One missing name, though, leads to another."""
    return failure.error.type != "NameError" and bool(
        re.search(rf"(?m)^{failure.error.type}\b", result.error)
    )


def _names_in(result: CaseResult) -> Iterator[str]:
    """A test names what it needs only as it fails."""
    values = result.message.values if result.message else ()
    yield from re.findall(r"\w+", " ".join([result.error, *(str(value) for _, value in values)]))


def _shows_nothing(result: CaseResult) -> bool:
    return result.actual is not None and not "".join(result.actual.lines).strip()
