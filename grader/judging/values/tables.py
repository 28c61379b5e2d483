"""Arrays, Series and DataFrames as lists of cells. Dtypes and the names of axes do not count."""

from __future__ import annotations

import math
from typing import Any

from grader.judging.values.data import Spelling, Table

MOST_DIMENSIONS = 64


class Array(Table):
    def __init__(self, cells: list[Any], shape: tuple[int, ...]) -> None:
        """`cells` go row by row."""
        is_shape = 0 < len(shape) <= MOST_DIMENSIONS and all(type(n) is int and 0 <= n < 2**63 for n in shape)
        if not is_shape or math.prod(shape) != len(cells):
            raise ValueError("the array's values do not fill its shape")
        self.type_name, self.cells, self.shape = "ndarray", cells, shape

    def parts(self) -> tuple[Any, ...]:
        return "array", self.shape, self.cells

    def spelling(self) -> Spelling:
        if self.shape == (0,) or (self.cells and not any(isinstance(cell, list) for cell in self.cells)):
            return "array", (self.nested(),), {}
        return "array", (self.cells,), {"shape": self.shape}

    def nested(self) -> list[Any]:
        """As `tolist` gives it; but any array without cells gives an empty list."""
        items = self.cells
        for size in reversed(self.shape[1:] if items else ()):
            items = [items[start : start + size] for start in range(0, len(items), size)]
        return items


class Index(Array):
    """It equals an array of the same labels. Those of a MultiIndex are tuples."""

    def __init__(self, labels: list[Any], name: Any = None) -> None:
        super().__init__(with_nan(labels), (len(labels),))
        self.type_name, self.name = "Index", name

    def spelling(self) -> Spelling:
        return "Index", (self.cells,), {} if self.name is None else {"name": self.name}

    @property
    def names(self) -> list[Any]:
        return list(self.name) if isinstance(self.name, tuple) else [self.name]

    @property
    def is_numbering(self) -> bool:
        """It may be what a filter has left of a default index."""
        return self.name is None and all(type(label) is int for label in self.cells)

    @property
    def is_default(self) -> bool:
        """0, 1, 2, ... without a name, perhaps shuffled by a sort."""
        return self.is_numbering and sorted(self.cells) == list(range(len(self.cells)))

    def as_argument(self, key: str) -> dict[str, Any]:
        if self.is_numbering and self.cells == list(range(len(self.cells))):
            return {}
        return {key: self.cells if self.name is None else self}


class Frame(Table):
    def __init__(self, data: list[list[Any]], index: Index, columns: Index) -> None:
        """`data` goes column by column."""
        if len(data) != len(columns.cells) or any(len(column) != len(index.cells) for column in data):
            raise ValueError("the columns and their labels differ in length")
        self.type_name, self.index, self.columns = "DataFrame", index, columns
        self.data = [with_nan(column) for column in data]
        self.shape: tuple[int, ...] = len(index.cells), len(data)

    def parts(self) -> tuple[Any, ...]:
        return "DataFrame", self.columns.cells, self.index.cells, self.data

    def spelling(self) -> Spelling:
        labels, index = self.columns.cells, self.index.as_argument("index")
        if labels and all(isinstance(label, str) for label in labels) and len(set(labels)) == len(labels):
            return "DataFrame", (dict(zip(labels, self.data, strict=True)),), index
        return "DataFrame", (self.rows(),), index | {"columns": labels}

    def rows(self) -> list[list[Any]]:
        return [row for _, *row in zip(self.index.cells, *self.data, strict=True)]


class Series(Frame):
    """Its name does not count: right programs come by different ones."""

    def __init__(self, cells: list[Any], index: Index, name: Any = None) -> None:
        super().__init__([cells], index, Index([name]))
        self.type_name, self.name, self.shape = "Series", name, (len(cells),)

    def parts(self) -> tuple[Any, ...]:
        return "Series", self.index.cells, self.data[0]

    def spelling(self) -> Spelling:
        name = {} if self.name is None else {"name": self.name}
        return "Series", (self.data[0],), self.index.as_argument("index") | name


def with_nan(cells: list[Any]) -> list[Any]:
    """To pandas, `None` is one more way to be missing."""
    return [math.nan if cell is None else cell for cell in cells]
