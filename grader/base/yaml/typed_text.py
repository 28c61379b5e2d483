"""Reads text that must arrive exactly as typed, and notices where YAML has dropped or joined part of it."""

from itertools import pairwise

from grader.base.wording import quoted
from grader.base.yaml.nodes import Node

_USE_BLOCK = "write `|` after the colon and indent the text below"
# Programs that write YAML wrap lines past this column, and mean them to be joined again.
_WRAPPING_COLUMN = 80


def exact_text(node: Node) -> str:
    text = node.text()
    if not isinstance(node.value, str):
        return text
    if lost := _lost_beside(node) or _lost_below(node):
        node.fail(
            f"YAML takes {quoted(lost)} for a comment, so {node.label} loses it. Put the text in quotes, "
            f"or {_USE_BLOCK}. If it is a comment, move it above the key."
        )
    elif node.style != "|" and node.end[0] > node.start[0]:
        _check_joined_lines(node)
    elif node.style == "|" and not text and node.end[0] > node.start[0] + 1:
        # YAML trims a block of nothing but empty lines to nothing.
        return "\n"
    return text


def prose(node: Node) -> str:
    """Text for people, whose lines may be joined, but which must not lose its end."""
    if isinstance(node.value, str) and (lost := _lost_beside(node)):
        node.warn(f"YAML takes {quoted(lost)} for a comment. If it is part of {node.label}, use quotes.")
    return "" if node.is_null else node.text()


def is_left_empty(node: Node) -> bool:
    """Nothing follows the key, not even text that YAML took for a comment."""
    return node.is_blank and not _lost_beside(node) and not _lost_below(node)


def _lost_beside(node: Node) -> str:
    if node.style in ("'", '"') or (node.style and node.value):
        return ""
    row, column = (node.start[0], node.start[1] + 1) if node.style else node.end
    rest = node.source.lines[row][column:] if row < len(node.source.lines) else ""
    comment = rest.strip()
    if not comment.startswith("#"):
        return ""
    is_set_apart = bool(node.value) and rest.startswith("  ") and any(map(str.isalpha, comment))
    return "" if is_set_apart or (node.value and _is_remark(comment)) else comment


def _lost_below(node: Node) -> str:
    if node.style in ("'", '"') or node.key is None:
        return ""
    lines = node.source.lines
    row = node.end[0] if node.style else node.end[0] + 1
    comment = lines[row].strip() if row < len(lines) else ""
    if not comment.startswith("#") or _is_remark(comment):
        return ""
    if not node.value:
        return comment
    if node.style:
        # A row of the board that was indented too little.
        return comment if len(comment) == len(lines[row - 1].strip()) > 1 and _is_drawing(comment) else ""
    return comment if lines[row].index("#") > node.key.start[1] and ":" not in comment else ""


def _is_remark(comment: str) -> bool:
    words = comment.lstrip("#")
    return words.startswith(" ") and sum(map(str.isalnum, words)) > 1


def _is_drawing(comment: str) -> bool:
    return not any(map(str.isalnum, comment))


def _check_joined_lines(node: Node) -> None:
    first, last = (node.start[0] + 1, node.end[0] - 1) if node.style == ">" else (node.start[0], node.end[0])
    joined = [
        line
        for line, following in pairwise(node.source.lines[first : last + 1])
        if line.strip() and following.strip() and not (node.style == '"' and line.endswith("\\"))
    ]
    text = f"YAML joins the lines of {node.label} into one. To keep them apart, {_USE_BLOCK}."
    if node.style != ">" and any(len(line) < _WRAPPING_COLUMN for line in joined):
        node.fail(text)
    elif joined:
        node.warn(text)
