"""The one reader of text files as people save them. Fixed rules: detectors misread short texts."""

from __future__ import annotations

import codecs
from typing import NamedTuple

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
WIDE_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


class DecodedText(NamedTuple):
    text: str
    """Without the byte order mark; line ends are untouched."""
    encoding: str
    """A codec that writes the text back in kind: `utf-8-sig` and `utf-16` restore the mark."""
    is_legacy: bool


def decode_text(data: bytes, legacy_encoding: str) -> DecodedText:
    """Never fails: a byte that means nothing in the chosen encoding becomes U+FFFD."""
    for mark, encoding in WIDE_MARKS:
        if data.startswith(mark):
            return DecodedText(data.decode(encoding, "replace"), encoding, False)
    body = data.removeprefix(codecs.BOM_UTF8)
    try:
        return DecodedText(body.decode(), "utf-8" if len(body) == len(data) else "utf-8-sig", False)
    except UnicodeDecodeError:
        return DecodedText(body.decode(legacy_encoding, "replace"), legacy_encoding, True)
