"""What the page knows about one exercise. Every exercise here is already the students' view of it."""

import base64
import sys
from dataclasses import replace

from grader.base import Catalogue, Message, say
from grader.base.packing import pack
from grader.course.statements import Statement
from grader.kinds import kind_of, kinds_in
from grader.model import PYTHON, Exercise, Grid
from grader.publish.page.in_browser.own_fields import as_text, own_fields
from grader.publish.page.in_browser.starting import is_among, starting_program
from grader.publish.page.in_browser.views import View, Views
from grader.publish.page.packages import modules_on_page
from grader.publish.page.python_sources import imported_names
from grader.reports.common import rule_sentences

_DESKTOP_MODULES = frozenset(("curses", "multiprocessing", "tkinter"))
_BLANK_BOARD_SIZE = 8


def listing(exercise: Exercise, catalogue: Catalogue) -> View:
    return {
        "id": exercise.id,
        "title": exercise.title or exercise.id,
        "chapter": exercise.chapter,
        "difficulty": exercise.difficulty,
        "tags": exercise.tags,
        "obstacle": Views(exercise, catalogue).text(obstacle(exercise)),
    }


def details(exercise: Exercise, catalogue: Catalogue) -> View:
    if exercise.checker and exercise.checker.program.language.id != PYTHON.id:
        exercise = replace(exercise, checker=None, withheld_checker=True)
    views = Views(exercise, catalogue)
    start = starting_program(exercise)
    statement = Statement(exercise)
    return {
        **{part: statement.html(part) for part in ("statement", "constraints", "notes")},
        "anchor": statement.anchor(""),
        "rules": views.texts(rule_sentences(exercise)),
        "remarks": views.texts(_remarks(exercise)),
        "cases": [views.case(case) for case in exercise.cases],
        "hidden_cases": exercise.withheld_cases,
        "files": [
            _file(name, start.files[name]) for name in dict.fromkeys([*start.source_names, *start.files])
        ],
        "own_data": [
            {"key": key, "caption": views.text(caption), "example": example}
            for key, (caption, example) in own_fields(exercise).items()
        ],
        "grid": _player(exercise.grid) if exercise.grid and exercise.grid.input else None,
        "model": pack(replace(exercise, pictures={})),
    }


def obstacle(exercise: Exercise) -> Message | None:
    """Why the exercise cannot run in a browser, if it cannot."""
    if exercise.languages and PYTHON.id not in exercise.languages:
        return say(
            "This exercise cannot run in a browser: it does not accept Python, the only language here. "
            "Use grader check on a computer."
        )
    if any(kind.needs_teacher for kind in kinds_in(exercise)):
        return say("Your tests are run on the teacher's programs, so only the teacher can judge them.")
    if exercise.interactor and exercise.interactor.program.language.id != PYTHON.id:
        return say(
            "This exercise cannot run in a browser: it needs {modules}. Use grader check on a computer.",
            modules=exercise.interactor.program.language.name,
        )
    if missing := _missing_modules(exercise):
        return say(
            "This exercise cannot run in a browser: it needs {modules}. Use grader check on a computer.",
            modules=", ".join(missing),
        )
    return None


def _missing_modules(exercise: Exercise) -> list[str]:
    start = starting_program(exercise)
    jobs = [kind_of(case).job(exercise, case, start) for case in exercise.cases]
    files = [
        *start.files,
        *(name for job in jobs for name in (*job.files, *job.program.files, *job.libraries)),
    ]
    at_hand = {name.split("/")[0].removesuffix(".py") for name in files} | {"own", "gradescope_utils"}
    at_hand |= {"IPython", "google", "otter"} if start.is_notebook else set()
    at_hand |= modules_on_page(exercise.packages)
    imported = set()
    sources: list[str | bytes] = [
        *(start.files[name] for name in start.source_names),
        *{text for job in jobs for text in job.request},
    ]
    for source in sources:
        try:
            imported |= {name.partition(".")[0] for name in imported_names(source, "own")}
        except (SyntaxError, ValueError, ImportError):
            continue  # A starter may have gaps to fill.
    return sorted(imported - at_hand - (sys.stdlib_module_names - _DESKTOP_MODULES))


def _remarks(exercise: Exercise) -> list[Message]:
    remarks = []
    if not exercise.cases:
        remarks.append(say("This exercise has no visible tests, so this page cannot judge your program."))
    elif exercise.withheld_checker:
        remarks.append(say("Several answers are right here, and this page recognises only the one shown."))
    at_hand = starting_program(exercise).files
    if names := ", ".join(name for name in exercise.submit if not is_among(name, at_hand)):
        remarks.append(
            say("This page cannot make these files, which you must hand in too: {names}", names=names)
        )
    if exercise.limits.processes > 1:
        remarks.append(
            say("Python in a browser cannot start threads or processes. Use grader check on a computer.")
        )
    return remarks


def _file(name: str, content: bytes) -> View:
    if (text := as_text(content)) is None:
        return {"name": name, "base64": base64.b64encode(content).decode()}
    return {"name": name, "text": text}


def _player(grid: Grid) -> View:
    size = min(_BLANK_BOARD_SIZE, grid.max_size)
    rows = grid.start.strip("\r\n").splitlines() or [grid.cells[0] * size] * size
    start = [row.ljust(max(map(len, rows)), grid.cells[0]) for row in rows]
    return {"cells": grid.cells, "start": start, "max_size": grid.max_size, "max_step": grid.max_step}
