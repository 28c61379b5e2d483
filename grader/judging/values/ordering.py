"""`ignore_order` for values: the items of a list, and the rows of an array, a Series or a DataFrame."""

from collections import deque
from typing import Any

from grader.judging.values.comparison import canonical_text, unmatched, values_match
from grader.judging.values.data import Table, holds
from grader.judging.values.tables import Array, Frame, Series
from grader.model import Comparison


def in_expected_order(expected: Any, actual: Any, comparison: Comparison) -> Any:
    """`actual`, with each part that differs only by its order replaced by the expected one."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        return {
            key: in_expected_order(expected[key], item, comparison) if key in expected else item
            for key, item in actual.items()
        }
    if is_several_results(expected):
        if not (isinstance(actual, tuple) and len(actual) == len(expected)):
            return actual
        return tuple(in_expected_order(*pair, comparison) for pair in zip(expected, actual, strict=True))
    return expected if is_reordering(expected, actual, comparison) else actual


def is_several_results(value: object) -> bool:
    """As in `return train, test`, where the order that does not count is that of the rows."""
    return isinstance(value, tuple) and holds(value, Table)


def is_reordering(expected: Any, actual: Any, comparison: Comparison) -> bool:
    rows = comparable_rows(expected, actual, comparison)
    return bool(rows and len(rows[0]) == len(rows[1]) and unmatched(*rows, comparison).missing is None)


def comparable_rows(expected: Any, actual: Any, comparison: Comparison) -> tuple[list[Any], list[Any]] | None:
    """`None` if they differ in more than their rows."""
    if isinstance(expected, list | tuple | deque) and type(expected) is type(actual):
        return list(expected), list(actual)
    if isinstance(expected, Array) and isinstance(actual, Array) and expected.cells:
        return (expected.nested(), actual.nested()) if expected.shape[1:] == actual.shape[1:] else None
    if not (isinstance(expected, Frame) and type(expected) is type(actual)):
        return None
    if not (isinstance(expected, Series) or values_match(expected.columns, actual.columns, comparison)):
        return None
    with_labels = index_counts(expected, actual)
    return _rows(expected, with_labels), _rows(actual, with_labels)


def index_counts(expected: Frame, actual: Frame) -> bool:
    return not (expected.index.is_default or (expected.index.is_numbering and actual.index.is_default))


def orderless_text(value: Any, comparison: Comparison) -> str:
    """As `canonical_text`, and as fixed."""
    if isinstance(value, dict):
        pairs = (
            canonical_text(key, comparison, True) + orderless_text(value[key], comparison) for key in value
        )
        return f"dict({','.join(sorted(pairs))})"
    if is_several_results(value):
        return f"tuple({','.join(orderless_text(item, comparison) for item in value)})"
    if not (rows := comparable_rows(value, value, comparison)):
        return canonical_text(value, comparison, True)
    heading = (
        canonical_text(value.columns, comparison, True) if type(value) is Frame else type(value).__name__
    )
    return f"{heading}({','.join(sorted(canonical_text(row, comparison, True) for row in rows[0]))})"


def _rows(frame: Frame, with_labels: bool) -> list[Any]:
    labels = frame.index.cells if with_labels else [None] * len(frame.index.cells)
    return list(zip(labels, *frame.data, strict=True))
