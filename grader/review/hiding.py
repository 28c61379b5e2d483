"""Covers a student's name wherever their work may give it away: in paths, sources, output and messages."""

import dataclasses
import re
from typing import Any, TypeVar

from grader.base import Message, folded
from grader.model import Student

BLOT = "•"
_SHORTEST_SURE = 5
"""A shorter name, such as Max, is left where it reads like a word of the program."""
_ADDRESS = r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,64}(?:\.[a-z]{2,20})+"
_REST_OF_PATH = re.compile(r"[\w-]{0,60}(?:/\w|\.(?:py|ipynb|c|cpp|h|java|js|txt|zip|pdf)\b)")
_TEACHERS_OWN = (
    "name",
    "id",
    "mistake",
    "answer_digest",
    "template",
    "case",
    "marks",
    "comments",
    "program",
    "sketch",
)

Value = TypeVar("Value")


class Veil:
    """Each covered letter becomes one blot, so that a marked column stays where it was."""

    def __init__(self, student: Student | None = None) -> None:
        """Without a student, it covers nothing."""
        self._pattern = student and _pattern(student)

    def text(self, text: str) -> str:
        if not self._pattern:
            return text
        plain = text.lower() if text.isascii() else "".join((folded(each) or "\0")[0] for each in text)
        letters = list(text)
        for found in self._pattern.finditer(plain):
            start, end = found.span()
            if not found["short"] or text[start].isupper() or _REST_OF_PATH.match(plain, end):
                letters[start:end] = (each if each.isspace() else BLOT for each in text[start:end])
        return "".join(letters)

    def within(self, value: Value) -> Value:
        """A copy of a result, or of any part of one."""
        return self._copy(value) if self._pattern else value

    def _copy(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, Message):
            return Message(value.template, tuple((key, self._copy(each)) for key, each in value.values))
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            names = (key.name for key in dataclasses.fields(value) if key.name not in _TEACHERS_OWN)
            return dataclasses.replace(value, **{name: self._copy(getattr(value, name)) for name in names})
        if isinstance(value, tuple):
            return getattr(value, "_make", tuple)(map(self._copy, value))
        return value

    def lifted(self, edited: str, original: str) -> str:
        """Puts back what the blots stand for, in a line that was edited while covered."""
        covered = (
            original[found.start() : found.end()] for found in re.finditer(f"{BLOT}+", self.text(original))
        )
        return re.sub(f"{BLOT}+", lambda found: next(covered, found[0]), edited)


def _pattern(student: Student) -> re.Pattern[str]:
    logins = (alias.partition("@")[0] for alias in student.aliases)
    labels = [folded(each) for each in (student.name, student.id, *logins)]
    words = {word for label in labels for word in re.findall(r"[^\W_]+", label) if len(word) > 1}
    # A long number in a file's name is the student's own.
    words |= {number for file in student.files for number in re.findall(r"\d{5,}", file.path)}
    parts = re.findall(r"[^\W_]+", labels[0])
    whole = [r"[\W_]{0,2}".join(order) for order in (parts, parts[::-1]) if parts[1:]]
    # A name may be stored with its accents apart from its letters.
    sure = ["\0*".join(word) for word in sorted(words, key=len, reverse=True) if len(word) >= _SHORTEST_SURE]
    short = ["\0*".join(word) for word in words if len(word) < _SHORTEST_SURE] or ["(?!)"]
    return re.compile(
        "|".join([_ADDRESS, *whole, *sure, rf"(?<![a-z0-9])(?P<short>{'|'.join(short)})(?![a-z0-9])"])
    )
