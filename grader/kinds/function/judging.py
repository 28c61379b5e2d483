"""Judges a call of a student's function: what it returned, or what it raised."""

import re
from collections import deque
from difflib import get_close_matches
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
    parse_literal,
    python_failure,
    texts_match,
    values_match,
)
from grader.kinds.function.case import FunctionCase
from grader.model import Comparison, Exercise, Run, Verdict

COLLECTIONS = (list, tuple, deque, set, frozenset)


def judge_call(exercise: Exercise, case: FunctionCase, run: Run, report: Report) -> Finding | None:
    """For a run that raised an exception, or ended with the expected status."""
    if report.error:
        return judge_exception(exercise, case, report.error, report.names)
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
    expected = parse_literal(case.returns or "None")
    if values_match(expected, actual, exercise.compare):
        return None
    return _wrong_value(expected, actual, run, exercise.compare)


def judge_exception(
    exercise: Exercise, case: FunctionCase, error: PythonError, names: tuple[str, ...]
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
        advice = say('Remove that code, or move it under if __name__ == "__main__":')
        return failure._replace(message=message, advice=(advice,))
    if error.phase != "call":
        return failure
    if name := _missing_name(case, error):
        message = say("The program does not define {name}.", name=name)
        return failure._replace(message=message, advice=_similar_name(name, names), error="")
    if case.raises and case.raises.rpartition(".")[2] in error.bases:
        return None
    if error.end_of_input:
        return failure._replace(advice=(say("The function gets its data as arguments, not from input()."),))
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


def _similar_name(name: str, names: tuple[str, ...]) -> tuple[Message, ...]:
    by_lowered = {other.lower(): other for other in names}
    return tuple(
        say(
            "It defines {actual}. The name must be exactly {expected}.",
            actual=by_lowered[close],
            expected=name,
        )
        for close in get_close_matches(name.lower(), by_lowered, n=1)
    )


def _wrong_value(expected: object, actual: object, run: Run, comparison: Comparison) -> Finding:
    wanted, given = literal(expected), literal(actual)
    offsets = first_difference(wanted, given, comparison) or (None, None)
    advice = (
        _printed_instead(expected, run, comparison) if actual is None else _slip(expected, actual, comparison)
    )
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
        signature=canonical_text(actual, comparison),
    )


def _printed_instead(expected: object, run: Run, comparison: Comparison) -> Message:
    printed = output_text(run.stdout)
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
