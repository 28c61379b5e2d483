"""Reads an exercise's `cases`."""

import posixpath
import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from grader.base import quoted
from grader.base.yaml.nodes import Node
from grader.base.yaml.parsing import MAX_ITEMS
from grader.base.yaml.typed_text import exact_text, is_left_empty, prose
from grader.course.reading.settings import read_arguments
from grader.course.reading.shared_settings import read_limits
from grader.course.storage import Storage, Unreadable
from grader.kinds import KINDS, kind_marked_by, read_script, read_seed
from grader.model import Case, Exercise, Whitespace

_Content = TypeVar("_Content")

MAX_CASES = MAX_ITEMS
MAX_POINTS = 1_000_000
_COMMON_KEYS = (
    *("name", "input", "output", "points", "hidden", "hint", "group", "limits", "args", "files"),
    *("random", "seed"),
    *("input_file", "output_file", "final_newline", "output_files", "exit_status", "ignore_output"),
)
CASE_KEYS = (*_COMMON_KEYS, *dict.fromkeys(key for kind in KINDS for key in kind.keys))
_RIVAL_KEYS = (("input", "input_file", "Keep one."), ("output", "output_file", "Keep one."))
_UNPORTABLE_NAME = r'(?i)[\x00-\x1f\\:*?"<>|]|[. ](/|$)|(^|/)(/|$|(con|prn|aux|nul|com\d|lpt\d)([./]|$))'


def path_within_course(node: Node, folder: str) -> str | None:
    name = node.text().replace("\\", "/")
    path = posixpath.normpath(posixpath.join(folder, name))
    if not name or not name.isprintable():
        node.refuse("a file's name")
    elif path.partition("/")[0] in ("", "..") or ":" in path:
        node.fail(f"{quoted(name)} is outside the course. Name a file relative to {folder}/.")
    else:
        return path
    return None


def is_portable_path(name: str) -> bool:
    """Stays inside its folder, and can be made on every system."""
    return len(name.encode()) <= 200 and not re.search(_UNPORTABLE_NAME, name)


def as_input(text: str, adds_newline: bool = True) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text + "\n" if adds_newline and text and not text.endswith("\n") else text


class CaseReader:
    def __init__(self, exercise: Exercise, storage: Storage) -> None:
        self.exercise = exercise
        self.storage = storage

    def read_all(self, node: Node) -> tuple[Case, ...]:
        items = node.items()
        for item in items:
            if not isinstance(item.value, dict):
                item.fail(
                    "a case must be `key: value` pairs, such as `- input: 5`, with a space after the colon."
                )
        mappings = [item for item in items if isinstance(item.value, dict)]
        return tuple(self._read(item, name) for item, name in zip(mappings, _names(mappings), strict=True))

    def _read(self, item: Node, name: str) -> Case:
        fields = item.fields(CASE_KEYS)
        kind = kind_marked_by(fields)
        for first, second, advice in (*_RIVAL_KEYS, *kind.rival_keys):
            if first in fields and second in fields:
                fields[second].fail(f"a case cannot have both `{first}` and `{second}`. {advice}")
        values: dict[str, Any] = {"limits": self.exercise.limits}
        for key, node in fields.items():
            if key in kind.keys:
                values[key] = kind.keys[key](node)
            elif key not in _COMMON_KEYS:
                needed = next(other.case_type.QUESTION for other in KINDS if key in other.keys)
                node.fail(f"`{key}` needs a `{needed}`. For what a program prints, use `output`.")
            elif key not in ("name", "final_newline"):
                values[key.removesuffix("_file")] = self._value(key, node)
        adds_newline = "final_newline" not in fields or fields["final_newline"].flag()
        values["input"] = as_input(values.get("input", ""), adds_newline)
        if values.get("ignore_output") and (values.get("output") or values.get("prints")):
            fields["ignore_output"].fail("a case cannot both check its output and ignore it. Keep one.")
        return kind.case_type(name, line=item.line, **values)

    def _value(self, key: str, node: Node) -> object:
        match key:
            case "input":
                return _lines(node)
            case "output":
                return self._output(node)
            case "input_file" | "output_file":
                return self._text_file(node)
            case "points":
                return node.number(0, MAX_POINTS)
            case "hidden" | "ignore_output":
                return node.flag()
            case "limits":
                return read_limits(node, self.exercise.limits)
            case "random":
                return read_script(node)
            case "seed":
                return read_seed(node)
            case "args":
                return read_arguments(node)
            case "files":
                return {name: self._input_file(value) for name, value in _named_files(node, True).items()}
            case "output_files":
                return {name: self._output_file(value) for name, value in _named_files(node, False).items()}
            case "exit_status":
                return node.whole_number(0, 255)
        return prose(node)

    def _output(self, node: Node) -> str:
        if is_left_empty(node):
            node.fail(
                '`output` is empty. Write `output: ""` if nothing is printed, '
                "or remove the key to take the reference's answer."
            )
        elif not node.style and self.exercise.compare.whitespace is Whitespace.EXACT:
            node.warn(
                "this `output` has no final line break, which `whitespace: exact` counts. "
                "Write it below `output: |` to have one, or in quotes to confirm that there is none."
            )
        return _lines(node)

    def _input_file(self, node: Node) -> bytes:
        if isinstance(node.value, dict):
            return _from_file(_file_key(node), self.storage.read) or b""
        return exact_text(node).encode()

    def _output_file(self, node: Node) -> str | None:
        if isinstance(node.value, dict):
            return self._text_file(_file_key(node))
        return None if node.is_null and (node.value or is_left_empty(node)) else exact_text(node)

    def _text_file(self, node: Node | None) -> str:
        decoded = _from_file(node, self.storage.read_text)
        if node and decoded and decoded.is_legacy:
            node.warn(f"{quoted(node.text())} is not UTF-8, so it was read as {decoded.encoding}.")
        return decoded.text if decoded else ""


def _from_file(node: Node | None, read: Callable[[str], _Content]) -> _Content | None:
    if node and (path := path_within_course(node, "testcases")):
        try:
            return read(path)
        except Unreadable as error:
            node.fail(f"{quoted(path)} {error}.")
    return None


def _lines(node: Node) -> str:
    text = exact_text(node)
    if node.style in ("", "'") and "\\n" in text:
        node.warn(
            f"`\\n` in {node.label} is a backslash and a letter. It is a line break only in double quotes. "
            "To keep it as it is, write the text below `|`."
        )
    return text


def _names(items: list[Node]) -> list[str]:
    given: dict[str, Node] = {}
    names = []
    for item in items:
        node = item.entries().get("name")
        name = " ".join(prose(node).split()) if node else ""
        if node and name and given.setdefault(name, item) is not item:
            node.fail(f"the case on line {given[name].line} is already named {quoted(name)}.")
        names.append(name)
    for index, name in enumerate(names):
        if not name:
            names[index] = f"case-{index + 1}"
            while names[index] in given:
                names[index] += "b"
    return names


def _named_files(node: Node, lie_beside: bool) -> Mapping[str, Node]:
    """By name. A list of names is short for files that lie beside the YAML, or that the reference writes."""
    if isinstance(node.value, dict):
        files = node.value
    else:
        files = {}
        for item in [node] if node.value and isinstance(node.value, str) else node.items():
            name = posixpath.basename(item.text()) if lie_beside else item.text()
            if name in files:
                item.fail(f"two files are named {quoted(name)}.")
            files[name] = Node(node.source, {"file": item} if lie_beside else "~", item.start)
    for name, value in files.items():
        if not is_portable_path(name):
            value.fail(f"{quoted(name)} cannot name a file in the program's folder on every system.")
        elif any(other.startswith(name + "/") for other in files):
            value.fail(f"{quoted(name)} cannot be both a file and a folder.")
    return files


def _file_key(node: Node) -> Node | None:
    if not node.value:
        node.refuse("text, or `file:` and a path")
    return node.fields(("file",)).get("file")
