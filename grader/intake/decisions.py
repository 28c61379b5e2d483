"""Reads decisions.yaml: what the teacher has settled, kept for every regrade."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from grader.course.yaml_nodes import Node, quoted, suggestion
from grader.course.yaml_parsing import parse_yaml
from grader.model.course import Course
from grader.model.errors import CourseError, Problem, UsageError

FILE_NAME = "decisions.yaml"
FORMAT = 1
_REQUIRED = {
    "files": ("student", "file"),
    "scores": ("student", "score", "reason"),
    "dropped": ("case",),
    "late": ("student", "penalty"),
}


class Decision(NamedTuple):
    kind: str
    """The key that it stands under."""
    line: int
    exercise: str
    student: str = ""
    target: str = ""
    """The file or the case."""
    amount: Fraction = Fraction(0)
    is_percentage: bool = False
    reason: str = ""

    def problem(self, text: str) -> Problem:
        return Problem(FILE_NAME, self.line, text)


def read_decisions(course: Course) -> list[Decision]:
    """Those about the exercises that were asked for. Raises `CourseError` with every mistake in the file."""
    path = course.root / FILE_NAME
    if not path.exists():
        if path.with_suffix(".yml").exists() or path.with_suffix(".yaml.txt").exists():
            raise UsageError(f"The file of decisions must be named exactly {FILE_NAME}. Rename it.")
        return []
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    problems: list[Problem] = []
    top = parse_yaml(FILE_NAME, data, problems, course.legacy_encoding)
    sections = top.fields(("format", *_REQUIRED)) if top else {}
    if (version := sections.pop("format", None)) and version.value != str(FORMAT):
        version.fail(f"this grader reads only `format: {FORMAT}`. A newer grader may read this file.")
    decisions = [_decision(kind, item, course) for kind, node in sections.items() for item in node.items()]
    if errors := [problem for problem in problems if not problem.is_warning]:
        raise CourseError(errors)
    asked = {exercise.id for exercise in course.exercises}
    return [decision for decision in decisions if decision.exercise in asked]


def _decision(kind: str, node: Node, course: Course) -> Decision:
    fields = node.fields(tuple(dict.fromkeys((*_REQUIRED[kind], "exercise", "reason"))))
    texts = {key: field.text().strip() for key, field in fields.items()}
    for key in _REQUIRED[kind]:
        if not texts.get(key) and isinstance(node.value, dict):
            node.fail(f"an entry under `{kind}` needs `{key}`.")
    exercise = texts.get("exercise") or course.exercise_ids[0]
    if not texts.get("exercise") and len(course.exercise_ids) > 1:
        node.fail("this entry needs `exercise`, since the course has several.")
    elif exercise not in course.exercise_ids:
        fields["exercise"].fail(
            f"there is no exercise {quoted(exercise)}.{suggestion(exercise, course.exercise_ids)}"
        )
    amount, is_percentage = _amount(fields.get("score") or fields.get("penalty"))
    target = texts.get("case") or texts.get("file", "").replace("\\", "/")
    return Decision(
        kind,
        node.line,
        exercise,
        texts.get("student", ""),
        target,
        amount,
        is_percentage,
        texts.get("reason", ""),
    )


def _amount(node: Node | None) -> tuple[Fraction, bool]:
    """Points, or with `%` a percentage."""
    if node is None or node.is_blank:
        return Fraction(0), False
    if isinstance(node.value, str) and node.value.endswith("%"):
        number = Node(node.source, node.value[:-1], node.start)
        number.key = node.key
        return number.number(0, 100), True
    return node.number(0, 1_000_000), False
