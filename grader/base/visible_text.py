"""Makes a stranger's text safe to show, and its invisible characters visible."""

import unicodedata

ESCAPES = {"\t": "\\t", "\r": "\\r"}
CONTROL_NAMES = {
    "\0": "NULL",
    "\a": "BELL",
    "\b": "BACKSPACE",
    "\t": "TAB",
    "\v": "VERTICAL TAB",
    "\f": "FORM FEED",
    "\r": "CARRIAGE RETURN",
    "\x1b": "ESCAPE",
    "\x7f": "DELETE",
}
# Python calls these printable, but they draw nothing: fillers, the blank Braille cell, variation selectors.
BLANKS = frozenset("\u034f\u115f\u1160\u2800\u3164\uffa0").union(map(chr, range(0xFE00, 0xFE10)))


def printable(text: str) -> str:
    """Writes control and invisible characters as escapes, such as `\\x1b` and `\\u00a0`. Keeps newlines."""
    if text.replace("\n", "").isprintable() and (text.isascii() or BLANKS.isdisjoint(text)):
        return text
    return "".join(_escape(character) if is_invisible(character) else character for character in text)


def is_invisible(character: str) -> bool:
    return character != "\n" and (not character.isprintable() or character in BLANKS)


def is_stray_byte(character: str) -> bool:
    """Whether it stands for a byte that was not UTF-8, as the `surrogateescape` handler leaves them."""
    return "\udc80" <= character <= "\udcff"


def character_name(character: str) -> str:
    """Such as `U+00A0 NO-BREAK SPACE`."""
    return f"U+{ord(character):04X} {CONTROL_NAMES.get(character) or unicodedata.name(character, '')}".strip()


def snippet(text: str, length: int = 60) -> str:
    """A short printable line, to quote within a sentence."""
    return printable(text if len(text) <= length else text[: length - 1] + "…").replace("\n", "\\n")


def error_text(text: str, length: int = 3000) -> str:
    """The start and the end of a traceback or of a compiler's words, printable."""
    if len(text) > length:
        text = f"{text[: length * 2 // 3]}\n…\n{text[-length // 3 :]}"
    return printable(text.replace("\r\n", "\n").replace("\t", "    ").rstrip())


def _escape(character: str) -> str:
    code = ord(character)
    if code < 0x80 or is_stray_byte(character):
        return ESCAPES.get(character) or f"\\x{code & 0xFF:02x}"
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"
