"""Compares returned values as `==` does, with the tolerance for floats and with `nan` equal to itself."""

import math
from collections import deque
from collections.abc import Mapping, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

from grader.judging.text.numbers import coarsened, has_tolerance, is_close
from grader.judging.values.data import Data
from grader.judging.values.literals import DECIMAL_BITS, Opaque, literal
from grader.judging.values.pairing import Unpaired, unpaired
from grader.model import Comparison

NUMBERS = (int, float, Decimal, Fraction)
SEQUENCES = (list, tuple, deque)
SETS = (set, frozenset)


def values_match(expected: Any, actual: Any, comparison: Comparison) -> bool:
    # The cells of a large array come here, so the usual ones go first.
    if type(expected) is type(actual) and type(expected) in (float, int, str) and expected == actual:
        return True
    if type(expected) is type(actual) is float and _is_plainly_close(expected, actual, comparison):
        return True
    if isinstance(expected, Data):
        return isinstance(actual, Data) and values_match(expected.parts(), actual.parts(), comparison)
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


def unmatched(expected: Sequence[Any], actual: Sequence[Any], comparison: Comparison) -> Unpaired:
    """What is left over when the items are paired in any order."""
    return unpaired(
        expected,
        actual,
        lambda wanted, given: values_match(wanted, given, comparison),
        lambda item: canonical_text(item, comparison, with_data=True),
        comparison,
    )


def canonical_text(value: Any, comparison: Comparison, with_data: bool = False) -> str:
    """Equal for values that match. It goes into stored digests, so it must never change.

    Unless `with_data`, as where none was expected, only its type tells one piece of `Data` from another.
    """
    if isinstance(value, SEQUENCES):
        items = (canonical_text(item, comparison, with_data) for item in value)
        return f"{type(value).__name__}({','.join(items)})"
    if isinstance(value, dict):
        return (
            f"dict({','.join(sorted(canonical_text(pair, comparison, with_data) for pair in value.items()))})"
        )
    if isinstance(value, SETS):
        return f"set({','.join(sorted(canonical_text(item, comparison, with_data) for item in value))})"
    if isinstance(value, NUMBERS) and (number := _finite_decimal(value)) is not None:
        return coarsened(number, comparison)
    if isinstance(value, Data) and with_data:
        return canonical_text(value.parts(), comparison, with_data)
    # An object's own text holds its address.
    return f"<{value.type_name}>" if isinstance(value, Opaque | Data) else literal(value)


def _mappings_match(expected: Mapping[Any, Any], actual: Mapping[Any, Any], comparison: Comparison) -> bool:
    if len(expected) != len(actual):
        return False
    if all(key in actual and values_match(item, actual[key], comparison) for key, item in expected.items()):
        return True

    def match(wanted: Any, given: Any) -> bool:
        return values_match((wanted, expected[wanted]), (given, actual[given]), comparison)

    return unpaired(list(expected), list(actual), match, lambda key: key, comparison).missing is None


def _is_plainly_close(expected: float, actual: float, comparison: Comparison) -> bool:
    """By more than the rounding of floats could change."""
    bound = max(float(comparison.tolerance or 0), float(comparison.relative_tolerance or 0) * abs(expected))
    return abs(expected - actual) + 1e-14 * abs(expected) + 1e-300 < 0.999 * bound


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
