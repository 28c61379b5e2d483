"""Turns a returned value into tagged lists, so that it is compared far from the student's `__eq__`."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_DEPTH = 100
MAX_REPR = 200


def encode_value(value: Any, ancestors: tuple[int, ...] = ()) -> object:
    kind = type(value)
    if value is None or kind is bool or kind is str:
        return value
    # The base types' own methods, since a subclass may override any of them.
    if issubclass(kind, int):
        # JSON's own numbers take a third of the memory, but Python limits their digits.
        return int.__int__(value) if int.bit_length(value) <= 64 else ["int", hex(value)]
    if issubclass(kind, float):
        return float.__float__(value)
    if issubclass(kind, str):
        return str.__str__(value)
    if len(ancestors) > MAX_DEPTH or id(value) in ancestors:
        return ["object", kind.__name__, "..."]
    ancestors = (*ancestors, id(value))
    if kind is list or kind is tuple:
        return [kind.__name__, [encode_value(item, ancestors) for item in value]]
    if issubclass(kind, dict):
        return ["dict", [[encode_value(part, ancestors) for part in pair] for pair in dict.items(value)]]
    for base in (list, tuple, set, frozenset, loaded_class("collections", "deque")):
        if base is not None and issubclass(kind, base):
            return [base.__name__, [encode_value(item, ancestors) for item in base.__iter__(value)]]
    if kind is type({}.keys()):
        return ["set", [encode_value(item, ancestors) for item in value]]
    return encode_rare_value(value, ancestors)


def encode_rare_value(value: Any, ancestors: tuple[int, ...]) -> object:
    kind = type(value)
    if issubclass(kind, complex):
        return ["complex", repr(float(value.real)), repr(float(value.imag))]
    if issubclass(kind, (bytes, bytearray)):
        return ["bytes", memoryview(value).hex()]
    if kind is range:
        return ["range", hex(value.start), hex(value.stop), hex(value.step)]
    if kind is loaded_class("decimal", "Decimal"):
        return ["decimal", str(value)]
    if kind is loaded_class("fractions", "Fraction"):
        return ["fraction", hex(value.numerator), hex(value.denominator)]
    if loaded_class("numpy", "ndarray"):
        from .tables import encode_data

        if (data := encode_data(value, lambda part: encode_value(part, ancestors))) is not None:
            return data
    if (moment := encode_moment(value)) is not None:
        return ["data", kind.__name__, *moment]
    # The default `repr` holds an address, which would make equal runs differ.
    try:
        text = repr(value)
    except Exception:
        text = ""
    return [
        "object",
        kind.__name__,
        text[:MAX_REPR] if text and " at 0x" not in text else f"<{kind.__name__}>",
    ]


def encode_moment(value: Any) -> tuple[str, object] | None:
    """Of `datetime`, and of pandas' subclasses."""
    if loaded_class("datetime", "timedelta") is None:
        return None
    datetime = sys.modules["datetime"]
    if isinstance(value, datetime.timedelta):
        microseconds = (value.days * 86_400 + value.seconds) * 10**6 + value.microseconds
        return "nanoseconds", microseconds * 1000 + getattr(value, "nanoseconds", 0)
    if isinstance(value, (datetime.date, datetime.time)):
        return "datetime" if isinstance(value, datetime.date) else "time", value.isoformat()
    return None


def loaded_class(module: str, name: str) -> Any:
    """A program that never imported the module cannot return one of its values."""
    found = getattr(sys.modules.get(module), name, None)
    return found if isinstance(found, type) else None
