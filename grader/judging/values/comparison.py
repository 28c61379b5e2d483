"""Compares returned values as `==` does, with the tolerance for floats and with `nan` equal to itself."""

import math
from collections import deque
from collections.abc import Mapping
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

from grader.judging.text.numbers import coarsened, has_tolerance, is_close
from grader.judging.values.literals import DECIMAL_BITS, Opaque, literal
from grader.judging.values.pairing import can_be_paired
from grader.model import Comparison

NUMBERS = (int, float, Decimal, Fraction)
SEQUENCES = (list, tuple, deque)
SETS = (set, frozenset)


def values_match(expected: Any, actual: Any, comparison: Comparison) -> bool:
    if isinstance(expected, SEQUENCES):
        return (
            type(expected) is type(actual)
            and len(expected) == len(actual)
            and all(values_match(*pair, comparison) for pair in zip(expected, actual, strict=True))
        )
    if isinstance(expected, dict):
        return isinstance(actual, dict) and _mappings_match(expected, actual, comparison)
    if isinstance(expected, SETS):
        return isinstance(actual, SETS) and _mappings_match(
            dict.fromkeys(expected), dict.fromkeys(actual), comparison
        )
    if isinstance(expected, NUMBERS) and isinstance(actual, NUMBERS):
        return _numbers_match(expected, actual, comparison)
    if isinstance(expected, complex) or isinstance(actual, complex):
        return all(isinstance(value, (complex, *NUMBERS)) for value in (expected, actual)) and values_match(
            (expected.real, expected.imag), (actual.real, actual.imag), comparison
        )
    return bool(expected == actual)


def canonical_text(value: Any, comparison: Comparison) -> str:
    """Equal for values that match. It goes into stored digests, so it must never change."""
    if isinstance(value, SEQUENCES):
        return f"{type(value).__name__}({','.join(canonical_text(item, comparison) for item in value)})"
    if isinstance(value, dict):
        return f"dict({','.join(sorted(canonical_text(pair, comparison) for pair in value.items()))})"
    if isinstance(value, SETS):
        return f"set({','.join(sorted(canonical_text(item, comparison) for item in value))})"
    if isinstance(value, NUMBERS) and (number := _finite_decimal(value)) is not None:
        return coarsened(number, comparison)
    # An object's own text holds its address.
    return f"<{value.type_name}>" if isinstance(value, Opaque) else literal(value)


def _mappings_match(expected: Mapping[Any, Any], actual: Mapping[Any, Any], comparison: Comparison) -> bool:
    if len(expected) != len(actual):
        return False
    if all(key in actual and values_match(item, actual[key], comparison) for key, item in expected.items()):
        return True

    def match(wanted: Any, given: Any) -> bool:
        return values_match((wanted, expected[wanted]), (given, actual[given]), comparison)

    return can_be_paired(list(expected), list(actual), match, comparison)


def _numbers_match(expected: Any, actual: Any, comparison: Comparison) -> bool:
    kinds = {type(expected), type(actual)}
    if Decimal in kinds and any(_is_huge(number) for number in (expected, actual)):
        return False  # Python would take quadratic time to convert it.
    if expected == actual or (expected != expected and actual != actual):
        return True
    if not has_tolerance(comparison) or bool in kinds or kinds.isdisjoint((float, Decimal)):
        return False
    wanted, given = _finite_decimal(expected), _finite_decimal(actual)
    return wanted is not None and given is not None and is_close(wanted, given, comparison)


def _is_huge(number: object) -> bool:
    return isinstance(number, int | Fraction) and (
        max(number.numerator.bit_length(), number.denominator.bit_length()) > DECIMAL_BITS
    )


def _finite_decimal(number: float | Decimal | Fraction) -> Decimal | None:
    if isinstance(number, float):
        # The digits that Python prints, so that 1.01 is within 0.01 of 1.0, as it is in printed output.
        return Decimal(repr(number)) if math.isfinite(number) else None
    if isinstance(number, Decimal):
        return number if number.is_finite() else None
    if _is_huge(number):
        return None
    if isinstance(number, Fraction):
        return Context(prec=60).divide(number.numerator, number.denominator)
    return Decimal(number)
