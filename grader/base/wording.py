"""Small pieces of sentences: a quoted name, a list of names, a guess at what was meant."""

import difflib
from collections.abc import Iterable


def quoted(text: str) -> str:
    """Short, on one line, and with nothing invisible."""
    shown = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text[:80])
    return f"`{shown}{'...' if len(text) > 80 else ''}`"


def closest(word: str, options: Iterable[str]) -> str | None:
    """The option that `word` may be a misspelling of."""
    by_lowercase = {option.lower(): option for option in options}
    close = difflib.get_close_matches(word[:80].lower(), by_lowercase, n=1, cutoff=0.7)
    return by_lowercase[close[0]] if close else None


def suggestion(word: str, options: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing."""
    close = closest(word, options)
    return f" Did you mean {quoted(close)}?" if close else ""


def listed(paths: Iterable[str], most: int = 8) -> str:
    paths = list(paths)
    return ", ".join(paths[:most]) + (f", … (+{len(paths) - most})" if len(paths) > most else "")
