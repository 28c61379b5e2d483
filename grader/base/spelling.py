"""Compares and orders the names of people and files, however they are spelled."""

import re
import unicodedata

_LETTERS_WITHOUT_MARKS = str.maketrans("łøđı", "lodi")


def folded(name: str) -> str:
    """In small letters without their marks."""
    if name.isascii():
        return name.lower()
    letters = unicodedata.normalize("NFKD", name.casefold()).translate(_LETTERS_WITHOUT_MARKS)
    return "".join(c for c in letters if not unicodedata.combining(c))


def words(name: str) -> tuple[str, ...]:
    """`Żółć_myTask01` gives `zolc`, `my`, `task` and `1`."""
    name = folded(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
    return tuple(word.lstrip("0") or "0" for word in re.findall(r"\d+|[^\W\d_]+", name))


def squeezed(name: str) -> str:
    """Equal for `life-density` and `LifeDensity`, but not for `1-12` and `11-2`."""
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(words(name)))


def counting_order(name: str) -> str:
    """A key that puts s2 before s10, and Łucja among the Ls."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), folded(name))
