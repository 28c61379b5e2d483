"""Columns and paragraphs, measured in terminal cells rather than in characters."""

import unicodedata
from collections.abc import Iterable


def width_of(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_character_width, text))


def _character_width(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def pad(text: str, width: int) -> str:
    return text + " " * (width - width_of(text))


def cut(text: str, width: int) -> str:
    """The longest start of `text` that fits."""
    if text.isascii():
        return text[:width]
    used = 0
    for index, character in enumerate(text):
        used += _character_width(character)
        if used > width:
            return text[:index]
    return text


def flow(words: Iterable[str], width: int, first: str = "", rest: str | None = None) -> list[str]:
    """Fills lines that begin with `first`, then `rest`. Only a word longer than a line is split."""
    rest = " " * width_of(first) if rest is None else rest
    room = max(width - width_of(rest), 8)
    lines, line, gap = [], first, ""
    for word in words:
        if gap and width_of(line) + 1 + width_of(word) > width:
            lines.append(line)
            line, gap = rest, ""
        while width_of(word) > room:
            start = cut(word, room)
            lines.append(line + start)
            line, word = rest, word[len(start) :]
        line += gap + word
        gap = " "
    return [*lines, line.rstrip()]


def wrap(text: str, width: int, first: str = "", rest: str | None = None) -> list[str]:
    """Keeps the text's own line breaks, and the indentation of lines that fit."""
    rest = " " * width_of(first) if rest is None else rest
    lines: list[str] = []
    for paragraph in text.rstrip().split("\n"):
        lines += flow(paragraph.split(" "), width, rest if lines else first, rest)
    return lines
