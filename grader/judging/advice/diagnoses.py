"""Says in plain words why a program did not finish: a limit, an exception or a crash."""

import re

from grader.base import Figure, Message, advising_teacher, error_text, say, snippet
from grader.base.notebook_scripts import line_in_cell
from grader.judging.advice.exceptions import explain_exception, explain_foreign_error
from grader.judging.finding import Finding
from grader.judging.run_report import PythonError, RefusedDraw, Report, shows_uncaught_exception
from grader.judging.text.normal_form import output_text
from grader.model import FIRST_CRASH_STATUS, Limits, Run, Stop, Verdict

OUT_OF_MEMORY = ("std::bad_alloc", "java.lang.OutOfMemoryError", "JavaScript heap out of memory")
# Signals (negative) as Linux and macOS share them, and Windows's NTSTATUS codes.
BAD_ADDRESS = (-11, 0xC0000005)
BAD_DIVISION = (-8, 0xC0000094, 0xC000008E)
ABORTED = (-6, 0xC0000409, 0xC0000374)
STACK_OVERFLOW = 0xC00000FD
# Such a program may be right, and pass `check` on the student's own computer.
WINDOWS_ONLY_IN_C = (
    r"(?:error: |undefined reference to |\n +\"(?=\w+\", referenced))[^\n]{0,40}?\b("
    r"(?i:conio|windows|tchar|stdafx|pch|targetver|sdkddkver|crtdbg)\.h(?=: No such|' file not found)"
    r"|(?:(?:[fs]?scanf|[fs]?printf|fopen|gets|strn?cpy|strn?cat|strtok|localtime|memcpy)_s"
    r"|_?(?:itoa|ltoa|strrev|strlwr|strupr|strn?icmp|strcmpi|getche?|kbhit)|_countof|_tmain|errno_t)(?=['’\"]))"
    r"|\b(__int(?:8|16|32|64))\b"
)
WINDOWS_ONLY_IN_PYTHON = r"No module named '(msvcrt|winsound|winreg)'$"


def run_failure(run: Run, report: Report, limits: Limits, exit_status: int) -> Finding | None:
    if run.failure:
        message = advising_teacher(
            say("The grader could not run the program; this is not the program's fault."),
            say("Reason: {reason}", reason=snippet(run.failure, 500)),
        )
        return Finding(Verdict.GRADER_ERROR, message)
    if run.build_failed:
        words = output_text(run.stderr)
        if found := re.search(WINDOWS_ONLY_IN_C, words):
            return _needs_windows(found[1] or found[2])
        message = say("The program does not compile.")
        return Finding(Verdict.COMPILE_ERROR, message, error=error_text(words))
    if run.stop:
        finding = _stopped(run.stop, limits)
        if run.in_loading and run.stop in (Stop.CPU_TIME, Stop.WALL_TIME):
            advice = say(
                "That was before the call: the code outside functions may take {limit} s.",
                limit=f"{limits.loading_time:g}",
            )
            finding = finding._replace(advice=(advice,))
        if report.running_cell:
            advice = say(
                "It was stopped in cell {cell}. Every cell is run, so delete those that you do not need.",
                cell=report.running_cell,
            )
            finding = finding._replace(advice=(advice, *finding.advice))
        return finding
    if report.refused_draw:
        return _refused(report.refused_draw)
    if report.error:
        return python_failure(report.error, limits)
    if run.exit_status != exit_status or (exit_status and shows_uncaught_exception(run.stderr)):
        return _bad_ending(run, limits, exit_status)
    return None


def python_failure(error: PythonError, limits: Limits) -> Finding:
    if "MemoryError" in error.bases:
        return _stopped(Stop.MEMORY, limits)._replace(error=error.traceback)
    if error.type == "ModuleNotFoundError" and (found := re.match(WINDOWS_ONLY_IN_PYTHON, error.message)):
        return _needs_windows(found[1])
    verdict, line = Verdict.RUNTIME_ERROR, line_in_cell(error.line or 0, error.cell)
    if error.phase == "compile":
        verdict = Verdict.COMPILE_ERROR
        message = (
            say("The program has a syntax error on line {line}.", line=line)
            if error.line
            else say("The program has a syntax error.")
        )
    elif error.end_of_input:
        message = say("The program tries to read more input than there is.")
    elif error.line:
        message = say("The program stopped with {error} on line {line}.", error=error.type, line=line)
    else:
        message = say("The program stopped with {error}.", error=error.type)
    advice = explain_exception(error)
    signature = error.type if verdict is Verdict.RUNTIME_ERROR else ""
    return Finding(verdict, message, (advice,) if advice else (), error.traceback, signature=signature)


def _refused(draw: RefusedDraw) -> Finding:
    call = snippet(draw.call)
    if draw.value is None:
        message = say("The program draws more random values than this case has: {call} is extra.", call=call)
        advice = say("Does it draw again where it should keep a value, for example inside a loop?")
        return Finding(Verdict.WRONG_ANSWER, message, (advice,), signature="too many draws")
    message = say(
        "In this case the next random value is {value}, but {call} can never give that.",
        value=snippet(draw.value),
        call=call,
    )
    advice = say("Check what the task says to draw, in what order, and from what range.")
    return Finding(Verdict.WRONG_ANSWER, message, (advice,), signature=f"cannot draw {draw.value}")


def _needs_windows(name: str) -> Finding:
    message = say(
        "The program uses {name}, which only Windows has, so it cannot be judged on this computer.", name=name
    )
    return Finding(Verdict.GRADER_ERROR, message)


def _stopped(stop: Stop, limits: Limits) -> Finding:
    match stop:
        case Stop.CPU_TIME:
            verdict = Verdict.TIME_LIMIT
            message = say("The program ran out of time: a loop never ends, or the method is too slow.")
        case Stop.WALL_TIME:
            verdict = Verdict.TIME_LIMIT
            message = say("The program ran out of time while waiting, for example in sleep().")
        case Stop.MEMORY:
            verdict = Verdict.MEMORY_LIMIT
            message = say(
                "The program needs more than the {limit} MiB of memory allowed. "
                "Does a list or a text grow in a loop that never ends?",
                limit=limits.memory,
            )
        case Stop.OUTPUT:
            verdict = Verdict.OUTPUT_LIMIT
            message = say(
                "The program printed more than {limit} MiB. Does it print in a loop that never ends?",
                limit=Figure(f"{limits.output:g}"),
            )
        case Stop.DISK:
            verdict = Verdict.OUTPUT_LIMIT
            message = say("The program wrote too much to files. The limit is {limit} MiB.", limit=limits.disk)
        case Stop.PROCESSES:
            verdict = Verdict.RUNTIME_ERROR
            message = say("The program started more processes or threads than are allowed.")
    return Finding(verdict, message, signature=stop.value)


def _bad_ending(run: Run, limits: Limits, expected_status: int) -> Finding:
    stderr, status = output_text(run.stderr), run.exit_status
    if any(sign in stderr for sign in OUT_OF_MEMORY):
        return _stopped(Stop.MEMORY, limits)._replace(error=error_text(stderr))
    verdict, advice = Verdict.RUNTIME_ERROR, explain_foreign_error(stderr)
    if not 0 <= status < FIRST_CRASH_STATUS:
        message = _crash(status if status > -256 else status & 0xFFFFFFFF)
    elif expected_status and not shows_uncaught_exception(run.stderr):
        verdict = Verdict.WRONG_ANSWER
        message = say(
            "The program should end with exit status {expected}, but ended with {actual}.",
            expected=expected_status,
            actual=status,
        )
    else:
        message = say("The program ended with an error (exit status {status}).", status=status)
        if not stderr.strip():
            advice = say(
                "A program that has done its work ends with status 0. Check exit(), and what main returns."
            )
    return Finding(
        verdict, message, (advice,) if advice else (), error_text(stderr), signature=f"exit {status}"
    )


def _crash(status: int) -> Message:
    if status in BAD_ADDRESS:
        return say(
            "The program crashed on memory that is not its own (segmentation fault). "
            "Check array indexes, pointers and the depth of recursion."
        )
    if status in BAD_DIVISION:
        return say("The program crashed on an arithmetic error, most often a division by zero.")
    if status in ABORTED:
        return say(
            "The program was aborted: an assertion failed, an exception escaped, or memory was damaged."
        )
    if status == STACK_OVERFLOW:
        return say("The program ran out of stack: the recursion is too deep, or a local array is too large.")
    if status < 0:
        return say("The program was ended by signal {signal}.", signal=-status)
    return say("The program crashed with Windows status {status}.", status=f"0x{status:08X}")
