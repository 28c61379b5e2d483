"""Joins what was handed in to the list of the class."""

from collections.abc import Sequence
from typing import NamedTuple

from grader.base import squeezed, words
from grader.intake.layouts.handins import Handin
from grader.model import Roster


class Joined(NamedTuple):
    owners: list[tuple[Handin, int | None]]
    """Everyone, with their place in the roster. Those who sent nothing have no files."""
    strangers: list[Handin]
    """Those among `owners` who are not in the roster, or might be either of two people in it."""


def join_roster(handins: Sequence[Handin], roster: Roster) -> Joined:
    index = _Index(roster)
    claims: dict[int, list[tuple[Handin, bool]]] = {}
    for handin in handins:
        if members := index.group_of(handin):
            for row in members:
                person = roster.people[row]
                claims.setdefault(row, []).append((Handin(person.id, person.name, handin.places), True))
        elif found := index.person_of(handin):
            claims.setdefault(found[0], []).append((handin, found[1]))
    owners: list[tuple[Handin, int | None]] = []
    placed: set[int] = set()
    for row, person in enumerate(roster.people):
        own = _rightful(claims.get(row, []))
        placed.update(id(handin.places) for handin in own)
        keeps_id = len(own) == 1 and not own[0].is_loose
        places = tuple(place for handin in own for place in handin.places)
        owners.append((Handin(own[0].id if keeps_id else person.id, person.name, places), row))
    strangers = [handin for handin in handins if id(handin.places) not in placed]
    return Joined([*owners, *((handin, None) for handin in strangers)], strangers)


def _rightful(claims: Sequence[tuple[Handin, bool]]) -> list[Handin]:
    """Loose files may all be one person's. Two folders that only share a name may be two people's."""
    loose = [handin for handin, _ in claims if handin.is_loose]
    folders = [claim for claim in claims if not claim[0].is_loose]
    by_id = [handin for handin, is_by_id in folders if is_by_id]
    if len(folders) > 1:
        return (by_id if len(by_id) == 1 else []) + loose
    return [handin for handin, _ in folders] + loose


class _Index:
    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._ids: dict[str, set[int]] = {}
        self._spellings: dict[str, set[int]] = {}
        self._groups: dict[str, set[int]] = {}
        for row, person in enumerate(roster.people):
            for text in (person.id, *person.aliases, *(alias.partition("@")[0] for alias in person.aliases)):
                self._ids.setdefault(_id_key(text), set()).add(row)
            for spelling in _spellings(person.name):
                self._spellings.setdefault(spelling, set()).add(row)
            if person.group:
                self._groups.setdefault(squeezed(person.group), set()).add(row)
        self._by_number = {_id_key(person.id): row for row, person in enumerate(roster.people)}

    def group_of(self, handin: Handin) -> list[int]:
        """Moodle names group work after the group, and its number is then no participant's."""
        return sorted(self._groups.get(squeezed(handin.name), ())) if handin.system == "Moodle" else []

    def person_of(self, handin: Handin) -> tuple[int, bool] | None:
        """The row, and whether an id rather than a name led to it."""
        if handin.system and handin.system == self._roster.system:
            row = self._by_number.get(_id_key(handin.id))
            is_someone_else = row not in self._spellings.get(squeezed(handin.name), (row,))
            return None if row is None or is_someone_else else (row, True)
        by_id = {row for row in self._ids.get(_id_key(handin.id), ()) if self._may_be(handin, row)}
        if len(by_id) == 1:
            return by_id.pop(), True
        by_name = self._spellings.get(squeezed(handin.name)) or (
            set() if handin.system else self._within(handin.name)
        )
        return (next(iter(by_name)), False) if len(by_name) == 1 else None

    def _may_be(self, handin: Handin, row: int) -> bool:
        """A register's number 11 is not the LMS's number 11, so where both have names, these must agree."""
        person = self._roster.people[row]
        if handin.name == handin.id or person.name == person.id:
            return True
        return bool(
            set(words(handin.name)) & set(words(person.name))
            or squeezed(handin.name) in _spellings(person.name)
        )

    def _within(self, name: str) -> set[int]:
        """Those whose id or whole name is part of a file's name. A longer name beats one inside it."""
        given = words(name)
        spans = [(start, end) for start in range(len(given)) for end in range(start + 1, len(given) + 1)]
        texts = {span: squeezed(" ".join(given[slice(*span)])) for span in spans}
        # A short number is more likely the exercise's than the student's.
        by_id = {row for text in texts.values() if len(text) > 3 for row in self._ids.get(text, ())}
        found = [span for span in spans if texts[span] in self._spellings]
        widest = [a for a in found if not any(b != a and b[0] <= a[0] and a[1] <= b[1] for b in found)]
        by_name = {row for span in widest for row in self._spellings[texts[span]]}
        return (by_name & by_id) or by_name | by_id


def _id_key(text: str) -> str:
    """Excel drops the zeros of 00123."""
    return (text.lstrip("0") or "0") if text.isdecimal() else text.casefold()


def _spellings(name: str) -> set[str]:
    """With the surname first or last, however many words each part has."""
    parts = words(name)
    return {squeezed(" ".join(parts[at:] + parts[:at])) for at in range(len(parts))}
