"""Finds whom a file's or folder's name means, where it holds more than a listed id or name."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate, chain, combinations
from typing import NamedTuple

from grader.base import folded, words
from grader.model import Person

_WORK_WORDS = (
    "assignment aufgabe code copy cw cwiczenie domowa ex exercise final homework hw kopia kopie lab "
    "losung main new old praca program project projekt rozwiazanie solution submission task version "
    "week wersja zad zadanie"
)
_LONG_NUMBER = r"\d{4,}"
"""A shorter one is as likely an exercise's, a version's or a place in a register."""


def ids_of(person: Person) -> set[str]:
    """A list of names has no ids, unless its names are single words, as logins are."""
    return {text for text in (person.id, *person.aliases) if text != person.name or " " not in text}


def has_name(person: Person) -> bool:
    return person.name not in ids_of(person)


def id_key(text: str) -> str:
    """Excel drops the zeros of 00123. Nothing drops those of s00123, or the dot of a.b."""
    return re.sub(r"(?:^|(?<=/))0+(?=\d+$)", "", folded(text))


class _Mention(NamedTuple):
    row: int
    text: str
    rest: str
    """The label without it."""
    is_name: bool
    is_glued: bool


class Directory:
    """The roster's rows, by every way to write a person's id or name."""

    def __init__(self, people: Sequence[Person]) -> None:
        self._people = people
        self._ids: dict[str, set[int]] = {}
        self._names: dict[str, list[tuple[int, set[int]]]] = {}
        for row, person in enumerate(people):
            for text in ids_of(person):
                for key in (text, text.partition("@")[0]):
                    self._ids.setdefault(id_key(key), set()).add(row)
            parts = words(person.name) if has_name(person) else ()
            # The surname may be first or last, however many words it has.
            for turned in (parts[at:] + parts[:at] for at in range(len(parts))):
                self._names.setdefault("".join(turned), []).append((row, _gaps(turned)))
        self._personal = {word for person in people for word in words(person.name) if word.isalpha()}

    def with_id(self, text: str) -> set[int]:
        return self._ids.get(id_key(text), set())

    def named(self, text: str) -> set[int]:
        """Gaps may be left out but not moved: `annalee` is `Anna Lee`, and `Ann Alee` is not."""
        given = words(text)
        found = self._names.get("".join(given), ())
        return {row for row, gaps in found if gaps <= _gaps(given) or gaps >= _gaps(given)}

    def meant_by(self, labels: Collection[str], titles: Iterable[str]) -> dict[str, set[int]]:
        """For each label, those whom it mentions while the rest of it could not be someone else's."""
        mentions = {label: self._mentions(label) for label in labels}
        phrases = sorted({" ".join(words(title)) for title in titles} - {""}, key=len, reverse=True)
        # Alone, the `a` of `task-a` or the `2` of `lab2` may as well end a login.
        parts = {word for phrase in phrases for word in phrase.split() if word.isalpha() and len(word) > 2}
        about_work = {*_WORK_WORDS.split(), *parts}
        # What half of the class put beside their names is the work's name, whatever the course calls it.
        every = chain.from_iterable(mentions.values())
        beside = {(m.row, word) for m in every for word in _other_words(m.rest, phrases, about_work)}
        for word, count in Counter(word for _, word in beside).items():
            if word not in self._personal and count >= max(
                2 if len(labels) == 2 < len(word) else 3, len(labels) / 2
            ):
                about_work.add(word)
        return {
            label: {mention.row for mention in found if self._stands(mention, label, phrases, about_work)}
            for label, found in mentions.items()
        }

    def _mentions(self, label: str) -> list[_Mention]:
        """A longer one beats one inside it."""
        humps = re.split(r"(?<=[a-z])(?=[A-Z])", label)
        pieces = [piece for hump in humps for piece in re.findall(r"\d+|[^\W\d_]+|.", folded(hump))]
        places = [at for at, piece in enumerate(pieces) if piece.isalnum()]
        spans = [*((at, at) for at in places), *combinations(places, 2)]
        found: dict[tuple[int, int], list[_Mention]] = {}
        for first, last in spans:
            own, before, after = pieces[first : last + 1], pieces[:first], pieces[last + 1 :]
            text = "".join(own)
            by_name = self.named(" ".join(own))
            by_id = set() if re.fullmatch(r"\d{1,3}", text) else self.with_id(text)
            for row in by_name | by_id:
                rest = re.sub(r"(?<=\d) (?=[a-z]\b)", "", " ".join([*before, "/", *after]))
                is_glued = any(piece.isalnum() for piece in before[-1:] + after[:1])
                found.setdefault((first, last), []).append(
                    _Mention(row, text, rest, row in by_name, is_glued)
                )
        widest = [a for a in found if not any(b != a and b[0] <= a[0] and a[1] <= b[1] for b in found)]
        return [mention for span in widest for mention in found[span]]

    def _stands(
        self, mention: _Mention, label: str, phrases: Sequence[str], about_work: Collection[str]
    ) -> bool:
        person = self._people[mention.row]
        is_named = set(words(person.name)) <= set(words(label))
        own = {word for text in (person.name, *ids_of(person)) for word in words(text)}
        own = {word for word in own if is_named or len(word) > 1} - set(words(mention.text))
        others = _other_words(mention.rest, phrases, about_work)
        unknown = [word for word in others if word not in own]
        if not unknown:
            return True
        sizes = {len(number) for text in ids_of(person) for number in re.findall(_LONG_NUMBER, text)}
        if any(len(n) in sizes and id_key(n) in unknown for n in re.findall(_LONG_NUMBER, mention.rest)):
            return False
        if any(word in self._personal or (len(word) > 3 and self.with_id(word)) for word in unknown):
            return False
        if words(mention.text) in _fields(label):
            return True
        if mention.is_name:
            # Only letters can make a longer name of it.
            return len(words(person.name)) > 1 and all(word[0].isdecimal() for word in unknown)
        # Two words beside a number may be a stranger's name, and the number a slip.
        is_unnamed = sum(word.isalpha() for word in others) < 2
        is_number = bool(re.search(_LONG_NUMBER, mention.text)) and not mention.is_glued
        return is_number and (is_named or is_unnamed)


def _gaps(parts: Sequence[str]) -> set[int]:
    return set(accumulate(map(len, parts)))


def _other_words(text: str, phrases: Sequence[str], about_work: Collection[str]) -> list[str]:
    """`lab 3` is all about the work, and the class `3a` is one word."""
    for phrase in (*phrases, r"v \d+"):
        text = re.sub(r"(?<![^\W_])0*" + phrase.replace(" ", r"[ _.-]*0*") + r"(?![^\W_])", "task", text)
    others, is_after_work = [], False
    for word in re.findall(r"\d+[a-z]?\b|[^\W\d_]+|/", text):
        word = id_key(word)
        is_numbering = is_after_work and re.fullmatch(r"\d{1,3}[a-z]?", word)
        is_after_work = word in about_work
        if word != "/" and not is_after_work and not is_numbering:
            others.append(word)
    return others


def _fields(label: str) -> set[tuple[str, ...]]:
    """The parts that are set off more firmly than the words of a name are."""
    firm = re.split(r" [-–—] |[()\[\]]", label)
    return set(map(words, [*firm, *(part for part in label.split("_") if " " in part.strip())]))
