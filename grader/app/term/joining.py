"""Finds each person in the lists of several weeks, by what lasts. Namesakes are never merged by a guess."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from typing import NamedTuple

from grader.base import words


@dataclass(frozen=True, eq=False)
class Entry:
    """One person, as one list has them."""

    week: str
    id: str
    name: str
    aliases: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return f"{self.week}:{self.id}"

    @property
    def is_bare(self) -> bool:
        """One text, such as a folder's name, stands for both the id and the name."""
        return self.id == self.name

    @cached_property
    def emails(self) -> set[str]:
        return {each.casefold() for each in (self.id, *self.aliases) if re.fullmatch(r"\S+@\S+\.\w+", each)}

    @cached_property
    def exact_name(self) -> str:
        return unicodedata.normalize("NFKC", self.name)

    @cached_property
    def loose_name(self) -> str:
        return " ".join(sorted(words(self.name))) or self.name

    @cached_property
    def spellings(self) -> set[str]:
        """Also with a middle name less, and as Canvas runs a name together."""
        parts = words(self.name)
        shorter = combinations(sorted(parts), len(parts) - 1) if len(parts) > 2 else ()
        return {self.loose_name, *map(" ".join, shorter), "".join(parts), "".join(parts[-1:] + parts[:-1])}

    def is_called_like(self, other: "Entry") -> bool:
        return self.loose_name in other.spellings or other.loose_name in self.spellings


Person = dict[str, Entry]
"""By week."""


class Joined(NamedTuple):
    people: list[Person]
    doubts: list[list[Person]]
    """Groups in which some may be one person: they are alike, and never in one list together."""


def join_entries(entries: Sequence[Entry], same: Sequence[Sequence[Entry]]) -> Joined:
    """Each of `same` is one person, by the teacher's word."""
    joiner = _Joiner(entries)
    for first, *others in same:
        for other in others:
            joiner.merge(first, other)
    joiner.join_all()
    people = list({id(person): person for person in joiner.person_of.values()}.values())
    settled = {id(joiner.person_of[group[0]]) for group in same}
    return Joined(people, joiner.doubts(settled))


class _Joiner:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.person_of: dict[Entry, Person] = {entry: {entry.week: entry} for entry in entries}
        names = Counter((entry.week, entry.exact_name) for entry in entries)
        self._shared_names = {name for (_, name), count in names.items() if count > 1}
        weeks = _grouped(entries, lambda entry: [entry.week])
        self._ids_last = {
            frozenset((one[0].week, other[0].week))
            for one, other in combinations(weeks, 2)
            if self._number_alike(one, other)
        }

    def _number_alike(self, one: Sequence[Entry], other: Sequence[Entry]) -> bool:
        """Whether those whose names are their own bear out that the two lists use the same ids."""
        by_id, by_name = {each.id: each for each in other}, {each.loose_name: each for each in other}
        votes = 0
        for entry in one:
            if entry.exact_name in self._shared_names:
                continue
            if (match := by_id.get(entry.id)) and not (entry.is_bare and match.is_bare):
                votes += 1 if _may_share_id(entry, match) else -1
            elif (match := by_name.get(entry.loose_name)) and not (entry.is_bare or match.is_bare):
                votes -= 1
        return votes > 0

    def _have_one_numbering(self, one: Entry, other: Entry) -> bool:
        return frozenset((one.week, other.week)) in self._ids_last

    def merge(self, one: Entry, other: Entry) -> None:
        """Unless one list would then hold the person twice."""
        person, rest = self.person_of[one], self.person_of[other]
        if person.keys().isdisjoint(rest):
            person |= rest
            self.person_of |= dict.fromkeys(rest.values(), person)

    def join_all(self) -> None:
        """The surest evidence first."""
        self._join_by(lambda entry: entry.emails, lambda one, other: True)
        self._join_by(self._other_ids, lambda a, b: a.is_bare or b.is_bare or a.is_called_like(b))
        # `Name #2` only tells the order of two namesakes.
        self._join_by(
            lambda entry: (
                [entry.id] * (not entry.is_bare or entry.exact_name not in self._shared_names)
                if not entry.id.startswith(f"{entry.name} #")
                else []
            ),
            lambda one, other: self._have_one_numbering(one, other) and _may_share_id(one, other),
        )
        self._join_by(lambda entry: [entry.exact_name], self._nothing_contradicts)
        self._join_by(lambda entry: [entry.loose_name], self._nothing_contradicts)

    def _other_ids(self, entry: Entry) -> set[str]:
        ids = {*entry.aliases, *[entry.id] * entry.is_bare}
        return {
            each.casefold()
            for each in ids
            if each != entry.name or entry.exact_name not in self._shared_names
        }

    def _join_by(
        self, keys: Callable[[Entry], Iterable[Hashable]], fits: Callable[[Entry, Entry], bool]
    ) -> None:
        """A key that two people of one list share says nothing, in any list."""
        for group in _grouped(self.person_of, keys):
            if len({entry.week for entry in group}) == len(group):
                for one, other in combinations(group, 2):
                    if self.person_of[one] is not self.person_of[other] and fits(one, other):
                        self.merge(one, other)

    def _nothing_contradicts(self, one: Entry, other: Entry) -> bool:
        return not any(
            (a.emails and b.emails and a.emails.isdisjoint(b.emails))
            or (self._have_one_numbering(a, b) and a.id != b.id and not (a.is_bare or b.is_bare))
            for a, b in product(self.person_of[one].values(), self.person_of[other].values())
        )

    def doubts(self, settled: set[int]) -> list[list[Person]]:
        """`settled` holds the `id` of each person whom the teacher has spoken for."""

        def is_open(one: Entry, other: Entry) -> bool:
            a, b = self.person_of[one], self.person_of[other]
            return a.keys().isdisjoint(b) and not {id(a), id(b)} <= settled

        names = {entry.loose_name for entry in self.person_of}
        tests: list[tuple[Callable[[Entry], Iterable[Hashable]], Callable[[Entry, Entry], bool]]] = [
            (lambda entry: entry.spellings & names, Entry.is_called_like),
            (lambda entry: entry.emails | self._other_ids(entry), lambda one, other: True),
            (lambda entry: [entry.id], lambda a, b: a.is_bare or b.is_bare or self._have_one_numbering(a, b)),
        ]
        groups: dict[frozenset[int], list[Person]] = {}
        for keys, fits in tests:
            for group in _grouped(self.person_of, keys):
                if len({id(self.person_of[entry]) for entry in group}) > 1:
                    unsure = (a for a in group if any(is_open(a, b) and fits(a, b) for b in reversed(group)))
                    people = {id(self.person_of[entry]): self.person_of[entry] for entry in unsure}
                    groups[frozenset(people)] = list(people.values())
        return [people for people in groups.values() if people]


def _may_share_id(one: Entry, other: Entry) -> bool:
    """A folder called 7 may be a register's number, which is not an LMS's 7."""
    is_nameless = (one.is_bare or other.is_bare) and not re.fullmatch(r"[1-9]\d{0,2}", one.id)
    return is_nameless or one.is_called_like(other)


def _grouped(entries: Iterable[Entry], keys: Callable[[Entry], Iterable[Hashable]]) -> Iterator[list[Entry]]:
    groups: dict[Hashable, list[Entry]] = {}
    for entry in entries:
        for key in keys(entry):
            groups.setdefault(key, []).append(entry)
    return iter(groups.values())
