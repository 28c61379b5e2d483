"""Reads the names of files in the ways that they get spelled."""

import re
from collections.abc import Iterable

from grader.base import squeezed, words

EXTENSION = r"\.(?:py|c|cpp|java|js)\.(?:txt|py|c|cpp|java|js)|\.tar\.\w+|\.\w+"
_COPY_SUFFIX = r"(?i)(\s*\(\d+\)|-\d{1,2}|[\s_–—-]+(copy|kopia|kopie)( \d+)?)$"


def stem(name: str) -> str:
    """Without the extension, or both of them in `a.py.txt`, `a.py.py` and `a.tar.gz`."""
    return re.sub(rf"(?i)(?<=.)({EXTENSION})$", "", name, count=1)


def without_copy_suffix(name: str) -> str:
    """Takes from a stem what browsers, Canvas and Explorer add when a name is in use."""
    return re.sub(_COPY_SUFFIX, "", name) or name


class ExerciseNames:
    """Tells which exercise a file or folder is named after."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._ids = set(ids)
        self._words = {id: words(id) for id in self._ids}
        self._by_spelling: dict[str, list[str]] = {}
        for id in self._ids:
            self._by_spelling.setdefault(squeezed(id), []).append(id)

    def same_as(self, name: str) -> str | None:
        """The exercise of this name, letter case, punctuation and a copy's suffix aside."""
        if name in self._ids:
            return name
        name = _without_browser_suffix(name)
        while True:
            if ids := self._by_spelling.get(squeezed(name)):
                return ids[0] if len(ids) == 1 else None
            if (shorter := without_copy_suffix(name)) == name:
                return None
            name = shorter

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
