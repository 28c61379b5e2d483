"""After scoring: finds what a program printed before a limit stopped it.

A killed program takes its unwritten buffer with it. Writing at once would slow every program down, so only
a case that the student is shown runs again in that way, and briefly. Scores are never touched.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from grader.engine.engine import Engine
from grader.kinds import MOST_LINES, Task, kind_of
from grader.model import Case, CaseResult, Exercise, ExerciseResult, Program, Verdict

_STOPPED = (Verdict.TIME_LIMIT, Verdict.MEMORY_LIMIT)
_SHARE_OF_TIME = 0.25
_LEAST_SECONDS = 0.25
_PYTHON = b"""import io as _io, sys as _sys
if _sys.stdout is _sys.__stdout__:
    _sys.stdout = _io.TextIOWrapper(open(1, "wb", 0, closefd=False), "utf-8", "replace", write_through=True)
"""
_C = b"""
#include <stdio.h>
__attribute__((constructor)) static void grader_write_at_once(void) { setvbuf(stdout, 0, _IONBF, 0); }
"""


def with_lost_output(
    engine: Engine, exercises: Sequence[Exercise], results: Sequence[ExerciseResult], every_case: bool = False
) -> list[ExerciseResult]:
    """Most reports show only the smallest case that hit each limit."""
    by_id = {exercise.id: exercise for exercise in exercises}
    tasks = {
        number: _completed(by_id[result.id], result, program, every_case)
        for number, result in enumerate(results)
        if any(case.verdict in _STOPPED for case in result.cases)
        and result.program
        and (program := _writing_at_once(result.program))
    }
    if not tasks:
        return list(results)
    completed = dict(zip(tasks, engine.perform(list(tasks.values()), of_students=True), strict=True))
    return [completed.get(number, result) for number, result in enumerate(results)]


def _writing_at_once(program: Program) -> Program | None:
    """Java and JavaScript do so already."""
    source = program.source.removeprefix(b"\xef\xbb\xbf")
    if program.language.id == "python":
        start = max((each.end() for each in re.finditer(rb"(?m)^from __future__ .*\n", source)), default=0)
        source = source[:start] + _PYTHON + source[start:]
    elif program.language.id in ("c", "cpp"):
        source += _C
    else:
        return None
    return replace(program, files={**program.files, program.entry: source})


def _completed(
    exercise: Exercise, result: ExerciseResult, program: Program, every_case: bool
) -> Task[ExerciseResult]:
    outcomes = {outcome.name: outcome for outcome in result.cases}
    cases = sorted((c for c in exercise.cases if c.name in outcomes), key=lambda c: (c.hidden, c.size))
    stopped = ([c for c in cases if outcomes[c.name].verdict is verdict] for verdict in _STOPPED)
    for case in [case for alike in stopped for case in (alike if every_case else alike[:1])]:
        if len(lines := _printed(outcomes[case.name])) < MOST_LINES:
            (task,) = kind_of(case).assess(exercise, [_brief(case)], program)
            (again,) = yield from task
            if again.verdict in _STOPPED and len("\n".join(_printed(again))) > len("\n".join(lines)):
                outcomes[case.name] = replace(outcomes[case.name], actual=again.actual, printed=again.printed)
    return replace(result, cases=tuple(outcomes.values()))


def _brief(case: Case) -> Case:
    seconds = min(max(case.limits.time * _SHARE_OF_TIME, _LEAST_SECONDS), case.limits.time)
    return replace(case, limits=replace(case.limits, time=seconds))


def _printed(outcome: CaseResult) -> tuple[str, ...]:
    shown = outcome.printed or outcome.actual
    return shown.lines if shown else ()
