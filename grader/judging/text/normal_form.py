"""Removes from a text what a comparison ignores, in linear time and a few copies' worth of memory."""

import re
import unicodedata
from collections.abc import Iterator

from grader.model import Comparison, Whitespace

# Only ASCII: a no-break space is a difference, and is named as one.
SPACES = " \t\f\v"
# Splitting a whole output at once would cost some fifty bytes for each of its words.
BLOCK = 1 << 16
COMPOSING_BLOCK = 96
LONGEST_CLUSTER = 32


def output_text(data: bytes) -> str:
    """Bytes that are not UTF-8 become lone surrogates, which no answer holds."""
    return data.decode("utf-8", "surrogateescape")


def as_shown(text: str, comparison: Comparison) -> str:
    """The text with LF line ends and composed letters. Lines and columns are counted in this."""
    if "\r" in text:
        if comparison.whitespace is Whitespace.EXACT:
            text = text.replace("\r\n", "\n")
        else:
            # Printing "\r\n" on Windows doubles the CR.
            text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return _composed(text)


def normal_form(text: str, comparison: Comparison) -> str:
    """Equal for two texts exactly when they match, tolerances aside."""
    text = as_shown(text, comparison)
    if comparison.ignore_case:
        text = _composed(text.casefold())
    if comparison.whitespace is Whitespace.EXACT:
        return text
    if comparison.whitespace is Whitespace.ANY:
        text = _squeezed(text.replace("\n", " ")).strip(" ")
        return text and text + " "
    if comparison.whitespace is Whitespace.TRAILING:
        text = "".join(_without_trailing_spaces(text)).rstrip("\n")
    else:
        text = _squeezed(text).replace(" \n", "\n").replace("\n ", "\n").strip(" \n")
    return text and text + "\n"


def _squeezed(text: str) -> str:
    for space in SPACES[1:]:
        text = text.replace(space, " ")
    if "  " not in text:
        return text
    blocks = (re.sub("  +", " ", text[start : start + BLOCK]) for start in range(0, len(text), BLOCK))
    return re.sub("  +", " ", "".join(blocks))


def _without_trailing_spaces(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = text.find("\n", start + BLOCK) + 1 or len(text)
        yield "\n".join([line.rstrip(SPACES) for line in text[start:end].split("\n")])
        start = end


def _composed(text: str) -> str:
    return text if unicodedata.is_normalized("NFC", text) else "".join(_composed_blocks(text))


def _composed_blocks(text: str) -> Iterator[str]:
    """Python takes quadratic time over a long run of combining marks, so it never gets one.

    No script puts `LONGEST_CLUSTER` marks on one letter; such a block is compared as it stands.
    """
    start = 0
    while start < len(text):
        end = start + COMPOSING_BLOCK
        for character in text[end : end + LONGEST_CLUSTER]:
            is_hangul_part = "\u1160" <= character <= "\u11ff"
            if not is_hangul_part and unicodedata.category(character)[0] != "M":
                break
            end += 1
        is_writing = end - start < COMPOSING_BLOCK + LONGEST_CLUSTER
        yield unicodedata.normalize("NFC", text[start:end]) if is_writing else text[start:end]
        start = end
