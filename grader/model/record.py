"""Equality and text for the model's dataclasses, written once.

Generating these three methods for every class would take a twentieth of the time of `grader check`.
"""

from __future__ import annotations

from dataclasses import Field
from typing import Any, ClassVar


class Record:
    """For classes marked `@dataclass(frozen=True, eq=False, repr=False)`."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    def _compared(self) -> tuple[object, ...]:
        fields = self.__dataclass_fields__.values()
        return tuple([getattr(self, field.name) for field in fields if field.compare])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Record) or type(other) is not type(self):
            return NotImplemented
        return self is other or self._compared() == other._compared()

    def __hash__(self) -> int:
        return hash(self._compared())

    def __repr__(self) -> str:
        values = ", ".join([f"{name}={value!r}" for name, value in vars(self).items()])
        return f"{type(self).__name__}({values})"
