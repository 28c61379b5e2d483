"""Statements within pages that are files: feedback, and the bundle's sheet of exercises."""

from collections.abc import Sequence

from markupsafe import Markup

from grader.base import Catalogue, Message, say
from grader.course.statements import Statement
from grader.model import Exercise
from grader.reports.html.pages import environment

Section = tuple[str, Message | None, Markup]
"""Its anchor, its heading and its content."""


def statement_sections(exercise: Exercise, largest_picture: float = float("inf")) -> list[Section]:
    statement = Statement(exercise)
    headings = {"statement": None, "constraints": say("Constraints"), "notes": say("Notes")}
    return [
        (statement.anchor(part) if heading else "", heading, Markup(html))
        for part, heading in headings.items()
        if (html := statement.html(part, largest_picture))
    ]


def render_statements(title: str, exercises: Sequence[Exercise], catalogue: Catalogue) -> str:
    sheets = [(exercise, statement_sections(exercise)) for exercise in exercises]
    return environment(catalogue).get_template("statements.html").render(title=title, sheets=sheets)
