"""Judges a call of a student's function: what it returned, raised or printed."""

import re
from collections import deque
from typing import Any

from grader.base import Message, say, snippet
from grader.judging import (
    Finding,
    Opaque,
    PythonError,
    Report,
    canonical_text,
    decode_value,
    excerpt_of,
    first_difference,
    in_order,
    literal,
    output_text,
    python_failure,
    similar_name,
    texts_match,
    values_match,
)
from grader.kinds.function.case import FunctionCase
from grader.kinds.function.raising import accident, is_of_expected_class, line_of
from grader.kinds.kind import Task
from grader.kinds.printed import judge_printed
from grader.model import Comparison, Exercise, Run, Verdict

COLLECTIONS = (list, tuple, deque, set, frozenset)
CALL_MARK = b"\0grader-call\0"
"""As the harness writes it."""
MOVE_DEMO = say('Remove that code, or move it under if __name__ == "__main__":')


def judge_call(exercise: Exercise, case: FunctionCase, run: Run, report: Report) -> Finding | None:
    """For a run that raised an exception, or ended with the expected status."""
    if report.error:
        return judge_exception(exercise, case, report.error, report)
    if not report.has_value:
        message = say("The program ended before the function returned. Remove exit() and quit() from it.")
        return Finding(Verdict.RUNTIME_ERROR, message, signature="exit 0")
    actual = decode_value(report.value)
    if case.raises:
        message = say(
            "The call should raise {error}, but returned {actual}.",
            error=case.raises,
            actual=snippet(literal(actual)),
        )
        signature = canonical_text(actual, exercise.compare)
        return Finding(Verdict.WRONG_ANSWER, message, actual=excerpt_of(literal(actual)), signature=signature)
    if (case.prints or case.draws) and case.returns is None:
        return None
    expectation = case.expectation(exercise)
    if expectation.is_met_by(actual):
        return None
    expected, comparison = expectation.value, exercise.compare
    finding = expectation.difference(actual) or _wrong_value(expected, actual, comparison)
    if actual is None:
        finding = finding._replace(advice=(_printed_instead(expected, call_output(run), comparison),))
    return finding._replace(signature=expectation.signature(actual))


def call_output(run: Run) -> bytes:
    """Where it counts, without what the file printed as it was loaded or put away."""
    return run.stdout.split(CALL_MARK, 2)[CALL_MARK in run.stdout]


def judge_call_output(
    exercise: Exercise, case: FunctionCase, run: Run, report: Report
) -> Task[Finding | None]:
    printed = call_output(run)
    finding = yield from judge_printed(exercise, case, printed)
    if not finding or printed.strip() or finding.verdict is not Verdict.WRONG_ANSWER:
        return finding
    advice = say("The function should print its answer. Use print(), not return.")
    has_returned = report.value is not None and case.returns is None
    message = finding.message if case.has_wording else say("The call printed nothing.")
    return finding._replace(message=message, advice=(advice,) * has_returned)


def judge_exception(
    exercise: Exercise, case: FunctionCase, error: PythonError, report: Report
) -> Finding | None:
    """`None` if it is the exception that the case expects."""
    failure = python_failure(error, case.limits)
    if error.phase == "setup" and exercise.setup:
        message = say(
            "The exercise's setup code failed with {error}; this is not the program's fault.",
            error=error.type,
        )
        return Finding(Verdict.GRADER_ERROR, message, error=error.traceback)
    if error.phase == "run" and error.end_of_input:
        message = say(
            "The file calls input() as soon as it is loaded, but this exercise only calls its functions."
        )
        return failure._replace(message=message, advice=(MOVE_DEMO,))
    if error.phase == "run" and report.in_demo:
        cause = say("This happens in the code below the functions, before the exercise can call them.")
        return failure._replace(advice=(cause, MOVE_DEMO, *failure.advice))
    if error.phase != "call":
        return failure
    if name := _missing_name(case, error):
        message = say("The program does not define {name}.", name=name)
        return failure._replace(message=message, advice=similar_name(name, report.names), error="")
    if is_of_expected_class(case, error):
        reason = accident(case, error, report.call_line)
        return failure._replace(message=reason) if reason else None
    if error.end_of_input:
        advice = say("The function gets its data as arguments, not from input().")
        return failure if case.input else failure._replace(advice=(advice,))
    if error.type == "AssertionError" and error.line is None and report.call_line:
        message = say("A check in the call failed: {code}", code=line_of(case, report.call_line))
        if not error.message.startswith("="):
            return failure._replace(message=message, advice=(), error=error.message and error.traceback)
        advice = say("The left side of the comparison is {actual}.", actual=snippet(error.message[1:], 200))
        return failure._replace(message=message, advice=(advice,), error="")
    if case.raises and failure.verdict is Verdict.RUNTIME_ERROR:
        message = say(
            "The call should raise {error}, but raised {actual}.", error=case.raises, actual=error.type
        )
        return failure._replace(message=message)
    return failure


def _missing_name(case: FunctionCase, error: PythonError) -> str:
    """A name that the call itself, rather than the student's code, could not find."""
    found = re.match(r"name '(\w+)' is not defined", error.message)
    is_in_call = found and error.line is None and found[1] in re.findall(r"\w+", case.call)
    return found[1] if found and is_in_call and error.type == "NameError" else ""


def _wrong_value(expected: object, actual: object, comparison: Comparison) -> Finding:
    wanted, given = literal(expected), literal(actual)
    offsets = first_difference(wanted, given, comparison) or (None, None)
    advice = _slip(expected, actual, comparison)
    return Finding(
        Verdict.WRONG_ANSWER,
        say(
            "The call should return {expected}, but returned {actual}.",
            expected=snippet(wanted),
            actual=snippet(given),
        ),
        (advice,) if advice else (),
        expected=excerpt_of(wanted, offsets[0]),
        actual=excerpt_of(given, offsets[1]),
    )


def _printed_instead(expected: object, stdout: bytes, comparison: Comparison) -> Message:
    printed = output_text(stdout)
    spellings = [expected if isinstance(expected, str) else literal(expected)]
    if isinstance(expected, tuple | list):
        spellings.append(" ".join(item if isinstance(item, str) else literal(item) for item in expected))
    last_line = printed.rstrip().rpartition("\n")[2]
    if last_line and any(
        texts_match(text, part, comparison) for text in spellings for part in (last_line, printed)
    ):
        return say("The function prints the answer instead of returning it. Use return, not print().")
    return say("A function gives None when it ends without return. Check that every path returns the answer.")


def _slip(expected: Any, actual: Any, comparison: Comparison) -> Message | None:
    if isinstance(actual, Opaque):
        return say(
            "The result is an object of type {type}. Return plain data, such as a number, a text or a list.",
            type=snippet(actual.type_name),
        )
    if isinstance(actual, str) and not isinstance(expected, str) and actual == literal(expected):
        return say("The result is text. Return the value itself, without str() or quotation marks.")
    if isinstance(expected, str) and not isinstance(actual, str) and expected == literal(actual):
        return say("The result should be text. Convert it with str().")
    if values_match(_as_lists(expected), _as_lists(actual), comparison):
        if type(expected) is type(actual):
            return say(
                "The values are right, but an inner collection has another type, such as list for tuple."
            )
        return say(
            "The values are right, but the type should be {expected}, not {actual}.",
            expected=type(expected).__name__,
            actual=type(actual).__name__,
        )
    is_reorderable = isinstance(expected, list | tuple) and type(expected) is type(actual)
    if is_reorderable and values_match(in_order(expected), in_order(actual), comparison):
        return say("The values are right, but they come in another order.")
    return None


def _as_lists(value: object) -> object:
    if isinstance(value, dict):
        return {key: _as_lists(item) for key, item in value.items()}
    if isinstance(value, COLLECTIONS):
        return [
            _as_lists(item) for item in (in_order(value) if isinstance(value, set | frozenset) else value)
        ]
    return value
