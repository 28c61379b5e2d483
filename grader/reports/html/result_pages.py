"""What the class report and the feedback share: the macros of `results.html`, and their data."""

import jinja2
from markupsafe import Markup, escape

from grader.base import Catalogue, printable
from grader.kinds import kind_of
from grader.model import Program, Status, Verdict
from grader.reports.common import MARKS, NEVER_RAN, Board, compared_boards, compared_panels
from grader.reports.html.pages import Highlighter, environment

_MOST_FILES = 20
_MOST_CHARACTERS = 100_000


def results_environment(catalogue: Catalogue) -> jinja2.Environment:
    pages = environment(catalogue)
    pages.globals.update(
        MARKS=MARKS,
        NEVER_RAN=NEVER_RAN,
        Status=Status,
        Verdict=Verdict,
        kind_of=kind_of,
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
    texts = {
        name: program.files[name].decode(errors="replace") for name in program.source_names[:_MOST_FILES]
    }
    return [
        (name, highlighter.lines(text[:_MOST_CHARACTERS], name), len(text) > _MOST_CHARACTERS)
        for name, text in texts.items()
    ]
