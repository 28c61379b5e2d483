"""What all values of numpy, pandas and `datetime` have in common, once they are out of the program."""

from collections import deque
from typing import Any

DATA_NAMES = (
    *("array", "Index", "Series", "DataFrame", "Interval", "Period"),
    *("datetime", "date", "time", "timedelta", "Timestamp", "Timedelta"),
)
"""The calls that a literal may hold."""
MISSING_NAMES = ("nan", "NaN", "NA", "NaT")
MODULE_NAMES = ("np", "numpy", "pd", "pandas", "datetime", "math")

Spelling = tuple[str, tuple[Any, ...], dict[str, Any]]
"""A call's name, its arguments and its keywords."""


class Data:
    type_name = ""
    """Of the program's own object."""

    def parts(self) -> tuple[Any, ...]:
        """All that counts in a comparison."""
        raise NotImplementedError

    def spelling(self) -> Spelling:
        raise NotImplementedError


class Table(Data):
    """An array, a Series or a DataFrame."""


def holds(value: object, kind: type[Data]) -> bool:
    if isinstance(value, dict):
        return any(holds(pair, kind) for pair in value.items())
    if isinstance(value, list | tuple | deque | set | frozenset):
        return any(holds(item, kind) for item in value)
    return isinstance(value, kind)
