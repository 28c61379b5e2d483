"""Finds the numbers in a text, and holds them against a tolerance in exact decimal arithmetic."""

import re
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_EVEN, ROUND_UP, Context, Decimal

from grader.model import Comparison

# A sign or a leading point belongs to the number unless it follows a word, as in `3-5` and `No.5`.
# This also takes in `1_0` and `1.2.3`, so that no part of such a word passes for a number.
NUMERAL = (
    r"(?=[-+.0-9])(?:(?<![\w)\]])[+-])?(?:(?<![\w.])\.)?"
    r"[0-9]+(?:[._][0-9]+){0,8}(?:[eE][+-]?[0-9]+)?"
)
# What `decimal` can hold on a 32-bit machine, such as a browser.
EXPONENT_DIGITS = 8


def numerals() -> re.Pattern[str]:
    return re.compile(NUMERAL)


def has_tolerance(comparison: Comparison) -> bool:
    return comparison.tolerance is not None or comparison.relative_tolerance is not None


def number_value(numeral: str) -> Decimal | None:
    """`None` for a numeral that is a word: `0010`, `1_0`, `1.2.3`, or one too large to hold."""
    mantissa, _, exponent = numeral.lower().partition("e")
    digits = mantissa.lstrip("+-")
    is_padded = not exponent and len(digits) > 1 and digits[0] == "0" and "." not in digits
    if is_padded or "_" in digits or digits.count(".") > 1:
        return None
    if len(exponent.lstrip("+-0")) > EXPONENT_DIGITS:
        return Decimal(f"{mantissa}e-{'9' * EXPONENT_DIGITS}") if exponent[0] == "-" else None
    return Decimal(numeral)


def is_close(expected: Decimal, actual: Decimal, comparison: Comparison) -> bool:
    """Inclusive; the relative tolerance is a share of the expected number."""
    absolute = comparison.tolerance or Decimal(0)
    relative = comparison.relative_tolerance or Decimal(0)
    # The bounds fit this precision, so a distance rounded up is within them only if the exact one is.
    context = _context(len(f"{expected!s}{absolute!s}{relative!s}"), ROUND_UP)
    distance = context.subtract(actual, expected).copy_abs()
    return distance <= absolute or distance <= context.multiply(relative, expected.copy_abs())


def coarsened(number: Decimal, comparison: Comparison) -> str:
    """The number without the digits that the tolerance ignores, in one spelling."""
    places = []
    if comparison.tolerance:
        places.append(comparison.tolerance.adjusted())
    if comparison.relative_tolerance:
        places.append(number.adjusted() + comparison.relative_tolerance.adjusted() + 1)
    context = _context(60, ROUND_HALF_EVEN)
    if places and number.adjusted() - max(places) < 50:
        number = number.quantize(Decimal(f"1e{max(places)}"), context=context)
    return str(number.normalize(context)) if number else "0"


def _context(precision: int, rounding: str) -> Context:
    return Context(precision, rounding, MIN_EMIN, MAX_EMAX, traps=[])
