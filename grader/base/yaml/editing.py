"""Adds an item to a list in a YAML file, or takes one out, and leaves every other byte as it was.

YAML can be laid out in too many ways to edit it blind. So each edit is a few drafts, and only a draft
that reads back as the old file with just that change is offered.
"""

import codecs
import json
import re
from collections.abc import Iterable, Iterator

from grader.base.errors import Problem
from grader.base.text_files import DEFAULT_LEGACY_ENCODING, decode_text
from grader.base.yaml.dumping import dump_yaml
from grader.base.yaml.nodes import Node
from grader.base.yaml.parsing import parse_yaml

_LINE = re.compile("[^\r\n\x85\u2028\u2029]*(?:\r\n|[\r\n\x85\u2028\u2029])|.+")


class EditableYaml:
    """A file whose top is a mapping, some of whose values are lists."""

    def __init__(self, data: bytes) -> None:
        self.top = _parse(data)
        """`None` if the file has mistakes."""
        self._text, self._encoding, self._is_legacy = decode_text(data, DEFAULT_LEGACY_ENCODING)
        self._mark = b""
        if self._is_legacy:
            # Any encoding of one byte a letter finds the same positions.
            self._text, self._encoding = data.decode("ascii", "surrogateescape"), "ascii"
        elif data.startswith(codecs.BOM_UTF16_BE):
            self._mark, self._encoding = codecs.BOM_UTF16_BE, "utf-16-be"
        self._lines = _LINE.findall(self._text)

    def with_items(
        self, key: str, definitions: list[dict[str, object]], keeps_last_line: bool = False
    ) -> Iterator[tuple[bytes, Node]]:
        """Drafts, each with the list of what it adds.

        A block of text at the very end of the file gains a line break, unless `keeps_last_line` is set.
        """
        old = self.top.entries().get(key) if self.top else None
        block = dump_yaml({key: definitions} if old is None else definitions, ascii_only=self._is_legacy)
        additions: Iterable[tuple[int, str]]
        if old is None:
            additions = [(len(self._text), block if self._text[-1:] in "\r\n" else "\n" + block)]
        elif old.style:
            additions = _in_brackets(self._lines, old, definitions, self._is_legacy)
        else:
            additions = _after_dashes(self._lines, old, block)
        count = len(old.items()) if old else 0
        for position, addition in additions:
            draft = self._spliced(position, position, addition)
            if (new := _parse(draft)) and key in new.entries():
                items = new.entries()[key].items()
                if self._is_as_before(new, key, items[:count], keeps_last_line):
                    yield draft, Node(new.source, items[count:])

    def without_item(self, key: str, index: int) -> bytes | None:
        """`None` where the layout defeats us."""
        assert self.top
        old = self.top.entries()[key]
        items = old.items()
        row, column = _end_of_text(items[index])
        start, end = self._offset(items[index].start), self._offset((row, column))
        if not old.style:
            # A block of text ends at the start of a line, after any blank ones.
            while not column and not self._lines[row - 1].strip():
                row -= 1
            start, end = self._offset((items[index].start[0], 0)), self._offset((row + (column > 0), 0))
        elif items[index + 1 :]:
            end = self._offset(items[index + 1].start)
        elif index:
            start = self._offset(items[index - 1].end)
        draft = self._spliced(start, end, "")
        if (new := _parse(draft)) and key in new.entries():
            left = new.entries()[key].items()
            if self._is_as_before(new, key, [*left[:index], items[index], *left[index:]], False):
                return draft
        return None

    def _offset(self, place: tuple[int, int]) -> int:
        return sum(map(len, self._lines[: place[0]])) + place[1]

    def _spliced(self, start: int, end: int, addition: str) -> bytes:
        addition = addition.replace("\n", "\r\n" if "\r\n" in self._text else "\n")
        text = self._text[:start] + addition + self._text[end:]
        return self._mark + text.encode(self._encoding, "surrogateescape")

    def _is_as_before(self, new: Node, key: str, items: list[Node], keeps_last_line: bool) -> bool:
        """Whether `new`, with these items under `key`, says what the file said."""
        assert self.top
        old = Node(new.source, {**self.top.entries()})
        old.entries().setdefault(key, Node(new.source, []))
        restored = Node(new.source, new.entries() | {key: Node(new.source, items)})
        return _is_same(old, restored, -1 if keeps_last_line else len(self.top.source.lines) - 1)


def _parse(data: bytes) -> Node | None:
    problems: list[Problem] = []
    top = parse_yaml("", data, problems)
    return top if all(problem.is_warning for problem in problems) else None


def _end_of_text(node: Node) -> tuple[int, int]:
    """An indented mapping ends only where the next thing starts, after any comments about that."""
    is_indented = isinstance(node.value, dict) and not node.style
    return _end_of_text([*node.entries().values()][-1]) if is_indented else node.end


def _after_dashes(lines: list[str], old: Node, block: str) -> Iterator[tuple[int, str]]:
    """Positions and what to insert there: before the comments that follow the list, or else after them."""
    first_line = lines[old.start[0]] if not old.is_blank else "  "
    indent = " " * (len(first_line) - len(first_line.lstrip(" ")))
    addition = "".join(indent + line if line != "\n" else line for line in _LINE.findall(block))
    last = row = old.end[0] + (old.is_blank or old.end[1] > 0)
    while re.fullmatch(rf"\s*| {{0,{len(indent)}}}#.*\s*", lines[row - 1] if row <= len(lines) else ""):
        row -= 1
    for before in ("".join(lines[:row]), "".join(lines[:last])):
        yield len(before), addition if before.endswith(("\n", "\r")) else "\n" + addition


def _in_brackets(
    lines: list[str], old: Node, definitions: list[dict[str, object]], ascii_only: bool
) -> Iterator[tuple[int, str]]:
    """As JSON, which is YAML too, so that a file that was JSON stays JSON."""
    items = old.items()
    indent = " " * (min(items[-1].start[1], 8) if items else 2)
    rows = [json.dumps(keys, ensure_ascii=ascii_only, default=_json_number) for keys in definitions]
    addition = ",".join(f"\n{indent}{row}" for row in rows)
    bracket = sum(map(len, lines[: old.end[0]])) + old.end[1] - 1
    end_of_last = len("".join(lines)[:bracket].rstrip())
    for position in (end_of_last, bracket):
        yield position, "," + addition
        yield position, addition


def _json_number(number: object) -> object:
    return int(text) if (text := str(number)).isdigit() else text


def _is_same(old: Node, new: Node, last_row: int) -> bool:
    was, now = old.value, new.value
    if isinstance(was, dict) and isinstance(now, dict):
        return list(was) == list(now) and all(_is_same(was[key], now[key], last_row) for key in was)
    if isinstance(was, list) and isinstance(now, list):
        return len(was) == len(now) and all(_is_same(a, b, last_row) for a, b in zip(was, now, strict=True))
    return was == now or (old.is_blank and now == []) or (old.end[0] >= last_row >= 0 and now == f"{was}\n")
