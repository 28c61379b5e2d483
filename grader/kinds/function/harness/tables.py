"""Encodes what numpy and pandas give. Only a program that has imported them gets here."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Encode = Callable[[Any], object]

MISSING = float("nan")


def encode_data(value: Any, encode: Encode) -> object:
    """`None` for any other value. `encode` is for the parts."""
    numpy, pandas = sys.modules["numpy"], sys.modules.get("pandas")
    if isinstance(value, (numpy.generic, numpy.ndarray)):
        cells = numpy_cells(value, encode)
        if not value.shape:
            return cells[0]
        return tagged(value, "array", ["list", cells], encode(value.shape))
    if pandas is None:
        return None
    if value is pandas.NA or value is pandas.NaT:
        return MISSING
    if isinstance(value, pandas.DataFrame):
        columns = [pandas_cells(column, encode) for _, column in value.items()]
        return tagged(value, "columns", ["list", columns], encode(value.index), encode(value.columns))
    if isinstance(value, pandas.Series):
        return tagged(value, "Series", pandas_cells(value, encode), encode(value.index), encode(value.name))
    if isinstance(value, pandas.Index):
        name = tuple(value.names) if value.nlevels > 1 else value.name
        return tagged(value, "Index", pandas_cells(value, encode), encode(name))
    if isinstance(value, pandas.api.extensions.ExtensionArray):
        return tagged(value, "array", pandas_cells(value, encode))
    if isinstance(value, pandas.Interval):
        return tagged(value, "Interval", encode(value.left), encode(value.right), value.closed)
    if isinstance(value, pandas.Period):
        return tagged(value, "Period", str(value))
    return None


def tagged(value: Any, maker: str, *arguments: object) -> object:
    return ["data", type(value).__name__, maker, *arguments]


def pandas_cells(column: Any, encode: Encode) -> object:
    if isinstance(column.dtype, sys.modules["numpy"].dtype):
        return ["list", numpy_cells(column.to_numpy(), encode)]
    # As an array, whole numbers beside a missing one would become floats.
    return ["list", [encode(cell) for cell in column]]


def numpy_cells(value: Any, encode: Encode) -> list[object]:
    """Row by row."""
    flat = sys.modules["numpy"].asarray(value).ravel()
    kind = flat.dtype.kind
    cells: list[object]
    if kind == "M":
        cells = [MISSING if text == "NaT" else date(text) for text in flat.astype(str).tolist()]
    elif kind == "m":
        cells = [duration(cell) for cell in flat]
    elif kind in "biufU":
        cells = (flat.astype(float) if kind == "f" else flat).tolist()
    else:
        cells = [encode(cell) for cell in (flat.astype(complex) if kind == "c" else flat).tolist()]
    masked = sys.modules.get("numpy.ma")
    if masked and isinstance(value, masked.MaskedArray) and kind != "V":
        for position in masked.getmaskarray(value).ravel().nonzero()[0]:
            cells[position] = MISSING
    return cells


def date(text: str) -> object:
    return ["data", "datetime" if "T" in text else "date", "datetime", text]


def duration(cell: Any) -> object:
    if cell != cell:
        return MISSING
    # Counted in nanoseconds, numpy's own overflow after three centuries.
    seconds = cell.astype("timedelta64[s]")
    rest = cell.astype("timedelta64[ns]") - seconds.astype("timedelta64[ns]")
    nanoseconds = int(seconds.astype("int64")) * 10**9 + int(rest.astype("int64"))
    return ["data", "timedelta", "nanoseconds", nanoseconds]
