"""Rebuilds the value that a student's process sent. It may be forged, so each part is checked and bounded."""

import re
from collections import Counter, deque
from decimal import Decimal
from fractions import Fraction
from typing import Any

from grader.judging.values.literals import Opaque

DEEPEST = 110
# Reducing a fraction and measuring a range take quadratic time.
LONGEST_TERM = 20_000
# So does filling a set with keys that share a hash.
MOST_COLLISIONS = 2_000_000
LARGEST_EXPONENT = 10**8


def decode_value(encoded: object) -> object:
    try:
        return _decode(encoded, 0)
    except (ValueError, TypeError, LookupError, ArithmeticError):
        return Opaque("object", "<object>")


def _decode(encoded: Any, depth: int) -> Any:
    if depth > DEEPEST:
        raise ValueError("nested too deeply")
    match encoded:
        case None | int() | float() | str():
            return encoded
        case ["int", str(digits)]:
            return int(digits, 16)
        case ["list" | "tuple" | "deque" as kind, list(items)]:
            decoded = [_decode(item, depth + 1) for item in items]
            return decoded if kind == "list" else tuple(decoded) if kind == "tuple" else deque(decoded)
        case ["set" | "frozenset" as kind, list(items)]:
            return (set if kind == "set" else frozenset)(_decode_keys(items, depth))
        case ["dict", list(pairs)]:
            keys = _decode_keys([key for key, _ in pairs], depth)
            return dict(zip(keys, (_decode(item, depth + 1) for _, item in pairs), strict=True))
        case ["complex", str(real), str(imaginary)]:
            return complex(float(real), float(imaginary))
        case ["bytes", str(digits)]:
            return bytes.fromhex(digits)
        case ["decimal", str(text)]:
            number = Decimal(text)
            if abs(number.adjusted()) > LARGEST_EXPONENT:
                raise ValueError("out of range")
            return Decimal("NaN") if number.is_nan() else number
        case ["fraction" | "range" as kind, *terms] if all(len(term) <= LONGEST_TERM for term in terms):
            numbers = [int(term, 16) for term in terms]
            return range(*numbers) if kind == "range" else Fraction(*numbers)
        case ["data", str(type_name), str(maker), *parts]:
            from grader.judging.values.makers import MAKERS

            data = MAKERS[maker](*(_decode(part, depth + 1) for part in parts))
            data.type_name = type_name[:60]
            return data
        case ["object", str(type_name), str(text)]:
            return Opaque(type_name[:60], text[:200])
    raise ValueError("not a value")


def _decode_keys(items: list[object], depth: int) -> list[object]:
    keys = [_decode(item, depth + 1) for item in items]
    collisions = sum(count * (count - 1) for count in Counter(map(hash, keys)).values())
    # Comparing a decimal with a huge integer is quadratic too.
    is_costly = collisions and "['decimal', " in (text := repr(items)) and re.search("'[^']{300}", text)
    if is_costly or collisions > MOST_COLLISIONS:
        raise ValueError("too many keys with one hash")
    return keys
