"""Arrays, Series and DataFrames as the lists and dicts that a teacher would write for them."""

from typing import Any

from grader.judging.values.scalars import Scalar
from grader.judging.values.tables import Array, Frame, Series


def plain_like(model: Any, value: Any, is_cell: bool = False) -> Any:
    """`value`, made plain wherever `model` is."""
    if isinstance(value, Array | Frame) and isinstance(model, list | dict):
        value, is_cell = _plain(model, value), True
    if isinstance(model, dict) and isinstance(value, dict):
        return {key: plain_like(model.get(key, item), item, is_cell) for key, item in value.items()}
    if isinstance(model, list | tuple) and isinstance(value, list | tuple) and model:
        kind = type(model if is_cell else value)
        return kind(plain_like(model[n % len(model)], item, is_cell) for n, item in enumerate(value))
    if is_cell and isinstance(model, str) and isinstance(value, Scalar) and len(value.arguments) == 1:
        return value.arguments[0]
    return None if is_cell and model is None and value != value else value


def _plain(model: list[Any] | dict[Any, Any], table: Array | Frame) -> Any:
    if isinstance(table, Array):
        return table.nested() if isinstance(model, list) else table
    if isinstance(table, Series):
        return table.data[0] if isinstance(model, list) else _keyed(table.index.cells, table.data[0], table)
    labels = table.columns.cells
    if isinstance(model, dict):
        return _keyed(labels, [Series(column, table.index) for column in table.data], table)
    if model and isinstance(model[0], dict):
        return [_keyed(labels, row, table) for row in table.rows()]
    return table.rows()


def _keyed(labels: list[Any], values: list[Any], table: Frame) -> Any:
    """The table itself, where a dict would lose some of it."""
    try:
        keyed = dict(zip(labels, values, strict=True))
    except TypeError:
        return table
    return keyed if len(keyed) == len(labels) else table
