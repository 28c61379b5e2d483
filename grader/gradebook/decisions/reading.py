"""Reads decisions.yaml: what the teacher has settled, kept for every regrade."""

import dataclasses
from fractions import Fraction
from typing import Any, get_args

from grader.base import CourseError, Problem, UsageError, quoted, suggestion
from grader.base.moments import read_moment
from grader.base.yaml.nodes import Node
from grader.base.yaml.parsing import parse_yaml
from grader.base.yaml.typed_text import prose
from grader.gradebook.decisions.entries import (
    DECISIONS_FILE,
    DECISIONS_FORMAT,
    SECTIONS,
    Amount,
    Decision,
    ScoreChange,
)
from grader.model import Course

MOST_DECISIONS = 200_000


def read_decisions(course: Course) -> list[Decision]:
    """Those about the exercises that were asked for. Raises `CourseError` with every mistake in the file."""
    asked = {"", *(exercise.id for exercise in course.exercises)}
    return [each for each in parse_decisions(saved_decisions(course), course) if each.exercise in asked]


def saved_decisions(course: Course) -> bytes:
    path = course.root / DECISIONS_FILE
    if not path.exists():
        if path.with_suffix(".yml").exists() or path.with_suffix(".yaml.txt").exists():
            raise UsageError(f"The file of decisions must be named exactly {DECISIONS_FILE}. Rename it.")
        return b""
    try:
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error


def parse_decisions(data: bytes, course: Course) -> list[Decision]:
    problems: list[Problem] = []
    top = parse_yaml(DECISIONS_FILE, data, problems, course.legacy_encoding, MOST_DECISIONS)
    sections = top.fields(("format", *SECTIONS)) if top else {}
    if (version := sections.pop("format", None)) and version.value != str(DECISIONS_FORMAT):
        version.fail(
            f"this grader reads only `format: {DECISIONS_FORMAT}`. A newer grader may read this file."
        )
    found = [
        _decision(SECTIONS[name], item, course) for name, node in sections.items() for item in node.items()
    ]
    if errors := [problem for problem in problems if not problem.is_warning]:
        raise CourseError(errors)
    return found


def _decision(section: type[Decision], node: Node, course: Course) -> Decision:
    keys = section.yaml_keys()
    given = node.fields([key.name for key in keys])
    texts = {name: text for name, value in given.items() if (text := value.text().strip())}
    values: dict[str, Any] = {"exercise": ""}
    for key in keys:
        if key.name in texts:
            values[key.name] = _value(key, given[key.name], section)
        elif key.default is dataclasses.MISSING and key.name != "exercise":
            values[key.name] = ""  # Never used: the file is refused.
            if isinstance(node.value, dict):
                node.fail(f"an entry under `{section.SECTION}` needs `{key.name}`.")
    if section.ONE_OF and sum(name in texts for name in section.ONE_OF) != 1 and isinstance(node.value, dict):
        either = " or ".join(map(quoted, section.ONE_OF))
        node.fail(f"an entry under `{section.SECTION}` needs {either}, and only one of them.")
    if section is ScoreChange and texts.get("score", "").startswith("+"):
        values["doubt"] = _signed_score(texts["score"])
    if "text" in given:
        problems, known = node.source.problems, len(node.source.problems)
        prose(given["text"])
        values["doubt"] = " ".join(problem.text for problem in problems[known:])
    ids = course.exercise_ids
    if not values["exercise"] and not section.MAY_BE_GENERAL:
        if len(ids) > 1:
            node.fail("this entry needs `exercise`, since the course has several.")
        values["exercise"] = ids[0]
    if (exercise := values["exercise"]) and exercise not in ids:
        given["exercise"].fail(f"there is no exercise {quoted(exercise)}.{suggestion(exercise, ids)}")
    return section(**values, row=node.line)


def _value(key: "dataclasses.Field[Any]", node: Node, section: type[Decision]) -> object:
    text = node.text().strip()
    types = get_args(key.type) or (key.type,)
    if section is ScoreChange and key.name == "score" and text.startswith("-"):
        node.fail(_signed_score(text))
        return Amount(Fraction(0))
    if Amount in types:
        return _amount(node, is_signed=key.name == "points")
    if Fraction in types:
        return node.number(0, 1_000_000)
    if int in types:
        return node.whole_number(1, 1_000_000)
    if key.name == "due" and not read_moment(text):
        node.refuse("a date and a time with its zone, as in 2026-03-01 23:59 +01:00")
    return text.replace("\\", "/") if key.name == "file" else text


def _signed_score(text: str) -> str:
    return (
        f"`score: {text}` sets the whole score. To add or take away points, "
        f"move the entry under `adjust`, with `points: {text}`."
    )


def _amount(node: Node, is_signed: bool) -> Amount:
    if node.text().endswith("%"):
        number = Node(node.source, node.text()[:-1], node.start)
        number.key = node.key
        return Amount(number.number(-100 if is_signed else 0, 100), is_percentage=True)
    return Amount(node.number(-1_000_000 if is_signed else 0, 1_000_000))
