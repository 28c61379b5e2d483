"""Decides whether a script ended well enough for its output to be judged."""

from __future__ import annotations

from typing import NamedTuple

from grader.judging.finding import Finding
from grader.judging.run_report import read_report
from grader.model.exercise import Case, Exercise
from grader.model.run import Run


class Ending(NamedTuple):
    failure: Finding | None = None
    """Fails the case whatever was printed."""
    forgivable: Finding | None = None
    """A last `input()` that found no data: fails the case only if the output is wrong."""


def ending_of(exercise: Exercise, case: Case, run: Run) -> Ending:
    if not (run.exit_status or case.exit_status or run.report or run.stop or run.failure or run.build_failed):
        return Ending()
    from grader.judging.diagnoses import run_failure

    report = read_report(run.report)
    failure = run_failure(run, report, case.limits, case.exit_status)
    ran_dry = report.error and report.error.end_of_input and not (run.stop or run.failure)
    if ran_dry and not exercise.strict and case.exit_status == 0:
        return Ending(forgivable=failure)
    return Ending(failure)
