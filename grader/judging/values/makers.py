"""Makes `Data` from a literal's calls, which read as numpy's and pandas' own, and from a run's report.

Either may be nonsense, and then they raise `ValueError` or `TypeError`.
"""

from collections.abc import Callable
from typing import Any

from grader.judging.values import scalars
from grader.judging.values.data import Data
from grader.judging.values.tables import Array, Frame, Index, Series


def array(values: Any, shape: Any = None) -> Array:
    cells = _listed(values)
    if shape is not None:
        return Array(cells, tuple(_listed(shape)))
    sizes = [len(cells)]
    while any(isinstance(row, list) for row in cells):
        if not all(isinstance(row, list) and len(row) == len(cells[0]) for row in cells):
            raise ValueError("the array's rows differ in length")
        sizes.append(len(cells[0]))
        cells = [cell for row in cells for cell in row]
    return Array(cells, tuple(sizes))


def labels(data: Any, name: Any = None) -> Index:
    return data if isinstance(data, Index) else Index(_listed(data), name)


def series(data: Any, index: Any = None, name: Any = None) -> Series:
    if isinstance(data, dict):
        if index is not None:
            raise ValueError("give a Series a dict or an index, not both")
        data, index = list(data.values()), list(data)
    return Series(_listed(data), _or_default(index, len(data)), name)


def frame(data: Any, index: Any = None, columns: Any = None) -> Frame:
    """Of a dict of columns, or of rows that are lists or dicts."""
    if isinstance(data, list) and data and all(isinstance(row, dict) for row in data):
        data = {key: [row.get(key) for row in data] for key in {key: 0 for row in data for key in row}}
    if isinstance(data, dict):
        if columns is not None:
            raise ValueError("give a DataFrame a dict or its columns, not both")
        cells = list(map(_listed, data.values()))
        return Frame(cells, _or_default(index, len(cells[0]) if cells else 0), labels(list(data)))
    rows = list(map(_listed, _listed(data)))
    columns = _or_default(columns, len(rows[0]) if rows else 0)
    if any(len(row) != len(columns.cells) for row in rows):
        raise ValueError("the rows and the columns differ in length")
    cells = [[row[number] for row in rows] for number in range(len(columns.cells))]
    return Frame(cells, _or_default(index, len(rows)), columns)


def _by_columns(data: Any, index: Any, columns: Any) -> Frame:
    return Frame(list(map(_listed, _listed(data))), labels(index), labels(columns))


def _or_default(index: Any, length: int) -> Index:
    return labels(list(range(length)) if index is None else index)


def _listed(values: Any) -> list[Any]:
    if not isinstance(values, list | tuple):
        raise ValueError("write the values out as a list")
    return list(values)


MAKERS: dict[str, Callable[..., Data]] = {
    "array": array,
    "Index": labels,
    "Series": series,
    "DataFrame": frame,
    "Interval": scalars.interval,
    "Period": scalars.period,
    "time": scalars.time_of_day,
    **dict.fromkeys(("datetime", "date", "Timestamp"), scalars.moment),
    **dict.fromkeys(("timedelta", "Timedelta"), scalars.duration),
    # Only in reports.
    "columns": _by_columns,
    "nanoseconds": scalars.nanoseconds,
}
