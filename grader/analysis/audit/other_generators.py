"""Where inputs can come from when an exercise names no generator."""

from collections.abc import Sequence
from typing import NamedTuple

from grader.kinds import has_free_wording
from grader.model import PYTHON, Case, Course, Exercise, Grid, Program, decoded_program, one_file_program

LEAST_BOARDS = 4
CELL_SIGNS = frozenset(".#*_-+@oOxX01")

FROM_GRID = """\
def generate(pick):
    rows, columns = pick.integer("rows", 1, {grid.max_size}), pick.integer("columns", 1, {grid.max_size})
    text = {grid.input!r}.replace("{{rows}}", str(rows)).replace("{{columns}}", str(columns))
    if "{{step}}" in text:
        text = text.replace("{{step}}", str(pick.integer("step", 0, {grid.max_step})))
    board = "\\n".join(pick.text("cells", columns, {grid.cells!r}) for _ in range(rows))
    return text.replace("{{board}}", board)
"""
FROM_BOARDS = """\
def generate(pick):
    heading, rows, columns = pick.one_of("shape", {shapes!r})
    return "\\n".join([heading, *(pick.text("cells", columns, {cells!r}) for _ in range(rows))])
"""


class InputOrigin(NamedTuple):
    generator: Program | None
    note: str = ""


def find_generator(course: Course, exercise: Exercise) -> InputOrigin:
    if exercise.generator:
        return InputOrigin(exercise.generator.program)
    if has_free_wording(exercise):
        return InputOrigin(None, "The wording is free, so the reference cannot answer new cases.")
    name = f"{exercise.id}-generator.py"
    if (path := course.root / "reference" / name).is_file():
        note = f"Inputs come from reference/{name}, which {exercise.file} does not name as its `generator`."
        return InputOrigin(
            decoded_program(PYTHON, name, {name: path.read_bytes()}, course.legacy_encoding), note
        )
    if exercise.grid and exercise.grid.input:
        return _from_grid(exercise.grid)
    return _from_boards(exercise.cases) or InputOrigin(
        None,
        "There is no generator, so no input is known to be valid beyond the cases. The audit cannot propose "
        "cases, check bounds or test students. A generator takes a few lines: see `grader audit --help`.",
    )


def _from_grid(grid: Grid) -> InputOrigin:
    note = (
        f"There is no generator, so inputs are made as `grid` describes: any board up to {grid.max_size} by "
        f"{grid.max_size}, and up to {grid.max_step} steps. Check that your statement allows them all."
    )
    return InputOrigin(one_file_program("generator.py", FROM_GRID.format(grid=grid)), note)


def _from_boards(cases: Sequence[Case]) -> InputOrigin | None:
    """Redraws the cells under the cases' own first lines, if they suggest that any board will do.

    The cases must all turn a board of two signs into another of the same shape, as a cellular automaton does.
    That leaves out mazes and other boards with rules, whose answers are paths or numbers.
    """
    shapes, boards = [], []
    for case in cases:
        heading, *board = case.input.splitlines() or [""]
        answer = (case.output or "").splitlines()
        widths = set(map(len, board + answer))
        if (
            case.question != case.input
            or case.args
            or case.files
            or len(widths) != 1
            or len(answer) != len(board)
        ):
            return None
        shapes.append((heading, len(board), widths.pop()))
        boards.append(board)
    cells = {
        cell
        for case, board in zip(cases, boards, strict=True)
        for cell in "".join(board) + (case.output or "")
    }
    cells.discard("\n")
    if len(cells) != 2 or not cells <= CELL_SIGNS or not _look_free(shapes, boards, cells):
        return None
    note = (
        "There is no generator. The cases look like boards that may hold any cells, so inputs were made by "
        "redrawing the cells under the same first lines: check that your statement allows that. "
        "No other size, shape or step count is known to be valid, so programs that go wrong only there "
        "STILL PASS. A generator takes a few lines: see `grader audit --help`."
    )
    signs = "".join(sorted(cells, key=lambda cell: (cell not in ".0_-", cell)))
    return InputOrigin(
        one_file_program("generator.py", FROM_BOARDS.format(shapes=sorted(set(shapes)), cells=signs)), note
    )


def _look_free(shapes: Sequence[tuple[str, int, int]], boards: Sequence[list[str]], cells: set[str]) -> bool:
    """No sign of a wall round the board, of a symmetric matrix, or of a fixed or stated count of cells."""
    if len(boards) < LEAST_BOARDS or {board[0][0] for board in boards if board[0]} != cells:
        return False
    if all(board == list(map("".join, zip(*board, strict=True))) for board in boards):
        return False
    for cell in cells:
        counts = ["".join(board).count(cell) for board in boards]
        stated = all(str(count) in shape[0].split() for count, shape in zip(counts, shapes, strict=True))
        if stated or len(set(counts)) < 3:
            return False
    return True
