"""The animation's boards: the input made from a drawing, and the frame read from the output."""

import re
from collections.abc import Sequence

from grader.base import Message, say
from grader.model import Exercise, Grid

_FIELD = r"\{(\w+)\}"
# A pattern on an unbounded plane may outgrow the board that was drawn.
_MOST_GROWTH = 5


def input_for(grid: Grid, board: Sequence[str], step: int) -> str:
    values = {"rows": len(board), "columns": len(board[0]), "step": step, "board": "\n".join(board)}
    return re.sub(_FIELD, lambda name: str(values[name[1]]), grid.input)


def frame_in(output: str, exercise: Exercise, drawn: Sequence[str]) -> list[str] | Message:
    """Its rows, or why it is no frame of that drawing."""
    grid = exercise.grid
    assert grid is not None
    rows = _rows(output, grid)
    if not rows or not set(grid.cells).issuperset("".join(rows)):
        return say("The output is not a board made of these characters: {cells}", cells=grid.cells)
    examples = [(case.input, _rows(case.output, grid)) for case in exercise.cases if case.output]
    if not _is_even(rows) and all(_is_even(answer) for _, answer in examples):
        return say("The output is not a board: its rows differ in length.")
    keeps_size = examples and all(
        _size(_board_of(given, grid)) == _size(answer) for given, answer in examples
    )
    is_drawable = max(_size(rows)) <= _MOST_GROWTH * grid.max_size
    if not is_drawable or (keeps_size and " " not in grid.cells and _size(rows) != _size(drawn)):
        return say(
            "The output is not a board of the size that you drew: it is {actual}, not {expected}.",
            actual="{} x {}".format(*_size(rows)),
            expected="{} x {}".format(*_size(drawn)),
        )
    return rows


def _rows(text: str, grid: Grid) -> list[str]:
    lines = text.replace("\r\n", "\n").strip("\n").split("\n")
    if " " in grid.cells:
        return [line.ljust(max(map(len, lines))) for line in lines if any(lines)]
    return ["".join(line.split()) for line in text.strip().splitlines()]


def _board_of(given: str, grid: Grid) -> list[str]:
    """The one that a case's input holds, if that follows the pattern."""
    parts = re.split(_FIELD, grid.input.strip())
    parts[::2] = map(re.escape, parts[::2])
    parts[1::2] = ("(.*)" if name == "board" else r"\d+" for name in parts[1::2])
    found = re.fullmatch("".join(parts), given.strip(), re.DOTALL)
    return _rows(found[1], grid) if found and found.groups() else []


def _is_even(rows: Sequence[str]) -> bool:
    return len(set(map(len, rows))) <= 1


def _size(rows: Sequence[str]) -> tuple[int, int]:
    return len(rows), max(map(len, rows), default=0)
