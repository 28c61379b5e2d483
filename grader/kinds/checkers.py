"""Asks a teacher's checker about an output, in our own convention, testlib's, Kattis's or sinol's."""

import re
from dataclasses import replace
from fractions import Fraction

from grader.base import error_text, say, snippet, verbatim
from grader.judging import Finding, output_text, read_report, shows_uncaught_exception
from grader.model import Case, Checker, CheckerStyle, Job, Limits, Run, Verdict

INPUT, OUTPUT, ANSWER = "case.in", "student.out", "case.ans"
FEEDBACK = "feedback/"
# Kattis's `judgemessage.txt` may give the answer away, so it is never brought back.
TEAM_MESSAGE = FEEDBACK + "teammessage.txt"
RIGHT = {CheckerStyle.GRADER: 0, CheckerStyle.TESTLIB: 0, CheckerStyle.KATTIS: 42}
# testlib: wrong answer, presentation error, text left over, unexpected end of file.
WRONG = {CheckerStyle.GRADER: (1,), CheckerStyle.TESTLIB: (1, 2, 4, 8), CheckerStyle.KATTIS: (43,)}
TESTLIB_POINTS = 7


def checker_job(checker: Checker, case: Case, printed: bytes) -> Job:
    output = printed.replace(b"\r\n", b"\n")
    files = {**case.files, INPUT: case.input.encode(), ANSWER: (case.output or "").encode()}
    limits = Limits(time=max(10.0, 2 * case.limits.time), memory=max(1024, case.limits.memory))
    job = Job(checker.program, limits, holds_answers=True)
    if checker.style is CheckerStyle.KATTIS:
        files[TEAM_MESSAGE] = b""  # Makes the folder.
        arguments = (INPUT, ANSWER, FEEDBACK, *checker.args)
        return replace(job, stdin=output, args=arguments, files=files, collect=(TEAM_MESSAGE,))
    return replace(job, args=(INPUT, OUTPUT, ANSWER, *checker.args), files=files | {OUTPUT: output})


def read_checker(checker: Checker, run: Run) -> Finding | None:
    """What the checker's own run says about the output: `None` for right."""
    if fault := _fault(checker, run):
        return fault
    if checker.style is CheckerStyle.SINOL:
        return _read_sinol(checker, run)
    if run.exit_status == RIGHT[checker.style]:
        return None
    remark = {
        CheckerStyle.GRADER: run.stdout or run.stderr,
        CheckerStyle.TESTLIB: run.stderr,
        CheckerStyle.KATTIS: run.files.get(TEAM_MESSAGE, b""),
    }[checker.style]
    advice = (verbatim(error_text(output_text(remark), 500)),) if remark.strip() else ()
    if run.exit_status in WRONG[checker.style]:
        return Finding(Verdict.WRONG_ANSWER, say("The exercise's checker rejects this answer."), advice)
    if checker.style is not CheckerStyle.TESTLIB or run.exit_status != TESTLIB_POINTS:
        return _failed(f"exit status {run.exit_status}", _stderr(checker, run))
    points = re.match(rb"\s*(?:points )?([01](?:\.[0-9]{1,20})?)(?!\S)", run.stderr)
    if not points or (share := Fraction(points[1].decode())) > 1:
        return _failed("its points must be from 0 to 1", _stderr(checker, run))
    message = say("The exercise's checker accepts this answer only in part.")
    return Finding(Verdict.WRONG_ANSWER, message, advice, share=share) if share < 1 else None


def _read_sinol(checker: Checker, run: Run) -> Finding | None:
    """It prints up to three lines: `OK` or anything else, a remark, and a percentage."""
    word, remark, percentage, *_ = map(str.strip, (output_text(run.stdout) + "\n\n").split("\n", 3))
    if not 0 <= run.exit_status <= 2 or not word:
        return _failed(f"exit status {run.exit_status}", _stderr(checker, run))
    advice = (verbatim(error_text(remark, 500)),) if remark else ()
    if word != "OK":
        return Finding(Verdict.WRONG_ANSWER, say("The exercise's checker rejects this answer."), advice)
    is_number = re.fullmatch(r"([0-9]{1,20}(\.[0-9]{1,20}|/[1-9][0-9]{0,20})?)?", percentage)
    if not is_number or (share := Fraction(percentage or 100) / 100) > 1:
        return _failed("its points must be from 0 to 100")
    message = say("The exercise's checker accepts this answer only in part.")
    return Finding(Verdict.WRONG_ANSWER, message, advice, share=share) if share < 1 else None


def _fault(checker: Checker, run: Run) -> Finding | None:
    if run.failure:
        return _failed(run.failure)
    if run.build_failed:
        return _failed("it does not compile", _stderr(checker, run))
    if run.stop:
        return _failed(f"{run.stop.value.replace('_', ' ')} limit")
    # Python and Java exit with 1 on an uncaught exception, which would read as "wrong".
    if error := read_report(run.report).error:
        # Not the traceback: students may see this, and it would show them the checker's source.
        place = f", line {error.line}" if error.line else ""
        return _failed(error.type + place, error_text(f"{error.type}: {error.message}"))
    # testlib's `_pc(n)` exits with n, which would read as any verdict at all.
    if checker.style is CheckerStyle.TESTLIB and run.stderr.startswith(b"partially correct"):
        return _failed("_pc is not supported; use quitp with points from 0 to 1")
    if run.exit_status == 1 and shows_uncaught_exception(run.stderr):
        return _failed("uncaught exception", _stderr(checker, run))
    return None


def _stderr(checker: Checker, run: Run) -> str:
    # Kattis validators write there for the judges alone.
    is_private = checker.style is CheckerStyle.KATTIS and not run.build_failed
    return "" if is_private else error_text(output_text(run.stderr), 1000)


def _failed(reason: str, details: str = "") -> Finding:
    message = say(
        "The exercise's checker failed ({reason}), so the teacher must judge this answer.",
        reason=snippet(reason, 300),
    )
    return Finding(Verdict.GRADER_ERROR, message, error=details)
