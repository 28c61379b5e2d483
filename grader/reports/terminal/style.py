"""What a terminal can show, and text made fit for it."""

from typing import TYPE_CHECKING, NamedTuple

from grader.base import printable

# Every command starts with this module, and `--help` needs nothing of grading.
if TYPE_CHECKING:
    from grader.reports.common.verdict_marks import Mark

_CODES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "marked": "1;7;31"}


class Style(NamedTuple):
    colour: bool = False
    symbols: bool = True
    """Ticks, crosses and rules; without it, ASCII."""
    width: int = 80
    encoding: str = "utf-8"

    def paint(self, text: str, look: str) -> str:
        return f"\x1b[{_CODES[look]}m{text}\x1b[0m" if self.colour and text and look else text

    def symbol(self, fancy: str, plain: str) -> str:
        return fancy if self.symbols else plain

    def sign(self, mark: "Mark") -> str:
        return self.paint(self.symbol(mark.symbol, mark.letter), mark.look)

    def safe(self, text: str) -> str:
        """No control codes. Letters that the console lacks are spelt out here, so that widths stay true."""
        if text.isascii() and text.isprintable():
            return text
        if not self.symbols:
            text = text.replace("…", "...")
        return printable(text).encode(self.encoding, "backslashreplace").decode(self.encoding)

    def safe_line(self, text: str) -> str:
        return self.safe(text).replace("\n", "\\n")


PLAIN = Style()
