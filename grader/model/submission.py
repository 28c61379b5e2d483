"""Who handed in what."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import NamedTuple

from grader.base import Message
from grader.model.program import Program


class Alternative(NamedTuple):
    """Another program that the same files could make."""

    program: Program
    file: str = ""
    """The file that it takes `instead_of` another. Empty if it is only linked or laid out otherwise."""
    instead_of: str = ""


class Lateness(NamedTuple):
    """What an LMS says of when the work came. A file's date is never asked."""

    seconds: int | None = None
    """After the deadline: 0 is in time, and `None` is late by an amount that is not said."""
    handed_in: datetime | None = None
    """In place of `seconds`, from an LMS that does not say when the work was due."""


@dataclass(frozen=True)
class Submission:
    """What one student handed in for one exercise."""

    program: Program | None
    """`None` where something came but a person must look at it; the notes say why."""
    notes: tuple[Message, ...] = ()
    alternatives: tuple[Alternative, ...] = ()
    """Tried only if `program` loses points."""
    doubt: Message | None = None
    """What `program` had to do without. If it loses points, a person must look."""


class HandedFile(NamedTuple):
    """A file as it came, whether or not it was graded."""

    path: str
    content: bytes
    is_source: bool = False


@dataclass(frozen=True)
class Student:
    """One member of the class, with their work."""

    id: str
    name: str
    submissions: Mapping[str, Submission]
    """By exercise id. An exercise that is absent is missing."""
    notes: tuple[Message, ...] = ()
    """About what was handed in as a whole, such as files that no exercise used."""
    lateness: Lateness | None = None
    aliases: tuple[str, ...] = ()
    """As a `Person` has them, but only those that last from one assignment to the next."""
    files: tuple[HandedFile, ...] = ()
    """Kept only for the review screen."""


class Address(NamedTuple):
    """Where an LMS takes feedback back."""

    system: str
    prefix: str
    """What the name of a returned file starts with."""
    file: str = ""
    """In Canvas, the attachment whose name the returned file will bear."""


def name_with_id(name: str, id: str) -> str:
    """Two students may share a name, and a remark must not point at the wrong one."""
    return name if name == id else f"{name} ({id})"


class Person(NamedTuple):
    """One row of a roster or a grade sheet."""

    id: str
    name: str
    aliases: tuple[str, ...] = ()
    """Such as a login or an e-mail address."""
    group: str = ""
    lateness: Lateness | None = None


class Roster(NamedTuple):
    """The class, as the teacher lists it."""

    people: tuple[Person, ...]
    file: str
    system: str = ""
    """The LMS whose numbers the ids are, if that is known."""

    def lasting_ids(self, person: Person) -> tuple[str, ...]:
        """Moodle numbers its participants anew for each assignment."""
        return tuple(
            each
            for each in person.aliases
            if self.system != "Moodle" or not re.fullmatch(rf"\D{{3,}}{person.id}", each)
        )


def identify(label: str, names: Mapping[str, str]) -> str | None:
    """The id of the one student whom the teacher means by an id or a name. `names` is by id."""
    if label in names:
        return label
    # A Mac stores `ż` as two characters, and a pasted name may hold a no-break space.
    plain = partial(unicodedata.normalize, "NFKC")
    ids = [id for id, name in names.items() if plain(label) in (plain(id), plain(name))]
    return ids[0] if len(ids) == 1 else None
