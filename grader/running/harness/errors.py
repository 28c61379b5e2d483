"""Describes an uncaught exception, in the interpreter's own words but with only the student's lines."""

from __future__ import annotations

import io
import os
import sys

from .habits import input_without_prompt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType

MAX_MESSAGE = 1000
MAX_LINE = 300
FIRST_LINES, LAST_LINES = 12, 24
MAX_CHAIN = 20


def describe_error(error: BaseException, directory: str, phase: str) -> dict[str, object]:
    """The `error` of a report. `directory` holds the student's files."""
    prefix = directory + os.sep
    steps = traceback_steps(error)
    own_lines = [step.tb_lineno for step in steps if step.tb_frame.f_code.co_filename.startswith(prefix)]
    line = own_lines[-1] if own_lines else None
    if isinstance(error, SyntaxError) and str(error.filename).startswith(prefix):
        phase, line = "compile", error.lineno
    raised_by_input = bool(steps) and steps[-1].tb_frame.f_code is input_without_prompt.__code__
    try:
        message = str(error)
    except Exception:
        message = ""
    return {
        "phase": phase,
        "type": type(error).__name__,
        "bases": [base.__name__ for base in type(error).__mro__[:-1]],
        "message": message[:MAX_MESSAGE].replace(prefix, ""),
        "traceback": shorten(format_own_frames(error, prefix).replace(prefix, "")),
        "line": line,
        "end_of_input": raised_by_input and isinstance(error, EOFError),
    }


def traceback_steps(error: BaseException) -> list[TracebackType]:
    steps = []
    step = error.__traceback__
    while step is not None:
        steps.append(step)
        step = step.tb_next
    return steps


def format_own_frames(error: BaseException, prefix: str) -> str:
    link: BaseException | None = error
    for _ in range(MAX_CHAIN):
        if link is None:
            break
        kept = None
        for step in reversed(traceback_steps(link)):
            if step.tb_frame.f_code.co_filename.startswith(prefix):
                step.tb_next, kept = kept, step
        link.__traceback__ = kept
        link = link.__cause__ or link.__context__
    text = io.StringIO()
    stderr, sys.stderr = sys.stderr, text
    try:
        sys.__excepthook__(type(error), error, error.__traceback__)
    finally:
        sys.stderr = stderr
    return text.getvalue()


def shorten(traceback: str) -> str:
    lines = traceback.splitlines()
    if len(lines) > FIRST_LINES + LAST_LINES:
        lines[FIRST_LINES:-LAST_LINES] = ["  ..."]
    return "\n".join(line if len(line) <= MAX_LINE else line[:MAX_LINE] + "..." for line in lines)
