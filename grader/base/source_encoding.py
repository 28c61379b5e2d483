"""Turns a source file into UTF-8, and tells whether its language could have read it as it was."""

import codecs
import re
from typing import NamedTuple

from grader.base.text_files import decode_text

# PEP 263: a comment on the first line, or on the second after a blank line or a comment.
CODING_LINE = r"\A((?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*)([-\w.]+)"
ASCII_SAMPLE = "# coding: x\n"


class Converted(NamedTuple):
    data: bytes
    forgiven_encoding: str = ""
    """The encoding that had to be assumed, if the file does not declare it rightly."""


def to_utf8(data: bytes, legacy_encoding: str, is_python: bool) -> Converted:
    decoded = decode_text(data, legacy_encoding)
    text, is_sound = decoded.text, decoded.encoding.startswith("utf-8")
    if is_python and "coding" in text and (line := re.match(CODING_LINE, text, re.ASCII)):
        as_declared = _decode_as_declared(data, line[2], decoded.encoding)
        is_sound = as_declared is not None
        text = re.sub(CODING_LINE, r"\1utf-8", as_declared or text, count=1, flags=re.ASCII)
    return Converted(
        text.encode("utf-8", "replace"), "" if is_sound else decoded.encoding.removesuffix("-sig")
    )


def _decode_as_declared(data: bytes, declared: str, found: str) -> str | None:
    """`None` where Python would refuse the file."""
    if found in ("utf-16", "utf-32"):
        return None
    # Python takes Emacs's `utf-8-unix` and the like for the plain encoding.
    declared = re.sub(r"^(utf-8|latin-1|iso-8859-1)-.*", r"\1", declared.lower().replace("_", "-"))
    try:
        if data.startswith(codecs.BOM_UTF8):
            return data.decode("utf-8-sig") if declared == "utf-8" else None
        return data.decode(declared) if ASCII_SAMPLE.encode().decode(declared) == ASCII_SAMPLE else None
    except (LookupError, ValueError):
        return None
