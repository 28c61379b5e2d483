"""Cuts from a text of any size the few lines that a reader needs, and marks the first difference."""

from grader.judging.text.normal_form import SPACES
from grader.model import Comparison, Excerpt, Whitespace

# A text within these bounds is kept whole, so that a board can be drawn from it.
WHOLE_LENGTH = 4000
WHOLE_LINES = 200
LINES_BEFORE = 4
LINES_AFTER = 7
LINE_WIDTH = 200
WHITESPACE = SPACES + "\n"


def excerpt_of(text: str, position: int | None = None) -> Excerpt:
    """The lines around `position`, which is marked; the first lines if there is none."""
    total = text.count("\n") + (not text.endswith("\n") and bool(text))
    line, column = place_of(text, position or 0)
    is_small = len(text) <= WHOLE_LENGTH and total <= WHOLE_LINES
    first = 0 if is_small else max(line - LINES_BEFORE, 0)
    count = min(total - first, total if is_small else LINES_BEFORE + 1 + LINES_AFTER)
    start = (position or 0) - column
    for _ in range(line - first):
        start = text.rfind("\n", 0, start - 1) + 1
    lines = text[start:].split("\n", count)[:count]
    marked = lines[line - first] if line - first < len(lines) else ""
    skipped = max(column - LINE_WIDTH // 2, 0) if len(marked) > LINE_WIDTH else 0
    mark = (line - first, len(_clipped(marked[:column], skipped)))
    shown = tuple(_clipped(text, skipped if text is marked else 0) for text in lines)
    return Excerpt(shown, first + 1, total, None if position is None else mark)


def place_of(text: str, position: int) -> tuple[int, int]:
    """The line and the column, both from 0."""
    return text.count("\n", 0, position), position - text.rfind("\n", 0, position) - 1


def position_in(shown: str, normal: str, offset: int, comparison: Comparison) -> int:
    """Where an offset into a text's normal form lies in the text as shown."""
    before = normal[:offset]
    gap = before[len(before.rstrip(WHITESPACE)) :]
    position = _after_visible(shown, _count_visible(before), comparison.ignore_case)
    keeps_spaces = comparison.whitespace in (Whitespace.EXACT, Whitespace.TRAILING)
    if not keeps_spaces and normal[offset : offset + 1].strip(WHITESPACE):
        return len(shown) - len(shown[position:].lstrip(WHITESPACE))
    for _ in range(gap.count("\n")):
        position = shown.find("\n", position) + 1 or len(shown)
    return min(position + len(gap.rpartition("\n")[2]) * keeps_spaces, len(shown))


def _after_visible(text: str, count: int, folds_case: bool) -> int:
    """The position just after the first `count` characters that are not whitespace."""
    position, step = 0, 1 << 16
    while count > 0 and position < len(text):
        block = text[position : position + step]
        visible = _count_visible(block.casefold() if folds_case else block)
        if visible < count or step == 1:
            position, count = position + len(block), count - visible
        else:
            step = max(len(block) // 2, 1)
    return position


def _count_visible(text: str) -> int:
    return len(text) - sum(map(text.count, WHITESPACE))


def _clipped(line: str, skipped: int) -> str:
    piece = ("…" if skipped else "") + line[skipped : skipped + LINE_WIDTH]
    piece += "…" if len(line) > skipped + LINE_WIDTH else ""
    try:
        return piece.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
    except UnicodeEncodeError:
        return piece.encode("utf-8", "backslashreplace").decode()
