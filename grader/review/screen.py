"""Draws the screen's parts, with the reports' own views of failures and sources."""

from collections import Counter
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup

from grader.app.reviewing import EVERYONE, Conflict, Review, Work, contested_by, handle_of
from grader.base import say
from grader.base.catalogue import load_catalogue
from grader.gradebook import Comment, fingerprint_of
from grader.model import ExerciseResult
from grader.reports.html import WorkViews
from grader.review.files import ShownFile, file_with, files_of
from grader.review.hiding import Veil
from grader.review.queue import Queue, Roll, state_of
from grader.review.wording import form_values, how_late, in_words

_PARTS = ("heading", "tabs", "code", "marking", "failures")
_REMEMBERED_LISTINGS = 64


class Place(NamedTuple):
    """What a tab is looking at. Students and files are named by their handles."""

    student: str = ""
    exercise: str = ""
    file: str = ""
    hidden: bool = False
    since: int = 0
    """The version of the queue that it has."""


class Screen:
    def __init__(self, review: Review) -> None:
        self.review = review
        self.views = WorkViews()
        pages = self.views.pages
        assert pages.loader
        own = jinja2.FileSystemLoader(Path(__file__).parent / "templates", encoding="utf-8")
        self._pages = pages.overlay(loader=jinja2.ChoiceLoader([own, pages.loader]))
        self._pages.globals.update(
            handle_of=handle_of,
            form_values=form_values,
            how_late=how_late,
            in_words=in_words,
            state_of=state_of,
        )
        self._listing = lru_cache(_REMEMBERED_LISTINGS)(self.views.listing)
        self._queue = Queue()
        self._roll = Roll(review.graded)
        self._roll_since = 0

    @property
    def roll(self) -> Roll:
        if self._roll.graded is not self.review.graded:
            self._roll, self._roll_since = Roll(self.review.graded), self._queue.version
        return self._roll

    def page(self, hides_names: bool) -> str:
        return self._pages.get_template("screen.html").render(hides_names=hides_names)

    def work_at(self, place: Place) -> Work:
        if place.exercise not in self.review.exercises:
            raise Conflict
        return self.review.work(self.roll.id_of(place.student), place.exercise)

    def files_of(self, work: Work) -> list[ShownFile]:
        return files_of(work, self.review.course.legacy_encoding)

    def unclaimed(self, work: Work) -> tuple[str, ...]:
        """The loose files that may be given to this student."""
        return () if work.student.id in self.roll.unlisted else self.review.graded.work.intake.unclaimed

    def state(self, place: Place) -> dict[str, Any]:
        review, roll = self.review, self.roll
        is_whole = place.since <= self._roll_since
        rows = list(self._queue.rows(review, roll, 0 if is_whole else place.since, place.hidden))
        is_placed = place.exercise in review.exercises and place.student in roll.handles.values()
        return {
            "rows": rows,
            "isWhole": is_whole,
            "version": self._queue.version,
            "exercises": [(id, each.title or id) for id, each in review.exercises.items()],
            "disputes": len(review.disputes),
            "work": self._work(place) if is_placed else None,
        }

    def _work(self, place: Place) -> dict[str, Any]:
        work = self.work_at(place)
        id, program = work.student.id, work.result.program
        veil, files = self.roll.veil(id, place.hidden), self.files_of(work)
        file = file_with(place.file, files) or next(iter(files), None)
        comments = [each for each in work.decisions if isinstance(each, Comment)]
        fingerprint = fingerprint_of(program)
        programs = [[handle_of(f.path), veil.text(f.path)] for f in work.student.files if f.is_source]
        # A stranger's file may be named after anyone.
        programs += [
            [handle_of(path), f"{path} (nobody's)"] for path in self.unclaimed(work) if not place.hidden
        ]
        lines = []
        if file and file.is_text:
            text = veil.text(file.content.decode(errors="replace"))
            lines = [self._listing(file.path, text.encode())._replace(name=veil.text(file.path))]
        view = {
            "work": work,
            "result": veil.within(work.result),
            "label": self.roll.label(id, place.hidden),
            "hidden": place.hidden,
            "veil": veil,
            "files": files,
            "file": file,
            "listings": lines,
            "programs": programs,
            "is_unlisted": id in self.roll.unlisted,
            "fingerprint": fingerprint,
            "comments": _by_line(comments, work, files),
            "group": self.roll.group_of(id, place.exercise),
            "team": self.roll.team_of(id),
            "general": [
                each
                for each in self.review.decisions_about(EVERYONE)
                if each.exercise in (place.exercise, "")
            ],
            "views": self.views,
        }
        macros = vars(self._pages.get_template("work.html").make_module(view))
        return {
            "parts": {name: str(macros[name]()) for name in _PARTS},
            "fingerprint": fingerprint,
            "file": file.handle if file else "",
            "isGraded": bool(file and file.is_graded),
            "cases": [case.name for case in work.exercise.cases],
            "programs": programs,
            "shown": handle_of(file.path) if file else "",
        }

    def comments_to_reuse(self, exercise_id: str) -> list[tuple[str, int]]:
        """With how often each was used. This exercise's come first."""
        comments = [each for each in self.review.ledger.decisions if isinstance(each, Comment)]
        here = Counter(each.text for each in comments if each.exercise == exercise_id)
        elsewhere = Counter(each.text for each in comments if each.text not in here)
        return [*here.most_common(), *elsewhere.most_common()]

    def overview(self, name: str, place: Place) -> str:
        """One of the macros of `overviews.html`."""
        review, roll = self.review, self.roll
        view = {
            "review": review,
            "roll": roll,
            "hidden": place.hidden,
            "exercise": place.exercise,
            "contested_by": lambda decision: contested_by(review, decision),
        }
        return str(vars(self._pages.get_template("overviews.html").make_module(view))[name]())

    def trial(self, work: Work, repaired: ExerciseResult, veil: Veil) -> Markup:
        page = self._pages.get_template("trial.html")
        reason = say("One line kept the program from working.")
        said = reason.render(load_catalogue(self.review.course.locale))
        return Markup(page.render(work=work, repaired=veil.within(repaired), reason=said, views=self.views))


def _by_line(
    comments: list[Comment], work: Work, files: list[ShownFile]
) -> dict[tuple[str, int], list[Comment]]:
    """Under `("", 0)`: those on the whole work, and those whose line is gone."""
    lengths = {file.path: len(file.content.splitlines()) for file in files if file.is_graded}
    placed: dict[tuple[str, int], list[Comment]] = {}
    for comment in comments:
        path = comment.file or (work.result.program.entry if work.result.program else "")
        place = (path, comment.line) if comment.line and comment.line <= lengths.get(path, 0) else ("", 0)
        placed.setdefault(place, []).append(comment)
    return placed
