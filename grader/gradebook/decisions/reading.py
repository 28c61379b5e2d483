"""Reads decisions.yaml: what the teacher has settled, kept for every regrade."""

import dataclasses
from fractions import Fraction
from typing import Any

from grader.base import CourseError, Problem, UsageError, quoted, suggestion
from grader.base.yaml.nodes import Node
from grader.base.yaml.parsing import parse_yaml
from grader.gradebook.decisions.entries import DECISIONS_FILE, DECISIONS_FORMAT, SECTIONS, Amount, Decision
from grader.model import Course


def read_decisions(course: Course) -> list[Decision]:
    """Those about the exercises that were asked for. Raises `CourseError` with every mistake in the file."""
    asked = {exercise.id for exercise in course.exercises}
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
    top = parse_yaml(DECISIONS_FILE, data, problems, course.legacy_encoding)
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
    values: dict[str, Any] = {}
    for key in keys:
        value = given.get(key.name)
        text = value.text().strip() if value else ""
        is_required = key.default is dataclasses.MISSING and key.name != "exercise"
        if is_required and not text and isinstance(node.value, dict):
            node.fail(f"an entry under `{section.SECTION}` needs `{key.name}`.")
        if key.name == "score" and text.startswith(("+", "-")):
            values["doubt"] = (
                f"`score: {text}` sets the whole score. To add or take away points, "
                f"move the entry under `adjust`, with `points: {text}`."
            )
        if value and key.name == "score" and text.startswith("-"):
            value.fail(values["doubt"])
            values[key.name] = Amount(Fraction(0))
        elif key.type is Amount:
            is_signed = key.name == "points"
            values[key.name] = _amount(value, is_signed) if value and text else Amount(Fraction(0))
        else:
            values[key.name] = text.replace("\\", "/") if key.name == "file" else text
    ids = course.exercise_ids
    if not values["exercise"] and len(ids) > 1:
        node.fail("this entry needs `exercise`, since the course has several.")
    exercise = values["exercise"] = values["exercise"] or ids[0]
    if exercise not in ids:
        given["exercise"].fail(f"there is no exercise {quoted(exercise)}.{suggestion(exercise, ids)}")
    return section(**values, line=node.line)


def _amount(node: Node, is_signed: bool) -> Amount:
    if node.text().endswith("%"):
        number = Node(node.source, node.text()[:-1], node.start)
        number.key = node.key
        return Amount(number.number(-100 if is_signed else 0, 100), is_percentage=True)
    return Amount(node.number(-1_000_000 if is_signed else 0, 1_000_000))
