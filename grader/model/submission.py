"""Who handed in what."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from grader.model.message import Message
from grader.model.program import Program
from grader.model.record import Record


@dataclass(frozen=True, eq=False, repr=False)
class Submission(Record):
    """What one student handed in for one exercise."""

    program: Program | None
    """`None` where something came but a person must look at it; the notes say why."""
    notes: tuple[Message, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Student(Record):
    """One member of the class, with their work."""

    id: str
    name: str
    submissions: Mapping[str, Submission]
    """By exercise id. An exercise that is absent is missing."""
    notes: tuple[Message, ...] = ()
    """About what was handed in as a whole, such as files that no exercise used."""


def name_with_id(name: str, id: str) -> str:
    """Two students may share a name, and a remark must not point at the wrong one."""
    return name if name == id else f"{name} ({id})"
