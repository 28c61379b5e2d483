"""Decides whether a script ended well enough for its output to be judged."""

import re
from typing import NamedTuple

from grader.base import say
from grader.judging import Finding, read_report, run_failure
from grader.kinds.printed import unless_not_printed
from grader.model import Case, Exercise, Run, Stop, Verdict

FAR_TOO_MANY_BYTES = 50_000
JAVA_RAN_DRY = (
    rb'Exception in thread "main" java\.util\.NoSuchElementException.*\s+at \S*java\.util\.Scanner\.'
)


class Ending(NamedTuple):
    failure: Finding | None = None
    """Fails the case whatever was printed."""
    forgivable: Finding | None = None
    """A last read that found no data: fails the case unless it is a last Enter."""


def ending_of(exercise: Exercise, case: Case, run: Run) -> Ending:
    if _printed_endlessly(exercise, case, run):
        message = say(
            "The program ran out of time after printing far too much. "
            "Does it print in a loop that never ends?"
        )
        return Ending(Finding(Verdict.OUTPUT_LIMIT, message, signature=Stop.OUTPUT.value))
    report = read_report(run.report)
    failure = unless_not_printed(run_failure(run, report, case.limits, case.exit_status), case, run)
    ran_dry = report.error.end_of_input if report.error else _java_ran_dry(run)
    if ran_dry and not (run.stop or run.failure or exercise.strict or case.exit_status):
        return Ending(forgivable=failure)
    return Ending(failure)


def _java_ran_dry(run: Run) -> bool:
    return run.exit_status == 1 and bool(re.search(JAVA_RAN_DRY, run.stderr))


def _printed_endlessly(exercise: Exercise, case: Case, run: Run) -> bool:
    """Short lines use up the time before they fill the output limit, and the verdict must not be a race."""
    if run.stop is not Stop.CPU_TIME or run.failure or exercise.checker or case.output is None:
        return False
    return len(run.stdout) > 2 * len(case.output.encode(errors="replace")) + FAR_TOO_MANY_BYTES
