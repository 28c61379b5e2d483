"""Decides whether an output is the expected one, and finds where it is not."""

from grader.judging.text.normal_form import normal_form
from grader.judging.text.numbers import has_tolerance, is_close, number_value, numerals
from grader.model import Comparison


def texts_match(expected: str, actual: str, comparison: Comparison) -> bool:
    if expected == actual:
        return True
    return (
        first_difference(normal_form(expected, comparison), normal_form(actual, comparison), comparison)
        is None
    )


def first_difference(expected: str, actual: str, comparison: Comparison) -> tuple[int, int] | None:
    """An offset into each of two normal forms, or `None` if they match."""
    if expected == actual:
        return None
    expected_at = actual_at = 0
    if has_tolerance(comparison):
        pattern = numerals()
        # The answer leads, so that no amount of output is searched for numbers.
        for wanted in pattern.finditer(expected):
            words = expected[expected_at : wanted.start()]
            given = actual.startswith(words, actual_at) and pattern.match(actual, actual_at + len(words))
            if not given:
                break
            if not _numerals_match(wanted[0], given[0], comparison):
                return wanted.start(), given.start()
            expected_at, actual_at = wanted.end(), given.end()
    expected, actual = expected[expected_at:], actual[actual_at:]
    if expected == actual:
        return None
    shared = common_prefix_length(expected, actual)
    return expected_at + shared, actual_at + shared


def _numerals_match(expected: str, actual: str, comparison: Comparison) -> bool:
    if expected == actual:
        return True
    wanted, given = number_value(expected), number_value(actual)
    return wanted is not None and given is not None and is_close(wanted, given, comparison)


def common_prefix_length(first: str, second: str) -> int:
    low, high = 0, min(len(first), len(second))
    while low < high:
        middle = (low + high + 1) // 2
        if first[low:middle] == second[low:middle]:
            low = middle
        else:
            high = middle - 1
    return low
