"""What the class report and the feedback share: the macros of `results.html`, and their data."""

from __future__ import annotations

import jinja2
from markupsafe import Markup, escape

from grader.judging.text_files import decode_text
from grader.judging.visible_text import printable
from grader.model.message import Catalogue
from grader.model.program import Program
from grader.model.results import Status, Verdict
from grader.reports.failures import NEVER_RAN
from grader.reports.html_pages import Highlighter, environment
from grader.reports.panels import Board, compared_boards, compared_panels, given_panels
from grader.reports.verdict_marks import MARKS

_MOST_FILES = 20
_MOST_CHARACTERS = 100_000


def results_environment(catalogue: Catalogue) -> jinja2.Environment:
    pages = environment(catalogue)
    pages.globals.update(
        MARKS=MARKS,
        NEVER_RAN=NEVER_RAN,
        Status=Status,
        Verdict=Verdict,
        given_panels=given_panels,
        compared_panels=compared_panels,
        compared_boards=compared_boards,
        board_rows=_board_rows,
    )
    return pages


def _board_rows(board: Board, empty: str) -> Markup:
    """Made here because a template is too slow for hundreds of cells a case."""
    html = {}
    for cell, is_wrong in set().union(*board.rows):
        tag = "u" if cell == " " else "i" if cell == empty else "b"
        html[cell, is_wrong] = f"<{tag}{' class=wrong' * is_wrong}>{escape(printable(cell))}</{tag}>"
    return Markup("".join(f"<div>{''.join(map(html.__getitem__, row))}</div>" for row in board.rows))


def listings(program: Program | None, highlighter: Highlighter) -> list[tuple[str, list[Markup], bool]]:
    """Each source file, the main one first: its name, its lines, and whether its end was left out."""
    if program is None:
        return []
    endings = (*program.language.extensions, ".h", ".hpp")
    others = sorted(
        name for name in program.files if name != program.entry and name.lower().endswith(endings)
    )
    found = []
    for name in [program.entry, *others][:_MOST_FILES]:
        content = program.files[name]
        # Programs that were run are UTF-8 by now; for the others any legible reading will do.
        text = decode_text(content, "cp1250").text
        found.append((name, highlighter.lines(text[:_MOST_CHARACTERS], name), len(text) > _MOST_CHARACTERS))
    return found
