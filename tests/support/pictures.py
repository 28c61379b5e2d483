"""Grades tables of programs that draw, each against its table's reference, in one run."""

import json
from typing import NamedTuple

PASSED, REVIEW = "", "so the teacher must judge"


class Table(NamedTuple):
    reference: str
    programs: dict
    """By name: the source, and what is said of it."""
    case: dict = {}  # noqa: RUF012
    keys: dict = {}  # noqa: RUF012


def entries(tables):
    return [(id, name) for id, table in tables.items() for name in table.programs]


def grade_tables(course, tables, draws, start, *arguments, **keys):
    """Each program's first case, by its table's id and its name. Every source gets the same `start`."""
    for id, table in tables.items():
        definition = {"cases": [{"draws": draws, **table.case}], **keys, **table.keys}
        course.add_exercise(definition, start + table.reference, id)
        for name, (source, _) in table.programs.items():
            course.hand_in(name, start + source, f"{id}.py")
    finished = course.grader("grade", "--format", "json", *arguments)
    assert finished.returncode in (0, 3), finished.stderr
    return {
        (result["id"], student["id"]): result["cases"][0]
        for student in json.loads(finished.stdout)["students"]
        for result in student["exercises"]
        if result["cases"]
    }


def assert_said(case, words):
    said = " ".join([case["message"] or "", *case["advice"]])
    assert words in said
    if words in (PASSED, REVIEW):
        assert case["verdict"] == ("grader_error" if words else "passed"), said
    else:
        assert case["verdict"] not in ("passed", "grader_error"), said
