"""The keys that `grader.yaml` sets for all exercises, and that each exercise can set again."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from grader.base import quoted, suggestion
from grader.base.yaml.nodes import Node
from grader.judging import rule_problem
from grader.kinds.function.keys import read_setup
from grader.model import Comparison, Exercise, Language, Limits, Prompts, Reveal, Whitespace

FORMAT = 1
SHARED_KEYS = (
    *("compare", "limits", "time_factors", "languages", "strict", "prompts", "reveal"),
    *("packages", "setup", "forbid", "require"),
)
COMPARE_KEYS = ("whitespace", "tolerance", "relative_tolerance", "ignore_case", "only")
LIMIT_RANGES = {
    "time": (0.01, 600, "seconds"),
    "loading": (0.01, 3600, "seconds"),
    "memory": (1, 65536, "MiB"),
    "output": (0.0001, 1024, "MiB"),
    "disk": (0, 65536, "MiB"),
    "processes": (1, 1024, ""),
}
TIME_FACTOR_RANGE = (0.01, 100)


def is_known_format(top: Node) -> bool:
    """A newer file is refused whole: its other keys would only give misleading problems."""
    node = top.value.get("format") if isinstance(top.value, dict) else None
    if node is None or node.value == str(FORMAT):
        return True
    if isinstance(node.value, str) and re.fullmatch("[1-9][0-9]*", node.value):
        node.fail(
            f"this file is in format {node.value}, but this grader reads format {FORMAT}. Upgrade grader."
        )
    else:
        node.refuse(str(FORMAT))
    return False


def with_shared_settings(
    base: Exercise, fields: Mapping[str, Node], languages: Sequence[Language]
) -> Exercise:
    changes: dict[str, Any] = {}
    if node := fields.get("compare"):
        changes["compare"] = _read_comparison(node, base.compare)
    if node := fields.get("limits"):
        changes["limits"] = read_limits(node, base.limits)
    if node := fields.get("time_factors"):
        changes["time_factors"] = dict(base.time_factors) | {
            _language_id(factor, name, languages): float(factor.number(*TIME_FACTOR_RANGE))
            for name, factor in node.entries().items()
        }
    if node := fields.get("languages"):
        changes["languages"] = tuple(_language_id(node, name, languages) for name in node.words())
    if node := fields.get("strict"):
        changes["strict"] = node.flag()
    if node := fields.get("prompts"):
        changes["prompts"] = Prompts(node.choice([mode.value for mode in Prompts]))
    if node := fields.get("reveal"):
        changes["reveal"] = Reveal(node.choice([mode.value for mode in Reveal]))
    if node := fields.get("packages"):
        from grader.course.reading.packages import read_packages

        changes["packages"] = read_packages(node, base.packages)
    if node := fields.get("setup"):
        changes["setup"] = read_setup(node)
    changes |= {key: _read_rules(fields[key]) for key in ("forbid", "require") if key in fields}
    return replace(base, **changes)


def read_limits(node: Node, base: Limits) -> Limits:
    changes: dict[str, Any] = {}
    for key, value in node.fields(LIMIT_RANGES).items():
        least, most, unit = LIMIT_RANGES[key]
        is_whole = isinstance(least, int)
        changes[key] = (
            value.whole_number(int(least), most, unit) if is_whole else float(value.number(least, most, unit))
        )
    return replace(base, **changes)


def _read_comparison(node: Node, base: Comparison) -> Comparison:
    changes: dict[str, Any] = {}
    for key, value in node.fields(COMPARE_KEYS).items():
        if key == "whitespace":
            changes[key] = Whitespace(value.choice([mode.value for mode in Whitespace]))
        elif key == "only":
            changes[key] = None if value.is_null and not value.is_blank else value.choice(["numbers"])
        else:
            changes[key] = value.flag() if key == "ignore_case" else _read_tolerance(value)
    return replace(base, **changes)


def _read_tolerance(node: Node) -> Decimal | None:
    return None if node.is_null and not node.is_blank else node.decimal(0, 10**9)


def _read_rules(node: Node) -> tuple[str, ...]:
    names = node.words()
    for name in names:
        if problem := rule_problem(name):
            node.fail(f"{node.label} takes bare names, but it holds {quoted(name)}; {problem}.")
    return names


def _language_id(node: Node, name: str, languages: Sequence[Language]) -> str:
    for language in languages:
        if name.lower() in (language.id, language.name.lower()):
            return language.id
    ids = [language.id for language in languages]
    node.fail(f"unknown language {quoted(name)}.{suggestion(name, ids)} The course knows: {', '.join(ids)}.")
    return name
