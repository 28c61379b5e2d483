"""Plain Python data as a literal: reading one without `eval`, and writing one that reads back."""

import ast
import contextlib
import math
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from grader.base import parse_quietly
from grader.judging.values.data import DATA_NAMES, MISSING_NAMES, MODULE_NAMES, Data

CONSTRUCTORS: dict[str, Callable[..., object]] = {
    kind.__name__: kind for kind in (set, frozenset, deque, range, float, complex, Decimal, Fraction)
}
CONSTANTS = {"inf": math.inf, **dict.fromkeys(MISSING_NAMES, math.nan)}
KEYWORDS = {"True": True, "False": False, "None": None, **CONSTANTS}
# Python refuses to convert more than 4,300 decimal digits; hexadecimal has no such limit.
DECIMAL_BITS = 14_000
# A syntax tree takes some hundred times the memory of its text, so a longer literal is read piece by piece.
LONGEST_PARSED = 20_000
PIECE = r"""b?'[^'\\]*(?:\\.[^'\\]*)*'|b?"[^"\\]*(?:\\.[^"\\]*)*"|\w*\(|\w+=|[\w.+-]+|\S"""
CLOSING = {"[": "]", "{": "}", "(": ")"}


@dataclass(frozen=True, eq=False)
class Opaque:
    """Stands for a returned object that is not plain data. It equals nothing."""

    type_name: str
    text: str


def parse_literal(text: str) -> object:
    """Like `ast.literal_eval`, with `inf`, `nan` and calls such as `set` and `array`. Raises `ValueError`."""
    if len(text) > LONGEST_PARSED:
        pieces = (found[0] for found in re.finditer(PIECE, text))
        # What this cannot read, such as a comment, is left to Python's parser, and so is naming a fault.
        with contextlib.suppress(ValueError, TypeError, LookupError, ArithmeticError, RecursionError):
            value = _read_value(next(pieces, ""), pieces)
            if next(pieces, None) is None:
                return value
    return _parse(text)


def _read_value(piece: str, rest: Iterator[str]) -> Any:
    if piece[-1] not in CLOSING:
        return _read_atom(piece)
    name, closing = piece[:-1], CLOSING[piece[-1]]
    items: list[Any] = []
    named = {}
    marks = []
    while (piece := next(rest, "")) != closing:
        if name and piece.endswith("="):
            named[piece[:-1]] = _read_value(next(rest, ""), rest)
        else:
            items.append(_read_value(piece, rest))
        if (mark := next(rest, "")) == closing:
            break
        marks.append(mark)
    if closing == "}" and len(items) % 2 == 0 and marks == ([":", ","] * (len(items) // 2))[: len(marks)]:
        return dict(zip(items[::2], items[1::2], strict=True))
    if marks.count(",") != len(marks):
        raise ValueError
    if name:
        return _construct(name, items, named)
    if closing == ")":
        return items[0] if items and not marks else tuple(items)
    return items if closing == "]" else set(items)


def _read_atom(piece: str) -> object:
    if number := re.fullmatch(r"-?(?:0|[1-9][0-9]*)((?:\.[0-9]+)?(?:e[+-][0-9]+)?)", piece):
        return float(piece) if number[1] else int(piece)
    if piece in KEYWORDS:
        return KEYWORDS[piece]
    return piece[1:-1] if re.fullmatch(r"'[^\\\r\n]*'", piece) else _parse(piece)


def _parse(text: str) -> object:
    try:
        body = parse_quietly(text.strip()).body
        return _evaluate(body[0].value if len(body) == 1 and isinstance(body[0], ast.Expr) else None)
    except SyntaxError as error:
        raise ValueError(f"not a Python literal ({error.msg})") from None
    except ArithmeticError:
        raise ValueError("not a Python literal (there is no such number)") from None
    except (TypeError, RecursionError) as error:
        raise ValueError(f"not a Python literal ({error})") from None


def literal(value: Any) -> str:
    """Like `repr`, but the same on every run, and readable by `parse_literal`."""
    if isinstance(value, list | deque):
        return f"[{_joined(value)}]" if isinstance(value, list) else f"deque([{_joined(value)}])"
    if isinstance(value, tuple):
        return f"({_joined(value)}{',' if len(value) == 1 else ''})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(key)}: {literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, set | frozenset):
        items = "{" + _joined(in_order(value)) + "}" if value else ""
        return f"frozenset({items})" if isinstance(value, frozenset) else items or "set()"
    if isinstance(value, Fraction):
        return f"Fraction({_joined((value.numerator, value.denominator))})"
    if isinstance(value, range):
        return f"range({_joined((value.start, value.stop, value.step)[: 2 if value.step == 1 else 3])})"
    if isinstance(value, complex) and not math.isfinite(value.real + value.imag):
        return f"complex({value.real}, {value.imag})"
    if isinstance(value, int) and value.bit_length() > DECIMAL_BITS:
        return hex(value)
    if isinstance(value, Data):
        name, arguments, named = value.spelling()
        parts = [*map(literal, arguments), *(f"{key}={literal(item)}" for key, item in named.items())]
        return f"{name}({', '.join(parts)})"
    return value.text if isinstance(value, Opaque) else repr(value)


def in_order(items: Iterable[object]) -> list[object]:
    """Numbers by size, then everything else by its literal."""
    return sorted(
        items,
        key=lambda item: (0, item) if isinstance(item, int | float) and item == item else (1, literal(item)),
    )


def _joined(items: Iterable[object]) -> str:
    return ", ".join(map(literal, items))


def _evaluate(node: ast.AST | None) -> Any:
    match node:
        case ast.Constant(value) if value is not Ellipsis:
            return value
        case ast.List(items):
            return list(map(_evaluate, items))
        case ast.Tuple(items):
            return tuple(map(_evaluate, items))
        case ast.Set(items):
            return set(map(_evaluate, items))
        case ast.Dict(keys, items) if None not in keys:
            return dict(zip(map(_evaluate, keys), map(_evaluate, items), strict=True))
        case ast.UnaryOp(ast.USub(), operand):
            return -_evaluate(operand)
        case ast.UnaryOp(ast.UAdd(), operand):
            return +_evaluate(operand)
        case ast.BinOp(real, ast.Add() | ast.Sub() as sign, ast.Constant(complex() as imaginary)):
            return _evaluate(real) + (imaginary if isinstance(sign, ast.Add) else -imaginary)
        case ast.Name() | ast.Attribute() if (name := _name_of(node)) in CONSTANTS:
            return CONSTANTS[name]
        case ast.Name(name):
            raise ValueError(f"not a Python literal ({name} is a name; a string needs quotes of its own)")
        case ast.Call(maker, arguments, keywords) if (name := _name_of(maker)) in (
            *CONSTRUCTORS,
            *DATA_NAMES,
        ):
            # Types do not count, and `repr` writes one.
            named = {str(each.arg): _evaluate(each.value) for each in keywords if each.arg != "dtype"}
            return _construct(name, list(map(_evaluate, arguments)), named)
    raise ValueError("not a Python literal (write the value itself, not an expression that computes it)")


def _name_of(node: ast.AST) -> str:
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(ast.Name(module), name) if module in MODULE_NAMES:
            return name
    return ""


def _construct(name: str, arguments: list[object], named: dict[str, object]) -> object:
    if name in DATA_NAMES:
        from grader.judging.values.makers import MAKERS

        return MAKERS[name](*arguments, **named)
    if named:
        raise ValueError(f"not a Python literal ({name}(...) takes no keywords here)")
    # Each of these would let a few characters ask for any amount of work.
    if any(
        isinstance(item, range) or (name == "Fraction" and not isinstance(item, int)) for item in arguments
    ):
        raise ValueError(f"not a Python literal (write the contents of {name}(...) out as numbers)")
    value = CONSTRUCTORS[name](*arguments)
    return Decimal("NaN") if isinstance(value, Decimal) and value.is_nan() else value
