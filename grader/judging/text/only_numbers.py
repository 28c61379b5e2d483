"""Compares the numbers in two texts, in order and by value, whatever the words around them."""

import re
from collections.abc import Iterator
from itertools import islice, zip_longest

from grader.base import Message, say, snippet
from grader.judging.finding import Finding
from grader.judging.text.excerpts import excerpt_of, place_of
from grader.judging.text.normal_form import as_shown
from grader.judging.text.numbers import NUMERAL, coarsened, is_close, number_value, numerals
from grader.judging.text.wording import as_read
from grader.model import Comparison, Verdict

# Such as `x1`, `m2` and `cm^2`.
NAME_WITH_DIGITS = r"\b[A-Za-z]+\^?[0-9]\w*"
DECIMAL_COMMA = r"(?<=[0-9]),(?=[0-9])"
MOST_LISTED = 12
MOST_SIGNED = 1000

Numbers = list[re.Match[str]]


def numbers_in(text: str) -> Iterator[re.Match[str]]:
    return (found for found in re.finditer(f"({NAME_WITH_DIGITS})|{NUMERAL}", text) if not found[1])


def numbers_difference(expected: str, actual: str, comparison: Comparison) -> Finding | None:
    """`None` if they match."""
    expected, actual = (as_shown(as_read(text), comparison) for text in (expected, actual))
    wanted = list(numbers_in(expected))
    given = list(islice(numbers_in(actual), len(wanted) + MOST_SIGNED))
    index = _first_wrong(wanted, given, comparison)
    # A number may be printed right after its label, as in `Total14`.
    glued = list(islice(numerals().finditer(actual), len(wanted) + 1))
    with_points = list(islice(numbers_in(re.sub(DECIMAL_COMMA, ".", actual)), len(wanted) + 1))
    if index is None or any(
        _first_wrong(wanted, other, comparison) is None for other in (glued, with_points)
    ):
        return None
    advice = say("Only the numbers count, in this order: {numbers}.", numbers=_listed(wanted))
    values = (number_value(each[0]) for each in given[:MOST_SIGNED])
    return Finding(
        Verdict.WRONG_ANSWER,
        _describe(wanted[index:], given[index:], actual),
        (advice, say("Yours are: {numbers}.", numbers=_listed(given))) if wanted and given else (),
        expected=excerpt_of(expected, wanted[index].start() if wanted[index:] else None),
        actual=excerpt_of(actual, given[index].start() if given[index:] else None),
        signature=" ".join("?" if value is None else coarsened(value, comparison) for value in values),
    )


def _first_wrong(wanted: Numbers, given: Numbers, comparison: Comparison) -> int | None:
    for index, (first, second) in enumerate(zip_longest(wanted, given)):
        if not (first and second):
            return index
        if first[0] != second[0]:
            expected, actual = number_value(first[0]), number_value(second[0])
            if expected is None or actual is None or not is_close(expected, actual, comparison):
                return index
    return None


def _describe(wanted: Numbers, given: Numbers, actual: str) -> Message:
    """Both lists start at the first difference."""
    if not given:
        return say("The number {expected} is missing.", expected=snippet(wanted[0][0]))
    line, found = place_of(actual, given[0].start())[0] + 1, snippet(given[0][0])
    if not wanted:
        return say("Line {line}: {actual} is one number too many.", line=line, actual=found)
    return say(
        "Line {line}: expected the number {expected}, but found {actual}.",
        line=line,
        expected=snippet(wanted[0][0]),
        actual=found,
    )


def _listed(numbers: Numbers) -> str:
    listed = ", ".join(snippet(each[0], 30) for each in numbers[:MOST_LISTED])
    return listed + ", …" * (len(numbers) > MOST_LISTED)
