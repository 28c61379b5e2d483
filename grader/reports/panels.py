"""What is shown of a case (its data, the answer, the program's output), before it becomes text or HTML."""

from __future__ import annotations

from typing import NamedTuple

from grader.model.exercise import Case, Exercise, Whitespace
from grader.model.message import Message, say
from grader.model.results import CaseResult, Excerpt

_MOST_LINES = 24
_NEARBY_LINES = 5
_LONGEST_LINE = 400
_MOST_FILES = 5


class Panel(NamedTuple):
    label: Message
    text: Excerpt

    @property
    def omission(self) -> Message | None:
        shown = len(self.text.lines)
        if shown >= self.text.total_lines:
            return None
        first = self.text.first_line
        last = first + shown - 1
        return say("Lines {first}-{last} of {total}", first=first, last=last, total=self.text.total_lines)


class Board(NamedTuple):
    label: Message
    rows: list[list[tuple[str, bool]]]
    """Each cell, and whether it is marked: printed but wrong, or expected but missing."""


def excerpt_of(text: str, most_lines: int = _MOST_LINES) -> Excerpt:
    if not text:
        return Excerpt(())
    text = text.removesuffix("\n")
    lines = (line.removesuffix("\r") for line in text.split("\n", most_lines)[:most_lines])
    shown = tuple(line if len(line) <= _LONGEST_LINE else line[:_LONGEST_LINE] + "..." for line in lines)
    return Excerpt(shown, total_lines=text.count("\n") + 1)


def given_panels(case: Case) -> list[Panel]:
    """Everything that the program is given."""
    panels = []
    if case.call is not None:
        panels.append(Panel(say("Call"), excerpt_of(case.call)))
    if case.args:
        import shlex

        panels.append(Panel(say("Arguments"), excerpt_of(shlex.join(case.args))))
    if case.input:
        panels.append(Panel(say("Input"), excerpt_of(case.input)))
    for name, content in list(case.files.items())[:_MOST_FILES]:
        text = content.decode("utf-8", "backslashreplace")
        panels.append(Panel(say("File {name}", name=name), excerpt_of(text)))
    return panels


def answer_panels(case: Case) -> list[Panel]:
    """Everything that the program should give back."""
    answers = [
        (say("Output"), case.output if case.output or not case.output_files else None),
        (say("Returns"), case.returns),
        (say("Raises"), case.raises),
        *((say("Writes the file {name}", name=name), text) for name, text in case.output_files.items()),
        (say("Exit status"), str(case.exit_status) if case.exit_status else None),
    ]
    return [Panel(label, excerpt_of(text)) for label, text in answers if text is not None]


def expected_label(exercise: Exercise) -> Message:
    return say("One right answer") if exercise.checker or exercise.withheld_checker else say("Expected")


def compared_panels(exercise: Exercise, case: Case, result: CaseResult) -> list[Panel]:
    actual = say("Your result") if case.call is not None or case.output_files else say("Your output")
    pairs = ((expected_label(exercise), result.expected), (actual, result.actual))
    return [Panel(label, _near_mark(text)) for label, text in pairs if text is not None]


def _near_mark(text: Excerpt) -> Excerpt:
    if len(text.lines) <= _MOST_LINES:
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
    wanted, printed = compared_panels(exercise, case, result)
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
