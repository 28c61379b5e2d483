"""Joins what was handed in to the list of the class. A match stands only if nothing contradicts it."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from grader.base import folded, squeezed, words
from grader.intake.layouts.handins import Handin
from grader.intake.layouts.mentions import Directory, has_name, id_key, ids_of
from grader.model import Person, Roster

_OWN_NUMBERS = ("Moodle", "Canvas", "Brightspace")
"""These number people by themselves, so their 11 is not a register's 11."""
_ANONYMOUS = ("participant", "uczestnik", "teilnehmerin")


class Joined(NamedTuple):
    owners: list[tuple[Handin, int | None]]
    """Everyone, with their place in the roster. Those who sent nothing have no files."""
    strangers: list[Handin]
    """Those among `owners` who are not in the roster, or not surely one person in it."""
    inexact: list[tuple[Handin, Person]]
    """The matches that the teacher should look over."""


class _Claim(NamedTuple):
    row: int
    is_exact: bool
    is_by_id: bool = False
    is_shared: bool = False


def join_roster(handins: Sequence[Handin], roster: Roster, titles: Iterable[str]) -> Joined:
    """`titles` are what the exercises are called."""
    finder = _Finder(roster, handins, titles)
    claims: dict[int, list[tuple[Handin, _Claim]]] = {}
    for handin in handins:
        for claim in finder.claims(handin):
            claims.setdefault(claim.row, []).append((handin, claim))
    joined = Joined([], [], [])
    placed: set[int] = set()
    for row, person in enumerate(roster.people):
        own = _rightful(claims.get(row, []))
        placed.update(id(handin) for handin, _ in own)
        joined.inexact.extend((handin, person) for handin, claim in own if not claim.is_exact)
        keeps_id = len(own) == 1 and not own[0][0].is_loose and not own[0][1].is_shared
        places = tuple(place for handin, _ in own for place in handin.places)
        joined.owners.append((Handin(own[0][0].id if keeps_id else person.id, person.name, places), row))
    joined.strangers.extend(handin for handin in handins if id(handin) not in placed)
    joined.owners.extend((handin, None) for handin in joined.strangers)
    return joined


def _rightful(claims: Sequence[tuple[Handin, _Claim]]) -> list[tuple[Handin, _Claim]]:
    """Loose files may all be one person's. Two folders that only share a name may be two people's."""
    folders = [each for each in claims if not each[0].is_loose]
    if len(folders) > 1:
        folders = [each for each in folders if each[1].is_by_id and each[1].is_exact]
    return (folders if len(folders) == 1 else []) + [each for each in claims if each[0].is_loose]


class _Finder:
    def __init__(self, roster: Roster, handins: Sequence[Handin], titles: Iterable[str]) -> None:
        self._roster, self._people = roster, roster.people
        self._directory = Directory(roster.people)
        self._as_written: dict[str, set[int]] = {}
        self._groups: dict[str, set[int]] = {}
        for row, person in enumerate(roster.people):
            for text in (person.id, person.name, *person.aliases):
                self._as_written.setdefault(text, set()).add(row)
            name = html.unescape(person.group)
            for text in (name, html.escape(name, quote=False), html.escape(name)) if name else ():
                self._groups.setdefault(_as_moodle_folder(text), set()).add(row)
        parts = [_in_class(handin) for handin in handins]
        labels = {name for _, id, name in parts if id == name}
        self._meant = self._directory.meant_by(labels, titles)
        classes = {squeezed(form) for form, _, _ in parts if form}
        self._groups_are_classes = any(squeezed(person.group) in classes for person in roster.people)
        numbers = Counter(id_key(id) for form, id, _ in parts if form and id.isdecimal())
        self._classes_number_alike = any(count > 1 for count in numbers.values())

    def claims(self, handin: Handin) -> list[_Claim]:
        """Moodle names group work after the group, and its number is then no participant's."""
        if handin.system == "Moodle" and (members := self._groups.get(_as_moodle_folder(handin.name))):
            names = {self._people[row].group for row in members}
            is_exact = names == {handin.name}
            return [_Claim(row, is_exact, is_shared=True) for row in members] if len(names) == 1 else []
        if handin.system and handin.system == self._roster.system:
            found = self._by_number(self._without_group(handin))
        elif handin.id == handin.name:
            found = self._by_label(handin)
        else:
            found = self._by_id_and_name(handin)
        return found if len(found) == 1 else []

    def _without_group(self, handin: Handin) -> Handin:
        """An older Moodle gives each member a copy, as `Group-Name` with the member's own number."""
        for dash in re.finditer("-", handin.name) if handin.system == "Moodle" else ():
            members = self._groups.get(_as_moodle_folder(handin.name[: dash.start()]), ())
            if any(self._people[row].id == handin.id for row in members):
                return handin._replace(name=handin.name[dash.end() :])
        return handin

    def _by_number(self, handin: Handin) -> list[_Claim]:
        """Canvas names a member's file after their group, so there only a classmate's name contradicts."""
        named = self._directory.named(handin.name)
        return [
            _Claim(row, row in named or not has_name(self._people[row]), is_by_id=True)
            for row in self._directory.with_id(handin.id)
            if id_key(self._people[row].id) == id_key(handin.id)
            and ((row in named or not named) if handin.system == "Canvas" else self._fits(handin, row))
        ]

    def _by_label(self, handin: Handin) -> list[_Claim]:
        """One text, which may be an id, a name, or hold either."""
        form, _, label = _in_class(handin)
        if exact := self._as_written.get(handin.id, set()):
            return [_Claim(row, True, handin.id in ids_of(self._people[row])) for row in exact]
        rows = self._directory.with_id(handin.id) or self._as_written.get(label)
        rows = rows or self._directory.with_id(label) or self._meant[label]
        return [_Claim(row, False) for row in rows if self._may_be_in(form, label, row)]

    def _by_id_and_name(self, handin: Handin) -> list[_Claim]:
        form, id, name = _in_class(handin)
        named = self._directory.named(name)
        named = (named & self._as_written.get(name, set())) or named
        with_id = self._directory.with_id(handin.id) or self._directory.with_id(id)
        rows = {row for row in with_id if self._fits(handin, row) and self._may_be_in(form, name, row)}
        if rows:
            return [_Claim(row, row in named and id in ids_of(self._people[row]), True) for row in rows]
        if handin.system not in _OWN_NUMBERS:
            # A namesake with another id of the same form is another person.
            named = {r for r in named if not with_id and _form(id) not in map(_form, ids_of(self._people[r]))}
        return [
            _Claim(row, name == self._people[row].name) for row in named if self._may_be_in(form, name, row)
        ]

    def _fits(self, handin: Handin, row: int) -> bool:
        """Whether the name bears the id out. It may have a middle name more or less."""
        person, name = self._people[row], _in_class(handin)[2]
        if named := self._directory.named(name):
            return row in named
        if name == handin.id or squeezed(name) in _ANONYMOUS:
            return True
        given, own = set(words(name)), set(words(person.name))
        # Moodle's folder may be an unlisted group's.
        if handin.system == "Moodle" == self._roster.system and person.group:
            return False
        is_shorter = given <= own and (len(given) > 1 or handin.system != "Moodle")
        return not has_name(person) or is_shorter or given >= own

    def _may_be_in(self, form: str, label: str, row: int) -> bool:
        """Each class may count from 1, and then a number means nobody without its class."""
        group = self._people[row].group
        if form and group and self._groups_are_classes:
            return squeezed(group) == squeezed(form)
        is_place = bool(form and re.fullmatch(r"\d{1,3}", label))
        return not (is_place and (self._classes_number_alike or self._roster.system))


def _in_class(handin: Handin) -> tuple[str, str, str]:
    """The class, the id and the name in `3b/7`."""
    form, _, id = ("", "", handin.id) if handin.system else handin.id.rpartition("/")
    return form, id, handin.name.removeprefix(f"{form}/")


def _as_moodle_folder(name: str) -> str:
    """Moodle escapes a group's name, and then drops what a file's name may not hold."""
    return " ".join(folded(re.sub(r"""[&<>"`|':\\/]""", "", name)).replace("_", " ").split())


def _form(id: str) -> str:
    return re.sub(r"\d", "0", re.sub(r"[^\W\d]+", "a", id))
