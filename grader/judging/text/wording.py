"""Looks for whole words and numbers in a text whose wording is free."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial

from grader.judging.text.normal_form import normal_form
from grader.judging.text.numbers import has_tolerance, is_close, number_value, numerals
from grader.model import Comparison, Whitespace


def find_in_order(wanted: Sequence[str], text: str, comparison: Comparison) -> str | None:
    """The first of `wanted` that the text does not hold after the one before it, if any.

    `Ada` is not in `Adam`, and `5` is not in `15`, `-5` or `5.5`; but it is in `5kg` and in `You have 5.`
    """
    text = _searchable(text, comparison)
    position: int | None = 0
    for part in wanted:
        position = _end_of_first(_searchable(part, comparison), text, position or 0, comparison)
        if position is None:
            return part
    return None


def as_read(text: str) -> str:
    """Without the codes for colours, whose letters and digits nobody sees, and with one kind of minus."""
    return re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", text).replace("\N{MINUS SIGN}", "-")


def _searchable(text: str, comparison: Comparison) -> str:
    text = normal_form(as_read(text), comparison)
    # Every other normal form ends with a separator of its own.
    return text if comparison.whitespace is Whitespace.EXACT else text[:-1]


def _end_of_first(part: str, text: str, start: int, comparison: Comparison) -> int | None:
    pattern = numerals()
    numbers, (lead, *gaps) = pattern.findall(part), pattern.split(part)
    # A runaway loop prints the same few numbers a million times.
    is_same: Callable[[str, str], bool] = lru_cache(1024)(partial(_is_same_number, comparison=comparison))
    if numbers and not lead:
        starts: Iterator[int] = (found.start() for found in pattern.finditer(text, start))
    else:
        starts = _occurrences(lead, text, start)
    for begin in starts:
        end = begin + len(lead)
        for number, gap in zip(numbers, gaps, strict=True):
            given = pattern.match(text, end)
            if not (given and is_same(number, given[0]) and text.startswith(gap, given.end())):
                break
            end = given.end() + len(gap)
        else:
            if not (_splits_word(text, begin) or _splits_word(text, end)):
                return end
    return None


def _occurrences(part: str, text: str, start: int) -> Iterator[int]:
    while (start := text.find(part, start)) >= 0:
        yield start
        start += 1


def _is_same_number(wanted: str, given: str, comparison: Comparison) -> bool:
    if given in (wanted, "+" + wanted):
        return True
    if not has_tolerance(comparison):
        return False
    expected, actual = number_value(wanted), number_value(given)
    return expected is not None and actual is not None and is_close(expected, actual, comparison)


def _splits_word(text: str, position: int) -> bool:
    return 0 < position < len(text) and _is_letter(text[position - 1]) and _is_letter(text[position])


def _is_letter(character: str) -> bool:
    """Chinese and Japanese put no spaces between words, so any of their wide characters may end one."""
    return unicodedata.category(character)[0] in "LM" and unicodedata.east_asian_width(character) != "W"
