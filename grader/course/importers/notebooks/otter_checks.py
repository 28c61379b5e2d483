"""otter runs a question's tests at its `check` cell, and cases run after the last cell.

Where a later cell changes what is tested, the stand-in for otter keeps the variables as they were.
"""

import re
from dataclasses import replace

from grader.course.importers.notebooks.assignment import Assignment
from grader.course.importers.notebooks.calls import changed_names, python_of, read_names

_STAND_IN = '''\
"""Lets a notebook that was written for otter run without it."""

import copy
import sys

CHANGED_LATER = {changed_later!r}
variables_at = {{}}


class Notebook:
    def __init__(self, *arguments, **options):
        pass

    def __getattr__(self, name):
        return lambda *arguments, **options: None

    def check(self, question, *arguments, **options):
        if question in CHANGED_LATER:
            kept = variables_at[question] = dict(sys._getframe(1).f_globals)
            for name in CHANGED_LATER[question]:
                if callable(getattr(kept.get(name), "copy", None)):
                    kept[name] = copy.copy(kept[name])
'''


def check_code(question: str) -> str:
    return f"import otter\notter.Notebook().check({question!r})"


def keep_variables(assignment: Assignment) -> None:
    """Of the cells whose metadata has `check`, only those that are needed stay."""
    changed_later: dict[str, list[str]] = {}
    changed: set[str] = set()
    for cell in reversed([cell for cell in assignment.solution if cell.kind == "code"]):
        for question in re.findall(r"""\.check\(["'](.+?)["']\)""", cell.source):
            calls = (case.call for case in assignment.cases if case.name.rpartition("-")[0] == question)
            changed_later.setdefault(
                question, sorted(changed & {n for call in calls for n in read_names(call)})
            )
        changed |= changed_names(python_of(cell.source))
    changed_later = {question: names for question, names in reversed(changed_later.items()) if names}
    for number, case in enumerate(assignment.cases):
        if (question := case.name.rpartition("-")[0]) in changed_later:
            going_back = f"globals().update(__import__('otter').variables_at.get({question!r}, {{}}))"
            assignment.cases[number] = replace(case, call=f"{going_back}\n{case.call}")
    for cells in (assignment.solution, assignment.starter):
        cells[:] = [cell for cell in cells if cell.metadata.get("check") in (None, *changed_later)]
    assignment.stand_ins["otter.py"] = _STAND_IN.format(changed_later=changed_later).encode()
    if changed_later:
        assignment.notes.append(
            f"Later cells change what {', '.join(changed_later)} test, so students must keep those `check` "
            "cells. To run them they need otter, or the otter.py that comes with the tests."
        )
