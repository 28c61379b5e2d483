"""The screen's requests. Each becomes one call of `app.reviewing`, and answered with the screen."""

import base64
import threading
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, jsonify, request, send_from_directory
from werkzeug.exceptions import HTTPException

from grader.app import reviewing
from grader.app.reviewing import Conflict, Repair, Review, handle_of
from grader.base import UsageError
from grader.base.crash_logs import keep_log
from grader.gradebook import SECTIONS, Comment, StudentDecision
from grader.review.exporting import export
from grader.review.files import ShownFile, file_with
from grader.review.screen import Place, Screen

Asked = dict[str, Any]
Answer = dict[str, Any]
Action = Callable[[Place, Asked], Answer]
# Not guessed: on Windows that reads the registry, which often calls scripts plain text.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


class Routes:
    def __init__(self, review: Review, hides_names: bool) -> None:
        self.review = review
        self.screen = Screen(review)
        self.turn = threading.Lock()
        """Held by the one request that is being answered."""
        self._page = self.screen.page(hides_names)

    def add_to(self, app: Flask, root: str) -> None:
        app.add_url_rule(root, "page", lambda: self._page)
        app.add_url_rule(
            root + "views.css", "views", lambda: Response(self.screen.views.stylesheet, mimetype="text/css")
        )
        app.add_url_rule(root + "static/<name>", "static", _static)
        actions: list[Action] = [
            *(self.look, self.overview, self.reusable, self.line, self.download, self.export),
            *(self.decide, self.confirm, self.undo, self.merge, self.settle, self.regrade, self.repair),
        ]
        for action in actions:
            name = action.__name__
            app.add_url_rule(root + name, name, partial(self._answer, action), methods=["POST"])
        app.register_error_handler(Exception, _failure)

    def _answer(self, action: Action) -> tuple[Response, int]:
        """A refusal comes with the screen too, since the screen often shows its cause."""
        asked = request.get_json()
        try:
            place = Place(**asked["place"])
        except (KeyError, TypeError):
            abort(400)
        with self.turn:
            trouble, status = "", 200
            try:
                self.review.refresh()
            except UsageError as error:
                trouble = str(error)
            try:
                answer = action(place, asked)
            except UsageError as error:
                answer, status = {"error": str(error), "isConflict": isinstance(error, Conflict)}, 409
            return jsonify(self.screen.state(place) | {"trouble": trouble} | answer), status

    def look(self, place: Place, asked: Asked) -> Answer:
        return {}

    def overview(self, place: Place, asked: Asked) -> Answer:
        return {"html": self.screen.overview(asked["name"], place)}

    def reusable(self, place: Place, asked: Asked) -> Answer:
        return {"comments": self.screen.comments_to_reuse(place.exercise)}

    def decide(self, place: Place, asked: Asked) -> Answer:
        work = self.screen.work_at(place)
        id, section, typed = work.student.id, asked["section"], asked["values"]
        new = None
        if typed is not None:
            typed = typed | {"exercise": "" if typed.pop("everywhere", "") else place.exercise}
            if issubclass(SECTIONS[section], StudentDecision):
                typed["student"] = id
            if section == "files":
                paths = [*(file.path for file in work.student.files), *self.screen.unclaimed(work)]
                if not (chosen := [path for path in paths if handle_of(path) == typed["file"]]):
                    raise Conflict
                typed["file"] = chosen[0]
            if section == "comments" and typed.get("line"):
                typed["file"] = self._file(place).path
            new = reviewing.typed_decision(self.review.course, section, typed)
        others = self._others(place, asked["scope"], asked["seen"])
        done = reviewing.decide(self.review, (id, place.exercise), asked["work"], asked["seen"], new, others)
        return {"change": done.change, "reached": max(len(others), 1) - done.spared, "spared": done.spared}

    def _others(self, place: Place, scope: str, seen: list[str]) -> list[str]:
        """The group that fails alike, the team, or everyone who has the comment that is being changed."""
        work = self.screen.work_at(place)
        if scope == "group" and (group := self.screen.roll.group_of(work.student.id, place.exercise)):
            return [student.id for student in group.students]
        if scope == "team":
            return self.screen.roll.team_of(work.student.id)
        texts = {
            each.text for each in work.decisions if isinstance(each, Comment) and handle_of(each) in seen
        }
        at = list(self.review.exercises).index(place.exercise)
        holders = self.review.results.values() if scope == "holders" else ()
        return [each.id for each in holders if any(c.text in texts for c in each.exercises[at].comments)]

    def confirm(self, place: Place, asked: Asked) -> Answer:
        whose = self.screen.roll.id_of(place.student), place.exercise
        return {"change": reviewing.confirm(self.review, whose, asked["work"])}

    def undo(self, place: Place, asked: Asked) -> Answer:
        return {"change": self.review.undo(asked["change"])}

    def merge(self, place: Place, asked: Asked) -> Answer:
        return reviewing.merge(self.review, asked["name"], base64.b64decode(asked["data"]))._asdict()

    def settle(self, place: Place, asked: Asked) -> Answer:
        disputes = [each for each in self.review.disputes if each.handle in asked["disputes"]]
        return {"change": reviewing.settle(self.review, disputes, asked["takes"])}

    def regrade(self, place: Place, asked: Asked) -> Answer:
        self.review.regrade()
        return {}

    def line(self, place: Place, asked: Asked) -> Answer:
        veil = self.screen.roll.veil(self.screen.roll.id_of(place.student), place.hidden)
        return {"text": veil.text(self._line(place, asked["line"]))}

    def repair(self, place: Place, asked: Asked) -> Answer:
        work = self.screen.work_at(place)
        veil = self.screen.roll.veil(work.student.id, place.hidden)
        text = veil.lifted(asked["text"], self._line(place, asked["line"]))
        repaired = reviewing.try_repair(
            self.review, work, Repair(self._file(place).path, asked["line"], text)
        )
        return {"html": self.screen.trial(work, repaired, veil)}

    def download(self, place: Place, asked: Asked) -> Answer:
        file = self._file(place)
        veil = self.screen.roll.veil(self.screen.roll.id_of(place.student), place.hidden)
        return _attachment(veil.text(file.path.rpartition("/")[2]), file.content)

    def export(self, place: Place, asked: Asked) -> Answer:
        name, data, summary, warnings = export(self.review, asked["what"])
        if place.hidden and warnings:
            warnings = ("There are warnings about this file. To read them, show the names and export again.",)
        return _attachment(name, data) | {"remarks": [f"Downloaded {name}. {summary}", *warnings]}

    def _file(self, place: Place) -> ShownFile:
        if file := file_with(place.file, self.screen.files_of(self.screen.work_at(place))):
            return file
        raise Conflict

    def _line(self, place: Place, number: int) -> str:
        return b"".join(self._file(place).content.splitlines()[number - 1 : number]).decode(errors="replace")


def _attachment(name: str, data: bytes) -> Answer:
    """The script saves it. No student's file is ever served as a page."""
    return {"name": name, "data": base64.b64encode(data).decode()}


def _static(name: str) -> Response:
    return send_from_directory(Path(__file__).parent / "static", name, mimetype=_TYPES.get(Path(name).suffix))


def _failure(error: Exception) -> HTTPException | tuple[Response, int]:
    if isinstance(error, HTTPException):
        return error
    return jsonify(error=f"The grader itself failed. {keep_log({traceback.format_exc()})}"), 500
