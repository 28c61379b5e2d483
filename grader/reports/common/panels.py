"""The expected answer beside the program's, as two panels or two boards."""

from typing import NamedTuple

from grader.base import Message, say
from grader.kinds import MOST_LINES, Panel, kind_of
from grader.model import Case, CaseResult, Excerpt, Exercise, Whitespace

_NEARBY_LINES = 5


class Board(NamedTuple):
    label: Message
    rows: list[list[tuple[str, bool]]]
    """Each cell, and whether it is marked: printed but wrong, or expected but missing."""

    @property
    def width(self) -> int:
        return max(map(len, self.rows))


def expected_label(exercise: Exercise) -> Message:
    return say("One right answer") if exercise.checker or exercise.withheld_checker else say("Expected")


def given_panels(exercise: Exercise, case: Case) -> list[Panel]:
    return [*kind_of(case).data_panels(exercise, case), *kind_of(case).given_panels(case)]


def expected_panels(exercise: Exercise, case: Case) -> list[Panel]:
    """The answer's panels, for showing beside what a program gave."""
    panels = kind_of(case).answer_panels(case)
    labels = {say("Output"): expected_label(exercise), say("Picture"): say("Expected picture")}
    return [panel._replace(label=labels.get(panel.label, panel.label)) for panel in panels]


def compared_panels(exercise: Exercise, case: Case, result: CaseResult) -> list[Panel]:
    actual = say("Your result") if case.output_files else kind_of(case).result_label
    if case.draws and (
        not case.checks_output or any(e and e.sketch for e in (result.expected, result.actual))
    ):
        actual = say("Your picture")
    pairs = (
        (expected_label(exercise), result.expected),
        (actual, result.actual),
        (say("What was printed"), result.printed),
    )
    files = expected_panels(exercise, case) if case.output_files and result.expected is None else []
    return files + [Panel(label, _near_mark(text)) for label, text in pairs if text is not None]


def _near_mark(text: Excerpt) -> Excerpt:
    if len(text.lines) <= MOST_LINES or text.sketch:
        return text
    start = max(text.mark[0] - _NEARBY_LINES, 0) if text.mark else 0
    mark = text.mark and (text.mark[0] - start, text.mark[1])
    return Excerpt(
        text.lines[start : start + 2 * _NEARBY_LINES + 1], text.first_line + start, text.total_lines, mark
    )


def compared_boards(exercise: Exercise, case: Case, result: CaseResult) -> list[Board]:
    """The two boards; or none, unless the output is a whole board and some cell of it is wrong."""
    has_one_answer = not (exercise.checker or exercise.withheld_checker)
    if not (exercise.grid and has_one_answer and result.expected and result.actual):
        return []
    expected, actual = (_board_rows(exercise, text) for text in (result.expected, result.actual))
    cells = set(exercise.grid.cells).union(*expected)
    if not expected or not actual or expected == actual or not cells.issuperset("".join(actual)):
        return []
    wanted, printed, *_ = compared_panels(exercise, case, result)
    return [
        Board(
            wanted.label, [[(cell, not other) for cell, other in row] for row in _paired(expected, actual)]
        ),
        Board(
            printed.label,
            [[(cell, cell != other) for cell, other in row] for row in _paired(actual, expected)],
        ),
    ]


def _board_rows(exercise: Exercise, text: Excerpt) -> list[str]:
    if len(text.lines) < text.total_lines:
        return []
    whole = "\n".join(text.lines)
    if exercise.compare.whitespace in (Whitespace.NORMALIZE, Whitespace.ANY):
        return [" ".join(line.split()) for line in whole.strip().splitlines()]
    return [line.rstrip() for line in whole.rstrip().splitlines()]


def _paired(rows: list[str], others: list[str]) -> list[list[tuple[str, str]]]:
    """Each cell with the other board's cell at its place, or with nothing."""
    others = others + [""] * (len(rows) - len(others))
    return [
        [(cell, other[column : column + 1]) for column, cell in enumerate(row)]
        for row, other in zip(rows, others, strict=False)
    ]
