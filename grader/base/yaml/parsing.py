"""Turns a YAML file into nodes.

The nodes are built here from the parser's events. PyYAML's own composer drops duplicate keys without a
word, puts no bound on aliases, and overflows the C stack on deep nesting.
"""

from typing import Any

import yaml

from grader.base.errors import Problem
from grader.base.text_files import DEFAULT_LEGACY_ENCODING, decode_text
from grader.base.units import MIB
from grader.base.wording import quoted
from grader.base.yaml.nodes import Node, YamlFile
from grader.base.yaml.syntax_errors import report_syntax_error

MAX_YAML_BYTES = 32 * MIB
MAX_DEPTH = 20
MAX_ITEMS = 10_000
VALUES_FOR_EACH_ITEM = 30
MAX_EXPANDED_TEXT = 256 * MIB
QUOTE_IT = "If it is text, put it in quotes."


def parse_yaml(
    name: str,
    data: bytes,
    problems: list[Problem],
    legacy_encoding: str = DEFAULT_LEGACY_ENCODING,
    most_items: int = MAX_ITEMS,
) -> Node | None:
    """The file's top node (blank for an empty file), or `None` once `problems` says why there is none."""
    if len(data) > MAX_YAML_BYTES:
        problems.append(Problem(name, None, f"the file is larger than {MAX_YAML_BYTES // MIB} MiB."))
        return None
    decoded = decode_text(data, legacy_encoding)
    text = decoded.text.replace("\r\n", "\n").replace("\r", "\n")
    source = YamlFile(name, text, problems)
    if decoded.is_legacy:
        source.report(None, f"the file is not UTF-8, so it was read as {decoded.encoding}.", is_warning=True)
    try:
        return _Composer(source, text, most_items).document()
    except _Refusal as refusal:
        source.report(*refusal.args)
    except (yaml.YAMLError, UnicodeError) as error:
        report_syntax_error(source, error)
    return None


def has_alias(text: str) -> bool:
    """Of a text that is known to parse."""
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    return "*" in text and any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(text, loader))


def _position(mark: Any) -> tuple[int, int]:
    return mark.line, mark.column


class _Refusal(Exception):
    """Holds a line and a reason to read no further."""


class _Composer:
    def __init__(self, source: YamlFile, text: str, most_items: int) -> None:
        self.source = source
        self.most_items = most_items
        self.most_values = most_items * VALUES_FOR_EACH_ITEM
        self.next_event: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)(text).get_event
        self.unused_anchors: dict[str, Node] = {}
        self.anchors: dict[str, tuple[Node, int, int]] = {}
        # Both count what an alias stands for each time that it is used.
        self.values = 0
        self.characters = 0

    def document(self) -> Node:
        self.next_event()
        if isinstance(self.next_event(), yaml.StreamEndEvent):
            return Node(self.source, "")
        top = self.node(self.next_event(), None, 0)
        self.next_event()
        while not isinstance(event := self.next_event(), yaml.StreamEndEvent):
            if not isinstance(event, yaml.DocumentStartEvent | yaml.DocumentEndEvent) and (
                getattr(event, "value", None) != ""
            ):
                raise _Refusal(event.start_mark.line + 1, "a second document starts here. Remove the `---`.")
        for anchor, node in self.unused_anchors.items():
            if isinstance(node.value, str):
                node.warn(f"YAML takes {quoted('&' + anchor)} for an anchor, and drops it. {QUOTE_IT}")
        return top

    def node(self, event: Any, key: Node | None, depth: int) -> Node:
        start = _position(event.start_mark)
        line = start[0] + 1
        if depth > MAX_DEPTH:
            raise _Refusal(line, f"values are nested more than {MAX_DEPTH} deep.")
        if isinstance(event, yaml.AliasEvent):
            return self.alias(str(event.anchor), key, line)
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            self.source.report(line, f"YAML takes a value that starts with `!` for a tag. {QUOTE_IT}")
        values, characters = self.values, self.characters
        node = Node(self.source, "", start)
        node.key = key
        if isinstance(event, yaml.ScalarEvent):
            node.value, node.style = event.value, event.style or ""
            node.end = _position(event.end_mark)
            self.count(1, len(event.value), line)
            if node.style == '"':
                # Without libyaml, an escape can make half a character. This refuses it.
                event.value.encode()
        else:
            self.count(1, 0, line)
            node.style = "[" if event.flow_style else ""
            self.fill(node, isinstance(event, yaml.MappingStartEvent), depth + 1)
        if event.anchor:
            self.unused_anchors[event.anchor] = node
            self.anchors[event.anchor] = (node, self.values - values, self.characters - characters)
        return node

    def fill(self, parent: Node, is_mapping: bool, depth: int) -> None:
        items: list[Node] = []
        entries: dict[str, Node] = {}
        while not isinstance(event := self.next_event(), yaml.CollectionEndEvent):
            if is_mapping:
                key = self.node(event, None, depth)
                self.enter(entries, key, self.node(self.next_event(), key, depth))
            elif len(items) < self.most_items:
                items.append(self.node(event, parent.key, depth))
            else:
                raise _Refusal(
                    parent.line, f"{parent.label} has more than {self.most_items} items, which is the limit."
                )
        if merged := entries.pop("<<", None):
            for other in merged.value if isinstance(merged.value, list) else [merged]:
                entries = other.entries() | entries
        parent.value = entries if is_mapping else items
        parent.end = _position(event.end_mark)

    def enter(self, entries: dict[str, Node], key: Node, value: Node) -> None:
        if not isinstance(key.value, str):
            key.fail(f"a key must be a word, but this one is in brackets. {QUOTE_IT}")
        elif first := entries.get(key.value):
            key.fail(
                f"duplicate key {quoted(key.value)}: it is already on line {(first.key or first).line}. "
                "Remove one, or if a new item starts here, put `- ` before it."
            )
        else:
            entries[key.value] = value

    def alias(self, anchor: str, key: Node | None, line: int) -> Node:
        if anchor not in self.anchors:
            raise _Refusal(
                line, f"YAML takes {quoted('*' + anchor)} for an alias, and finds none. {QUOTE_IT}"
            )
        original, values, characters = self.anchors[anchor]
        self.unused_anchors.pop(anchor, None)
        self.count(values, characters, line)
        node = Node(self.source, original.value, original.start, original.end, original.style)
        node.key = key
        return node

    def count(self, values: int, characters: int, line: int) -> None:
        self.values += values
        self.characters += characters
        if self.values > self.most_values or self.characters > MAX_EXPANDED_TEXT:
            raise _Refusal(
                line,
                f"the file is too large: with every alias expanded, it may hold {self.most_values} values "
                f"and {MAX_EXPANDED_TEXT // MIB} MiB of text.",
            )
