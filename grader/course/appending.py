"""Adds cases to an exercise's file, and leaves every other byte of it as it was."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from grader.course.atomic_files import write_atomically
from grader.course.case_reading import MAX_CASES, CaseReader, as_input
from grader.course.storage import FolderStorage, Unreadable
from grader.course.writing import case_definition
from grader.course.yaml_dumping import dump_yaml
from grader.course.yaml_nodes import Node
from grader.course.yaml_parsing import parse_yaml
from grader.judging.text_files import decode_text
from grader.model.errors import Problem, UsageError
from grader.model.exercise import Case, Exercise, Whitespace

# Any encoding of one byte a letter finds the same positions.
_LEGACY = "cp1250"
_LINE = re.compile("[^\r\n\x85\u2028\u2029]*(?:\r\n|[\r\n\x85\u2028\u2029])|.+")


def append_cases(course_root: Path, exercise: Exercise, cases: Sequence[Case]) -> None:
    """Writes nothing unless the new text reads back as the old cases followed by the new."""
    if not cases:
        return
    storage = FolderStorage(course_root)
    refusal = f"Cannot add cases to {exercise.file}, so it is unchanged"
    try:
        data = storage.read(exercise.file)
    except Unreadable as error:
        raise UsageError(f"{refusal}: it {error}.") from error
    top = _parse(data)
    if top is None or "cases" not in top.entries():
        raise UsageError(f"{refusal}: it has no readable `cases:`.")
    old = top.entries()["cases"]
    if len(old.items()) + len(cases) > MAX_CASES:
        raise UsageError(f"{refusal}: an exercise may have {MAX_CASES} cases.")
    cases = _fitting(cases, old)
    reader = CaseReader(exercise, storage, _LEGACY)
    for draft in _drafts(data, old, [case_definition(case, exercise.limits) for case in cases]):
        if (new := _parse(draft)) and _adds_only(top, new, cases, reader):
            write_atomically(course_root / exercise.file, draft)
            return
    raise UsageError(f"{refusal}. Write its `cases:` as a plain list, and end the file with a line break.")


def _parse(data: bytes) -> Node | None:
    problems: list[Problem] = []
    top = parse_yaml("", data, problems, _LEGACY)
    return top if all(problem.is_warning for problem in problems) else None


def _fitting(cases: Sequence[Case], old: Node) -> list[Case]:
    """With names that no other case has, written or implied."""
    items = old.items()
    taken = {item.entries()["name"].text() for item in items if "name" in item.entries()}
    taken |= {f"case-{number}" for number in range(1, len(items) + 1)}
    fitting = []
    for case in cases:
        name = wanted = " ".join(case.name.split()) or "added"
        copy = 1
        while name in taken:
            copy += 1
            name = f"{wanted}-{copy}"
        taken.add(name)
        fitting.append(replace(case, name=name, input=as_input(case.input, adds_newline=False)))
    return fitting


def _drafts(data: bytes, old: Node, definitions: list[dict[str, object]]) -> Iterator[bytes]:
    text, encoding, is_legacy = decode_text(data, _LEGACY)
    mark = b""
    if is_legacy:
        text, encoding = data.decode("ascii", "surrogateescape"), "ascii"
    elif data.startswith(codecs.BOM_UTF16_BE):
        mark, encoding = codecs.BOM_UTF16_BE, "utf-16-be"
    lines = _LINE.findall(text)
    line_end = "\r\n" if "\r\n" in text else "\n"
    if old.style:
        additions = _in_brackets(lines, old, definitions, is_legacy)
    else:
        additions = _after_dashes(lines, old, dump_yaml(definitions, ascii_only=is_legacy))
    for position, addition in additions:
        draft = text[:position] + addition.replace("\n", line_end) + text[position:]
        yield mark + draft.encode(encoding, "surrogateescape")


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
    import json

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


def _adds_only(old: Node, new: Node, cases: Sequence[Case], reader: CaseReader) -> bool:
    count = len(old.entries()["cases"].items())
    items = new.entries()["cases"].items() if "cases" in new.entries() else []
    added = reader.read_all(Node(new.source, items[count:]))
    if added != tuple(cases):
        return False
    kept = Node(new.source, new.entries() | {"cases": Node(new.source, items[:count])})
    # A block at the very end of a file gains a line break, which only `exact` can tell.
    is_exact = reader.exercise.compare.whitespace is Whitespace.EXACT
    last_row = -1 if is_exact else len(old.source.lines) - 1
    return _is_same(old, kept, last_row)


def _is_same(old: Node, new: Node, last_row: int) -> bool:
    was, now = old.value, new.value
    if isinstance(was, dict) and isinstance(now, dict):
        return list(was) == list(now) and all(_is_same(was[key], now[key], last_row) for key in was)
    if isinstance(was, list) and isinstance(now, list):
        return len(was) == len(now) and all(_is_same(a, b, last_row) for a, b in zip(was, now, strict=True))
    return was == now or (old.is_blank and now == []) or (old.end[0] >= last_row >= 0 and now == f"{was}\n")
