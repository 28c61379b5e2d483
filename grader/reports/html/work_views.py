"""The views of one student's work, which every page shares: the macros of `results.html`, and their data."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from markupsafe import Markup, escape

from grader.base import Catalogue, printable, say
from grader.base.notebook_scripts import CELL_MARK, HEADER, shown_name
from grader.model import Exercise, ExerciseResult, Program, Status, Verdict
from grader.reports.common import (
    MARKS,
    NEVER_RAN,
    Board,
    case_label,
    comment_sentence,
    compared_boards,
    compared_panels,
    distinct_failures,
    failure_kinds,
    given_panels,
    mark_cell,
    notes_as_read,
    some_of,
    svg_of,
)
from grader.reports.html.comments import place_comments
from grader.reports.html.gallery import free_pictures
from grader.reports.html.highlighting import Highlighter, line_start
from grader.reports.html.pages import environment

_MOST_FILES = 20
_MOST_CHARACTERS = 100_000
_TEACHERS_WORDS = {
    "Your output": "Printed",
    "Your result": "Result",
    "Your picture": "Drawn",
    "A small input that your program also gets wrong": "A small input that the program also gets wrong",
}

UnderLines = Mapping[tuple[str, int], Markup]
"""HTML to stand under a line of source, by the file's name and the line's number."""


class Listing(NamedTuple):
    name: str
    lines: list[Markup]
    is_cut: bool
    """Whether the file's end was left out."""


class WorkViews:
    """Renders pieces of a page. Make one and keep it: it holds the compiled templates and the lexers.

        views = WorkViews()
        views.stylesheet + views.failures(exercise, result) + views.sources(views.listings(result.program))

    A template that is loaded from `pages` can use the macros itself: `{% import "results.html" as show %}`.
    """

    def __init__(self, catalogue: Catalogue | None = None) -> None:
        """With a catalogue, the views speak to a student; without, to the teacher."""
        self.pages = environment(_TEACHERS_WORDS if catalogue is None else catalogue)
        header = say("The code cells of a notebook. Cells are counted from its top, text cells too.")
        self.pages.globals.update(
            MARKS=MARKS,
            NEVER_RAN=NEVER_RAN,
            Status=Status,
            Verdict=Verdict,
            compared_panels=compared_panels,
            given_panels=given_panels,
            free_pictures=free_pictures,
            compared_boards=compared_boards,
            board_rows=_board_rows,
            line_start=line_start,
            error_lines=_error_lines,
            svg=lambda sketch: Markup(svg_of(sketch, catalogue or {})),
            source_lines=partial(_source_lines, notebook_header=header.render(catalogue or {})),
            listing_title=lambda name, lines: shown_name(name, HEADER * _is_notebook(lines)),
            distinct_failures=distinct_failures,
            failure_kinds=failure_kinds,
            some_of=some_of,
            case_label=case_label,
            notes_as_read=notes_as_read,
            comment_sentence=comment_sentence,
            mark_cell=mark_cell,
            place_comments=place_comments,
        )
        self.macros = vars(self.pages.get_template("results.html").module)
        self._highlighter = Highlighter()

    @property
    def stylesheet(self) -> str:
        """All that the views need, with the colours as variables, for light and dark."""
        return "\n".join(self.pages.get_template(name).render() for name in ("base.css", "results.css"))

    def failures(self, exercise: Exercise, result: ExerciseResult) -> Markup:
        """The failed cases by verdict, then each different failure explained. Hidden cases too."""
        return Markup(self.macros["failures"](exercise, result))

    def listing(self, name: str, content: bytes) -> Listing:
        text = content.decode(errors="replace")
        lines = self._highlighter.lines(text[:_MOST_CHARACTERS], name)
        return Listing(name, lines, len(text) > _MOST_CHARACTERS)

    def listings(self, program: Program | None) -> list[Listing]:
        """Each source file, the main one first."""
        if program is None:
            return []
        return [self.listing(name, program.files[name]) for name in program.source_names[:_MOST_FILES]]

    def sources(self, listings: list[Listing], under_lines: UnderLines | None = None) -> Markup:
        """A line is found as `.listing[data-file="life.py"] [data-line="4"]`."""
        return Markup(self.macros["sources"](listings, under_lines or {}))


def _is_notebook(lines: list[Markup]) -> bool:
    return any(HEADER in line for line in lines[:1])


def _source_lines(name: str, lines: list[Markup], under_lines: UnderLines, notebook_header: str) -> Markup:
    items = []
    if is_notebook := _is_notebook(lines):
        lines = [lines[0].replace(HEADER, f"# {notebook_header}"), *lines[1:]]
    for number, line in enumerate(lines, 1):
        # Each cell counts its own lines, as its errors do.
        restart = " class=cell" * (is_notebook and (number == 1 or CELL_MARK in line))
        items += [f"<li data-line={number}{restart}>", line]
        if under := under_lines.get((name, number)):
            items.append(f"<div class=under>{escape(under)}</div>")
    return Markup("".join(items))


def _error_lines(error: str) -> Markup:
    """Words may wrap. Quoted code may not, or the carets would leave their place."""
    lines = map(escape, printable(error).split("\n"))
    return Markup("\n".join(line if line.startswith("   ") else f"<span>{line}</span>" for line in lines))


def _board_rows(board: Board, empty: str) -> Markup:
    """Made here because a template is too slow for hundreds of cells a case."""
    html = {}
    for cell, is_wrong in set().union(*board.rows):
        tag = "u" if cell == " " else "i" if cell == empty else "b"
        html[cell, is_wrong] = f"<{tag}{' class=wrong' * is_wrong}>{escape(printable(cell))}</{tag}>"
    return Markup("".join(f"<div>{''.join(map(html.__getitem__, row))}</div>" for row in board.rows))
