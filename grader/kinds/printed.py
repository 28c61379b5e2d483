"""Judges what was printed: against the answer, or by the exercise's checker."""

import re
from dataclasses import replace

from grader.base import MIB, Figure, say
from grader.judging import (
    Finding,
    excerpt_of,
    normal_form,
    output_difference,
    output_text,
    text_signature,
    texts_match,
)
from grader.kinds.checkers import checker_job, read_checker
from grader.kinds.kind import Task, running
from grader.kinds.wording.judging import judge_wording
from grader.model import PYTHON, Case, Exercise, Run, Stop, Verdict

NONSENSE = (b"", b"-700000002\n", b"no answer at all\n" * 3)
MOST_CASES_PROBED = 20
LITTLE_OUTPUT = 50_000
"""Less than is kept of a stopped run's output."""


def judge_printed(exercise: Exercise, case: Case, printed: bytes) -> Task[Finding | None]:
    if case.ignore_output or (case.draws and not case.checks_output):
        return None
    output = output_text(printed)
    if case.has_wording and (wrong := (yield from judge_wording(case, output, exercise.compare))):
        return wrong
    if exercise.checker is None and not exercise.withheld_checker:
        if case.has_wording and case.output is None:
            return None
        return output_difference(case, case.output or "", output, exercise.compare)
    finding: Finding | None
    if not _is_text(printed):
        finding = Finding(Verdict.WRONG_ANSWER, say("The output holds bytes that are not UTF-8 text."))
    elif checker := exercise.checker:
        packages = exercise.packages if checker.program.language.id == PYTHON.id else ()
        job = replace(checker_job(checker, case, printed), packages=packages)
        finding = read_checker(checker, (yield from running(job)))
    elif texts_match(case.output or "", output, exercise.compare):
        finding = None
    else:
        message = say(
            "This answer differs from the example, but several answers are right. "
            "Only the teacher's checker can tell whether this is one of them."
        )
        finding = Finding(Verdict.GRADER_ERROR, message)
    return finding and finding._replace(
        signature=text_signature(normal_form(output, exercise.compare), exercise.compare)
    )


def needs_output(exercise: Exercise, case: Case) -> bool:
    """From the reference. A checker is given it whatever else the case asks."""
    return case.output is None and bool(exercise.checker or not case.has_wording)


def verdicts_on_nonsense(exercise: Exercise) -> Task[set[Verdict]]:
    """The checker's, up to the first `WRONG_ANSWER`. The exercise must have its answers.

    Where files or a status decide, a checker may be meant to let any output pass, so it is not asked.
    """
    cases = [
        case
        for case in (exercise.cases if exercise.checker else ())
        if case.output is not None and not (case.ignore_output or case.output_files or case.exit_status)
    ]
    verdicts = set()
    for case in cases[:: 1 + len(cases) // MOST_CASES_PROBED]:
        answer = (case.output or "").encode(errors="replace")
        for printed in (re.sub(rb"\d+", b"700000001", answer), *NONSENSE):
            finding = yield from judge_printed(exercise, case, printed)
            verdicts.add(finding.verdict if finding else Verdict.PASSED)
            if Verdict.WRONG_ANSWER in verdicts:
                return verdicts
    return verdicts


def unless_not_printed(failure: Finding | None, case: Case, run: Run) -> Finding | None:
    """A returned value and an output file are held to the limit on output too."""
    printed_little = len(run.stdout) < min(LITTLE_OUTPUT, int(case.limits.output * MIB))
    if not (failure and run.stop is Stop.OUTPUT and printed_little and not run.failure):
        return failure
    message = say(
        "The result (a returned value or a file) is too large: it takes more than {limit} MiB.",
        limit=Figure(f"{case.limits.output:g}"),
    )
    return failure._replace(message=message)


def with_printed(finding: Finding, printed: bytes) -> Finding:
    """Where the answer is a value or a file, a beginner's attempt at it is often in the output."""
    shown = excerpt_of(output_text(printed))
    is_news = printed.strip() and not (finding.actual and finding.actual.lines == shown.lines)
    return finding._replace(printed=shown) if is_news else finding


def _is_text(output: bytes) -> bool:
    try:
        output.decode()
    except UnicodeDecodeError:
        return False
    return True
