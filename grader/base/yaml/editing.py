"""Adds, rewrites or takes out items of a list in a YAML file, and leaves every other byte as it was.

YAML can be laid out in too many ways to edit it blind. So each edit is a few drafts, and only a draft
that reads back as the old file with just that change is offered.
"""

import codecs
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate

from grader.base.errors import Problem
from grader.base.text_files import DEFAULT_LEGACY_ENCODING, decode_text
from grader.base.yaml.dumping import dump_yaml
from grader.base.yaml.nodes import Node
from grader.base.yaml.parsing import MAX_ITEMS, parse_yaml

_LINE = re.compile("[^\r\n\x85\u2028\u2029]*(?:\r\n|[\r\n\x85\u2028\u2029])|.+")

Definition = dict[str, object]
Splice = tuple[int, int, str]
"""Two offsets, and what takes the place of the text between them."""


def lines_of(text: str) -> list[str]:
    """As YAML counts them, each with its ending."""
    # The pattern is many times slower, and only these characters need it.
    return _LINE.findall(text) if any(sign in text for sign in "\v\f\x1c\x1d\x1e") else text.splitlines(True)


class SavedText:
    """A file's text, which can be written back in kind."""

    def __init__(self, data: bytes) -> None:
        self._text, self._encoding, self.is_legacy = decode_text(data, DEFAULT_LEGACY_ENCODING)
        self._mark = b""
        if self.is_legacy:
            # Any encoding of one byte a letter finds the same positions.
            self._text, self._encoding = data.decode("ascii", "surrogateescape"), "ascii"
        elif data.startswith(codecs.BOM_UTF16_BE):
            self._mark, self._encoding = codecs.BOM_UTF16_BE, "utf-16-be"
        self._lines = lines_of(self._text)

    def encoded(self, text: str) -> bytes:
        return self._mark + text.encode(self._encoding, "surrogateescape")


class EditableYaml(SavedText):
    """A file whose top is a mapping, some of whose values are lists."""

    def __init__(self, data: bytes, most_items: int = MAX_ITEMS) -> None:
        super().__init__(data)
        self._most_items = most_items
        self._starts = [0, *accumulate(map(len, self._lines)), len(self._text)]
        self.top = self._parse(data)
        """`None` if the file has mistakes."""

    def with_items(
        self,
        key: str,
        definitions: list[Definition],
        keeps_last_line: bool = False,
        on_one_line: bool = False,
    ) -> Iterator[tuple[bytes, Node]]:
        """Drafts, each with the list of what it adds.

        A block of text at the very end of the file gains a line break, unless `keeps_last_line` is set.
        """
        old = self.top.entries().get(key) if self.top else None
        block = dump_yaml({key: definitions} if old is None else definitions, ascii_only=self.is_legacy)
        if on_one_line:
            rows = (dump_yaml(each, self.is_legacy, on_one_line=True) for each in definitions)
            block = f"{key}:\n" * (old is None) + "".join("  " * (old is None) + f"- {row}" for row in rows)
        additions: Iterable[tuple[int, str]]
        if old is None:
            additions = [(len(self._text), block if self._text[-1:] in "\r\n" else "\n" + block)]
        elif old.style:
            additions = _in_brackets(self._lines, old, definitions, self.is_legacy)
        else:
            additions = _after_dashes(self._lines, old, block)
        count = len(old.items()) if old else 0
        for position, addition in additions:
            draft = self._spliced([(position, position, addition)])
            if (new := self._parse(draft)) and key in new.entries():
                items = new.entries()[key].items()
                if self._is_as_before(new, key, items[:count], keeps_last_line):
                    yield draft, Node(new.source, items[count:])

    def with_replaced(self, key: str, changes: Mapping[int, Definition | None]) -> bytes | None:
        """Rewrites the items at those places, or takes them out. Comments within them stay.

        `None` where the layout defeats us.
        """
        assert self.top
        old = self.top.entries()[key]
        items = old.items()
        splices = self._splices_in_brackets if old.style else self._splices_after_dashes
        draft = self._spliced(splices(items, changes))
        if not (new := self._parse(draft)) or key not in new.entries():
            return None
        left = new.entries()[key].items()
        kept = [place for place in range(len(items)) if changes.get(place, True)]
        now = dict(zip(kept, left, strict=False))
        restored = [item if place in changes else now.get(place, new) for place, item in enumerate(items)]
        return draft if len(left) == len(kept) and self._is_as_before(new, key, restored, False) else None

    def _splices_after_dashes(
        self, items: list[Node], changes: Mapping[int, Definition | None]
    ) -> Iterator[Splice]:
        for place, definition in changes.items():
            first, (row, column) = items[place].start[0], _end_of_text(items[place])
            first -= self._lines[first - 1].strip() == "-"
            # A block of text ends at the start of a line, after any blank ones.
            while not column and not self._lines[row - 1].strip():
                row -= 1
            start, end = self._starts[first], self._starts[row + (column > 0)]
            lines = self._comments(items[place], start, end)
            if definition:
                line = "- " + dump_yaml(definition, self.is_legacy, on_one_line=True).rstrip()
                lines[:1] = ["  ".join([line, *lines[:1]])]
            yield start, end, "".join(f"{_indent(self._lines[first])}{line}\n" for line in lines)

    def _splices_in_brackets(
        self, items: list[Node], changes: Mapping[int, Definition | None]
    ) -> Iterator[Splice]:
        last_kept = max((place for place in range(len(items)) if changes.get(place, True)), default=-1)
        for place, definition in changes.items():
            start, end = self._offset(items[place].start), self._offset(items[place].end)
            if not definition and place < last_kept:
                end = self._offset(items[place + 1].start)
            elif not definition and place:
                start = self._offset(items[place - 1].end)
            comments = "".join(f" {comment}\n  " for comment in self._comments(items[place], start, end))
            yield start, end, (_as_json(definition, self.is_legacy) if definition else "") + comments

    def _comments(self, item: Node, start: int, end: int) -> list[str]:
        """Between the offsets, which hold no other item."""
        letters = list(self._text[start:end])
        for value in item.entries().values():
            # The first line of a block holds no text, but may hold a comment.
            first = (value.start[0] + 1, 0) if value.style in ("|", ">") else value.start
            left, right = (max(self._offset(place) - start, 0) for place in (first, value.end))
            letters[left:right] = "\n" * len(letters[left:right])
        return re.findall("#[^\r\n]*", "".join(letters))

    def _offset(self, place: tuple[int, int]) -> int:
        return self._starts[place[0]] + place[1]

    def _spliced(self, splices: Iterable[Splice]) -> bytes:
        line_end = "\r\n" if "\r\n" in self._text else "\n"
        parts, position = [], 0
        for start, end, addition in sorted(splices):
            parts += [self._text[position:start], addition.replace("\n", line_end)]
            position = end
        return self.encoded("".join(parts) + self._text[position:])

    def _parse(self, data: bytes) -> Node | None:
        problems: list[Problem] = []
        top = parse_yaml("", data, problems, most_items=self._most_items)
        return top if all(problem.is_warning for problem in problems) else None

    def _is_as_before(self, new: Node, key: str, items: list[Node], keeps_last_line: bool) -> bool:
        """Whether `new`, with these items under `key`, says what the file said."""
        assert self.top
        old = Node(new.source, {**self.top.entries()})
        old.entries().setdefault(key, Node(new.source, []))
        restored = Node(new.source, new.entries() | {key: Node(new.source, items)})
        return _is_same(old, restored, -1 if keeps_last_line else len(self.top.source.lines) - 1)


def _indent(line: str) -> str:
    return " " * (len(line) - len(line.lstrip(" ")))


def _end_of_text(node: Node) -> tuple[int, int]:
    """An indented mapping ends only where the next thing starts, after any comments about that."""
    is_indented = isinstance(node.value, dict) and not node.style
    return _end_of_text([*node.entries().values()][-1]) if is_indented else node.end


def _after_dashes(lines: list[str], old: Node, block: str) -> Iterator[tuple[int, str]]:
    """Positions and what to insert there: before the comments that follow the list, or else after them."""
    indent = "  " if old.is_blank else _indent(lines[old.start[0]])
    addition = "".join(indent + line if line != "\n" else line for line in _LINE.findall(block))
    last = row = old.end[0] + (old.is_blank or old.end[1] > 0)
    while re.fullmatch(rf"\s*| {{0,{len(indent)}}}#.*\s*", lines[row - 1] if row <= len(lines) else ""):
        row -= 1
    for before in ("".join(lines[:row]), "".join(lines[:last])):
        yield len(before), addition if before.endswith(("\n", "\r")) else "\n" + addition


def _in_brackets(
    lines: list[str], old: Node, definitions: list[Definition], ascii_only: bool
) -> Iterator[tuple[int, str]]:
    """As JSON, which is YAML too, so that a file that was JSON stays JSON."""
    items = old.items()
    indent = " " * (min(items[-1].start[1], 8) if items else 2)
    addition = ",".join(f"\n{indent}{_as_json(keys, ascii_only)}" for keys in definitions)
    bracket = sum(map(len, lines[: old.end[0]])) + old.end[1] - 1
    end_of_last = len("".join(lines)[:bracket].rstrip())
    for position in (end_of_last, bracket):
        yield position, "," + addition
        yield position, addition


def _as_json(definition: Definition, ascii_only: bool) -> str:
    return json.dumps(definition, ensure_ascii=ascii_only, default=_json_number)


def _json_number(number: object) -> object:
    return int(text) if (text := str(number)).isdigit() else text


def _is_same(old: Node, new: Node, last_row: int) -> bool:
    was, now = old.value, new.value
    if isinstance(was, dict) and isinstance(now, dict):
        return list(was) == list(now) and all(_is_same(was[key], now[key], last_row) for key in was)
    if isinstance(was, list) and isinstance(now, list):
        return len(was) == len(now) and all(_is_same(a, b, last_row) for a, b in zip(was, now, strict=True))
    return was == now or (old.is_blank and now == []) or (old.end[0] >= last_row >= 0 and now == f"{was}\n")
