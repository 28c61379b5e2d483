"""`ignore_order` for output: the same lines, each as often, in any order."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from grader.base import say, snippet
from grader.judging.finding import Finding
from grader.judging.text.differences import text_difference, text_signature
from grader.judging.text.excerpts import excerpt_of
from grader.judging.text.normal_form import as_shown, normal_form
from grader.judging.text.numbers import has_tolerance, number_value, numerals
from grader.judging.text.only_numbers import DECIMAL_COMMA, numbers_in
from grader.judging.text.wording import as_read
from grader.judging.values.comparison import unmatched
from grader.model import Comparison, Verdict, Whitespace

MOST_EXTRA_LINES = 1000
MOST_NUMBERS = 10_000


class Line(NamedTuple):
    text: str
    start: int
    content: object
    """What counts of it, as a value."""


def lines_difference(expected: str, actual: str, comparison: Comparison) -> Finding | None:
    """`None` if they match. Blank lines count only under `whitespace: exact`."""
    in_order = text_difference(expected, actual, comparison)
    if in_order is None or not actual.strip():
        return in_order
    expected, actual = as_shown(expected, comparison), as_shown(actual, comparison)
    wanted = list(_lines(expected, comparison))
    readings = [actual, re.sub(DECIMAL_COMMA, ".", actual)] if comparison.only else [actual]
    for reading in reversed(readings):
        given = list(islice(_lines(reading, comparison), len(wanted) + MOST_EXTRA_LINES))
        missing, spare = unmatched(
            [line.content for line in wanted], [line.content for line in given], comparison
        )
        if missing is None and not spare:
            is_ending_wrong = expected.endswith("\n") != actual.endswith("\n")
            if comparison.whitespace is not Whitespace.EXACT or comparison.only or not is_ending_wrong:
                return None
            ended = expected + "\n" if actual.endswith("\n") else expected.removesuffix("\n")
            return text_difference(expected, ended, comparison)
    if missing is None:
        message = say("The line “{line}” is one too many.", line=snippet(given[spare[0]].text))
    elif any(line.content == wanted[missing].content for line in given):
        message = say("The line “{line}” should come more often.", line=snippet(wanted[missing].text))
    else:
        message = say("The line “{line}” is missing.", line=snippet(wanted[missing].text))
    normal = sorted(normal_form(line.text, comparison) for line in given)
    return Finding(
        Verdict.WRONG_ANSWER,
        message,
        (say("The order does not count."),),
        expected=excerpt_of(expected, None if missing is None else wanted[missing].start),
        actual=excerpt_of(actual, given[spare[0]].start if len(spare) == 1 or missing is None else None),
        signature=text_signature("\n".join(normal), comparison),
    )


def _lines(text: str, comparison: Comparison) -> Iterator[Line]:
    is_exact = comparison.whitespace is Whitespace.EXACT and not comparison.only
    for found in re.finditer(r"(?m)^(?!\Z).*" if is_exact else ".+", text):
        if (content := _content(found[0], comparison)) or is_exact:
            yield Line(found[0], found.start(), content)


def _content(line: str, comparison: Comparison) -> object:
    if comparison.only:
        return tuple(_number(found[0]) for found in islice(numbers_in(as_read(line)), MOST_NUMBERS))
    normal = normal_form(line, comparison)
    if not (normal and has_tolerance(comparison)):
        return normal
    pieces = re.split(f"({numerals().pattern})", normal, maxsplit=MOST_NUMBERS)
    return tuple(_number(piece) if place % 2 else piece for place, piece in enumerate(pieces))


def _number(numeral: str) -> object:
    return numeral if (value := number_value(numeral)) is None else value
