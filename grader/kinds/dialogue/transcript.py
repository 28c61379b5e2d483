"""A conversation as a terminal would show it, with the typing between « and »."""

from collections.abc import Sequence

from grader.judging import excerpt_of, output_text
from grader.model import Excerpt


def typed_line(line: str) -> str:
    return f"«{line}»\n"


def transcript(turns: Sequence[bytes], typed: bytes, most_lines: int = 20) -> Excerpt:
    """Of a long one, the end, which is where it went wrong."""
    lines = output_text(typed).removesuffix("\n").split("\n") if typed else []
    typing = ["", *map(typed_line, lines), *[""] * len(turns)]
    text = "".join(line + output_text(turn) for line, turn in zip(typing, turns, strict=False))
    shown = excerpt_of(text, len(text.rstrip("\n")))
    kept = shown.lines[-most_lines:]
    return Excerpt(kept, shown.first_line + len(shown.lines) - len(kept), shown.total_lines)
