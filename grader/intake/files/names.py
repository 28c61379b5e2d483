"""Reads the names of files in the ways that they get spelled."""

import re
from collections.abc import Iterable

from grader.base import squeezed, words
from grader.model import Exercise

EXTENSION = r"\.(?:py|ipynb|c|cpp|java|js)\.(?:txt|json|py|ipynb|c|cpp|java|js)|\.tar\.\w+|\.\w+"
_COPY_SUFFIX = r"(?i)(\s*\(\d+\)|-\d{1,2}|[\s_–—-]+(copy|kopia|kopie)( \d+)?)$"


def stem(name: str) -> str:
    """Without the extension, or both of them in `a.py.txt`, `a.py.py` and `a.tar.gz`."""
    return re.sub(rf"(?i)(?<=.)({EXTENSION})$", "", name, count=1)


def earlier_stems(name: str) -> list[str]:
    """A stem, then what it was before each suffix that browsers, Canvas and Explorer add to a name in use."""
    shorter = re.sub(_COPY_SUFFIX, "", name)
    return [name, *earlier_stems(shorter)] if shorter and shorter != name else [name]


class ExerciseNames:
    """Tells which exercise a file or folder is named after."""

    def __init__(self, ids: Iterable[str], exercises: Iterable[Exercise] = ()) -> None:
        self._asking: dict[str, set[str]] = {}
        for exercise in exercises:
            for path in filter(None, (exercise.entry, *exercise.submit)):
                self._asking.setdefault(stem(path.rpartition("/")[2]).casefold(), set()).add(exercise.id)
        self._ids = set(ids)
        self._words = {id: words(id) for id in self._ids}
        self._by_spelling: dict[str, list[str]] = {}
        for id in self._ids:
            self._by_spelling.setdefault(squeezed(id), []).append(id)

    def same_as(self, name: str) -> str | None:
        """The exercise of this name, letter case, punctuation and a copy's suffix aside."""
        if name in self._ids:
            return name
        for earlier in earlier_stems(_without_browser_suffix(name)):
            if ids := self._by_spelling.get(squeezed(earlier)):
                return ids[0] if len(ids) == 1 else None
        return None

    def asking_for(self, name: str) -> str | None:
        """The one exercise whose `entry` or `submit` has a file of this stem."""
        stems = earlier_stems(name.casefold()) if self._asking else ()
        ids = {id for earlier in stems for id in self._asking.get(earlier, ())}
        return ids.pop() if len(ids) == 1 else None

    def within(self, name: str) -> str | None:
        """The one exercise whose name is part of this one, as in `my_life_v2`."""
        given = words(_without_browser_suffix(name))
        found = [id for id, own in self._words.items() if own and _place(own, given) is not None]
        longest = max(found, key=lambda id: len(self._words[id]), default=None)
        if longest is None or any(_place(self._words[id], self._words[longest]) is None for id in found):
            return None
        own = self._words[longest]
        ends_name = given[-len(own) :] == own
        # `life-densty` may be a slip for `life-density`, so it does not name `life`.
        begins_another = any(other[: len(own)] == own for id, other in self._words.items() if id != longest)
        return longest if ends_name or not begins_another else None


def _without_browser_suffix(name: str) -> str:
    """`task (2)` is a second download of `task`, and no name for `task2`."""
    return re.sub(r"\(\d+\)$", "", name)


def _place(part: tuple[str, ...], whole: tuple[str, ...]) -> int | None:
    return next((at for at in range(len(whole)) if whole[at : at + len(part)] == part), None)
