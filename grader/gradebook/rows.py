"""A table that a teacher keeps, whatever file holds it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol


class Row(NamedTuple):
    line: int
    cells: list[str]
    spans: Sequence[tuple[int, int]] = ()
    """In CSV, where each cell stands in the text, its quotes included."""
    formulas: frozenset[int] = frozenset()
    """In a workbook, the columns that are computed."""

    def cell(self, column: int | None) -> str:
        return self.cells[column].strip() if column is not None and column < len(self.cells) else ""


Changes = Sequence[tuple[Row, Mapping[int, str]]]
"""Rows in the file's order, each with its new cells by column."""


class Document(Protocol):
    """A CSV file, or one tab of a workbook, to which the separator means nothing."""

    @property
    def name(self) -> str: ...

    @property
    def text(self) -> str: ...

    @property
    def format(self) -> str: ...

    def rows(self, separator: str) -> Iterator[Row]: ...

    def with_cells(self, separator: str, changes: Changes, kept: frozenset[int]) -> bytes:
        """The whole file. What the formulas in the `kept` columns give does not follow from the changes."""
