"""The one reader of text files as people save them. Fixed rules: detectors misread short texts."""

import codecs
from typing import NamedTuple

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
WIDE_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Windows writes the names in a zip in its console's code page, not in that of its text files.
_CONSOLE_ENCODINGS = {"cp1250": "cp852", "iso8859-2": "cp852", "cp1251": "cp866", "cp1252": "cp850"}
DEFAULT_LEGACY_ENCODING = "cp1250"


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


def decode_name(raw: bytes, legacy_encoding: str) -> str:
    """Of a file, on a disk or in an archive."""
    try:
        return raw.decode("utf-8")
    except UnicodeDecodeError:
        console = _CONSOLE_ENCODINGS.get(codecs.lookup(legacy_encoding).name, "cp437")
        readings = (raw.decode(encoding, "replace") for encoding in (console, legacy_encoding))
        return max(readings, key=lambda text: sum(letter.islower() + letter.isalpha() for letter in text))
