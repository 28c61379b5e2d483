"""YAML values that know where they stand, and the reading of each as text, a number or a list.

Nothing here raises. A mistake joins the file's problems and a stand-in is returned, so that one pass
finds every mistake.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from decimal import Decimal
from fractions import Fraction

from grader.base.errors import Problem
from grader.base.wording import quoted, suggestion

_YES = ("true", "yes", "on")
_NO = ("false", "no", "off")
_NUMBER = r"[-+]?([0-9]{1,30}(\.[0-9]{0,60})?|\.[0-9]{1,60})([eE][-+]?[0-9]{1,3})?"
# What other tools, and Polish teachers, call our keys.
_OTHER_NAMES = {
    **dict.fromkeys(("in", "stdin", "wejscie", "wejście"), "input"),
    **dict.fromkeys(
        ("out", "stdout", "expected", "expected_output", "answer", "wyjscie", "wyjście"), "output"
    ),
    **dict.fromkeys(("testcases", "test_cases", "testy"), "cases"),
    **dict.fromkeys(("score", "weight", "mark", "punkty"), "points"),
    **dict.fromkeys(("timeout", "time_limit"), "time"),
    "memory_limit": "memory",
    "description": "statement",
}
_PARENTS = {
    **dict.fromkeys(("whitespace", "tolerance", "relative_tolerance", "ignore_case", "only"), "compare"),
    **dict.fromkeys(("time", "timeout", "time_limit", "memory", "memory_limit"), "limits"),
    **dict.fromkeys(("input", "output", "call", "points", "hidden"), "cases"),
}


class YamlFile:
    """One YAML file, and the list that its problems join."""

    def __init__(self, name: str, text: str, problems: list[Problem]) -> None:
        self.name = name
        self.problems = problems
        # YAML counts these three as line breaks, so its positions do too.
        self.lines = text.replace("\x85", "\n").replace("\u2028", "\n").replace("\u2029", "\n").split("\n")

    def report(self, line: int | None, text: str, is_warning: bool = False) -> None:
        self.problems.append(Problem(self.name, line, text, is_warning))


class Node:
    """Text as it was typed, a list of nodes, or nodes by key."""

    __slots__ = ("end", "key", "source", "start", "style", "value")

    def __init__(
        self,
        source: YamlFile,
        value: str | list[Node] | dict[str, Node],
        start: tuple[int, int] = (0, 0),
        end: tuple[int, int] = (0, 0),
        style: str = "",
    ) -> None:
        self.source = source
        self.value = value
        self.start = start
        """Row and column, from zero."""
        self.end = end
        self.style = style
        """A quote, `|` or `>` for text; `[` for a list or mapping in brackets; otherwise empty."""
        self.key: Node | None = None
        """The nearest key above this value."""

    @property
    def line(self) -> int:
        is_value_of_key = self.key is not None and (self.is_blank or self.key.start[0] == self.start[0])
        return (self.key if self.key and is_value_of_key else self).start[0] + 1

    @property
    def label(self) -> str:
        return quoted(str(self.key.value)) if self.key else "the file"

    @property
    def is_blank(self) -> bool:
        return self.value == "" and not self.style

    @property
    def is_null(self) -> bool:
        return not self.style and self.value in ("", "~", "null", "Null", "NULL")

    def fail(self, text: str) -> None:
        self.source.report(self.line, text)

    def warn(self, text: str) -> None:
        self.source.report(self.line, text, is_warning=True)

    def refuse(self, wanted: str) -> None:
        if isinstance(self.value, str):
            found = quoted(self.value) if self.value else "empty"
        else:
            found = "a list" if isinstance(self.value, list) else "`key: value` pairs"
        self.fail(f"{self.label} must be {wanted}, but it is {found}.")

    def text(self) -> str:
        if isinstance(self.value, str):
            return self.value
        self.fail(
            f"{self.label} must be text, but YAML reads it as "
            f"{'a list' if isinstance(self.value, list) else '`key: value` pairs'}. "
            "Put it in quotes, or write `|` after the colon and indent the text below."
        )
        return ""

    def flag(self) -> bool:
        word = self.value.lower() if isinstance(self.value, str) else ""
        if word not in _YES + _NO:
            self.refuse("`true` or `false`")
        return word in _YES

    def choice(self, options: Collection[str]) -> str:
        """One of `options`; the first stands in for a wrong one."""
        if isinstance(self.value, str) and self.value.lower() in options:
            return self.value.lower()
        self.refuse(f"one of {', '.join(options)}")
        return next(iter(options))

    def number(self, least: float, most: float, unit: str = "") -> Fraction:
        """Exact, from `2`, `0.5`, `1e-6` or `1/3`."""
        text = self.value.strip() if isinstance(self.value, str) else ""
        if re.fullmatch(_NUMBER, text) or re.fullmatch(r"-?[0-9]{1,30}/[1-9][0-9]{0,30}", text):
            if Fraction(str(least)) <= (number := Fraction(text)) <= Fraction(str(most)):
                return number
        elif re.fullmatch(_NUMBER, text.replace(",", ".")):
            self.fail(f"{self.label} needs a decimal point, not a comma: {text.replace(',', '.')}")
            return Fraction(str(most))
        self.refuse(f"a number{f' of {unit}' if unit else ''} from {least:,} to {most:,}".replace(",", " "))
        return Fraction(str(most))

    def decimal(self, least: float, most: float) -> Decimal:
        number = self.number(least, most)
        return Decimal(number.numerator) / number.denominator

    def whole_number(self, least: int, most: int, unit: str = "") -> int:
        number = self.number(least, most, unit)
        if number.denominator != 1:
            self.refuse("a whole number")
        return int(number)

    def items(self) -> list[Node]:
        if isinstance(self.value, list):
            return self.value
        if not self.is_null:
            self.refuse("a list, with `- ` before each item")
        return []

    def words(self) -> tuple[str, ...]:
        """A list of names. The brackets may be left out: `sorted, sort`."""
        if isinstance(self.value, str) and not self.is_null:
            return tuple(word for part in self.value.split(",") if (word := part.strip()))
        return tuple(item.text() for item in self.items())

    def entries(self) -> dict[str, Node]:
        """A mapping whose keys the user chooses."""
        if isinstance(self.value, dict):
            return self.value
        if not self.is_null:
            self.refuse("`key: value` pairs, with a space after each colon")
        return {}

    def fields(self, keys: Collection[str]) -> dict[str, Node]:
        """A mapping that may hold only `keys`."""
        entries = self.entries()
        for name, node in entries.items():
            if name not in keys:
                (node.key or node).fail(self._unknown_key(name, node, keys))
        return {name: node for name, node in entries.items() if name in keys}

    def _unknown_key(self, name: str, node: Node, keys: Collection[str]) -> str:
        if name.startswith("\xa0"):
            return "this line is indented with a no-break space. YAML allows only plain spaces."
        if self.style and node.is_blank and not suggestion(name, keys):
            return (
                f"{quoted(name)} stands alone, because a comma within {{ }} ends a value. "
                "Put text in quotes, and write numbers with a decimal point."
            )
        if (parent := _PARENTS.get(name)) in keys:
            advice = f" It belongs below `{parent}:`, indented."
        else:
            advice = suggestion(_OTHER_NAMES.get(name.lower(), name), keys)
        advice = advice or f" The keys here are: {', '.join(keys)}."
        return f"unknown key {quoted(name)}.{advice}"
