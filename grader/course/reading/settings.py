"""Reads `grader.yaml`."""

import os
import re
import shlex
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from grader.base import quoted, suggestion
from grader.base.yaml.nodes import Node
from grader.base.yaml.typed_text import exact_text, prose
from grader.course.reading.shared_settings import SHARED_KEYS, TIME_FACTOR_RANGE, with_shared_settings
from grader.model import BUILT_IN_LANGUAGES, RUNNERS, Course, Exercise, Language

COURSE_KEYS = (
    "format",
    "title",
    "locale",
    "legacy_encoding",
    "python",
    "runner",
    "readable",
    "grade_bands",
    *SHARED_KEYS,
)
LANGUAGE_KEYS = ("name", "extensions", "compile", "run", "install", "time_factor", "runtime_memory")
LOCALES = ("en", "pl")
_PLACEHOLDERS = ("sources", "entry", "main_class", "binary", "memory")


def read_course_settings(top: Node, root: Path) -> tuple[Course, Exercise]:
    """The course without its exercises, and the exercise that each of them starts from."""
    fields = top.fields(COURSE_KEYS)
    changes: dict[str, Any] = {}
    if node := fields.get("title"):
        changes["title"] = prose(node)
    if node := fields.get("locale"):
        changes["locale"] = node.choice(LOCALES)
    if (node := fields.get("legacy_encoding")) and (encoding := _read_encoding(node)):
        changes["legacy_encoding"] = encoding
    if node := fields.get("python"):
        name = _read_path(node)
        changes["python"] = str(_beside(root, name)) if "/" in name or "\\" in name else name
    if node := fields.get("runner"):
        changes["runner"] = node.choice(RUNNERS)
    if node := fields.get("readable"):
        folders = [node] if isinstance(node.value, str) else node.items()
        changes["readable"] = tuple(_beside(root, _read_path(folder)) for folder in folders)
    if node := fields.get("grade_bands"):
        changes["grade_bands"] = _read_grade_bands(node)
    # A mapping defines languages; a list, as in an exercise, says which are allowed.
    if "languages" in fields and isinstance(fields["languages"].value, dict):
        changes["languages"] = _read_languages(fields.pop("languages"))
    course = Course(root, (), **changes)
    return course, with_shared_settings(Exercise("", ()), fields, course.languages)


def read_arguments(node: Node) -> tuple[str, ...]:
    """A list, or one line that is split at spaces outside quotes."""
    if isinstance(node.value, str):
        lexer = shlex.shlex(exact_text(node), posix=True)
        # A backslash belongs to a Windows path.
        lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
        try:
            arguments = tuple(lexer)
        except ValueError:
            node.fail(f"{node.label} has a quote that is never closed. Close it, or write a list.")
            return ()
    else:
        arguments = tuple(exact_text(item) for item in node.items())
    if any("\0" in argument for argument in arguments):
        node.fail(f"{node.label} cannot hold a NUL character.")
    return arguments


def _read_path(node: Node) -> str:
    if not isinstance(node.value, str) or not node.value or not node.value.isprintable():
        node.refuse("a path (with backslashes, in single quotes)")
        return ""
    return node.value


def _beside(root: Path, name: str) -> Path:
    # Links stay unresolved: a virtual environment's Python is one.
    return Path(os.path.abspath(root / os.path.expanduser(name)))


def _read_encoding(node: Node) -> str | None:
    try:
        if b"a\n".decode(name := node.text()) == "a\n":
            return name
    except (LookupError, ValueError):
        pass
    node.refuse("an encoding that extends ASCII, such as cp1250, cp1252 or iso-8859-2")
    return None


def _read_grade_bands(node: Node) -> tuple[tuple[str, Fraction], ...]:
    grades: dict[Fraction, str] = {}
    before = len(node.source.problems)
    for grade, least in node.entries().items():
        if isinstance(least.value, str):
            least.value = least.value.removesuffix("%")
        percentage = least.number(0, 100, "percent")
        if percentage in grades and len(node.source.problems) == before:
            least.fail(f"{quoted(grade)} and {quoted(grades[percentage])} start at the same percentage.")
        grades[percentage] = grade
    if grades and 0 not in grades and len(node.source.problems) == before:
        node.warn("no grade starts at 0, so the lowest scores earn none.")
    return tuple((grades[percentage], percentage) for percentage in sorted(grades, reverse=True))


def _read_languages(node: Node) -> tuple[Language, ...]:
    languages = {language.id: language for language in BUILT_IN_LANGUAGES}
    for name, definition in node.entries().items():
        fields = definition.fields(LANGUAGE_KEYS)
        key = name.lower()
        if key not in languages and not {"extensions", "run"} <= fields.keys():
            (definition.key or definition).fail(
                f"a new language needs `extensions` and `run`.{suggestion(name, languages)}"
            )
            continue
        languages[key] = _changed_language(languages.get(key, Language(key, name, (), ())), fields)
    owners: dict[str, str] = {}
    for language in languages.values():
        for extension in language.extensions:
            if owners.setdefault(extension, language.id) != language.id:
                node.fail(
                    f"{owners[extension]} and {language.id} both claim the extension {quoted(extension)}."
                )
    return tuple(languages.values())


def _changed_language(base: Language, fields: Mapping[str, Node]) -> Language:
    changes: dict[str, Any] = {key: prose(fields[key]) for key in ("name", "install") if key in fields}
    changes |= {key: _read_command(fields[key]) for key in ("compile", "run") if key in fields}
    if changes.get("run") == ():
        fields["run"].refuse("a command")
    if node := fields.get("extensions"):
        changes["extensions"] = tuple("." + word.lower().lstrip("*.") for word in node.words())
    if node := fields.get("time_factor"):
        changes["time_factor"] = float(node.number(*TIME_FACTOR_RANGE))
    if node := fields.get("runtime_memory"):
        changes["runtime_memory"] = node.whole_number(0, 65536, "MiB")
    return replace(base, **changes)


def _read_command(node: Node) -> tuple[str, ...]:
    command = read_arguments(node)
    for name in re.findall(r"\{(\w*)\}", " ".join(command)):
        if name not in _PLACEHOLDERS:
            node.fail(f"unknown placeholder {{{name}}}. These exist: {', '.join(_PLACEHOLDERS)}.")
    return command
