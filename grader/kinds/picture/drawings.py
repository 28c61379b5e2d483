"""Compares two turtle drawings by what is on the page."""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from grader.base import Message, say, snippet
from grader.judging import texts_match
from grader.kinds.picture.data import Drawing, Point, Stroke
from grader.kinds.picture.difference import Difference, point_text
from grader.kinds.picture.drawing_sketch import sketch_drawing, text_box
from grader.kinds.picture.raster import (
    FINEST_CELL,
    REACH,
    Box,
    Grid,
    Raster,
    box_around,
    length_within,
    shade_of,
)
from grader.model import Comparison

MOST_STEPS = 1_000_000
"""Of painting the expected drawing; for more, the grid is made coarser."""
MOST_STUDENTS_STEPS = 5 * MOST_STEPS
MOST_STEPS_FOR_ADVICE = 50_000
STRAY_CELLS = 2
SHORTEST_NAMED_LINE = 30
TEXT_REACH = 20
PATCHES_ACROSS = 80


class Mismatch(NamedTuple):
    """Sets of cells."""

    grid: Grid
    missing_lines: int
    extra_lines: int
    missing_fills: int
    extra_fills: int
    miscoloured: int


def in_pixels(drawing: Drawing, scale: Point) -> Drawing:
    """Of a stroke that is drawn again, only the last counts."""
    once = reversed(dict.fromkeys(reversed(drawing.strokes)))
    return _moved(
        drawing._replace(strokes=tuple(once), scale=scale), lambda x, y: (x * scale[0], y * scale[1])
    )


def is_blank(drawing: Drawing) -> bool:
    return all(stroke.colour == drawing.background for stroke in drawing.strokes)


def compare_drawings(
    expected: Drawing, actual: Drawing, comparison: Comparison, colours: bool
) -> Difference | None:
    wanted, given = in_pixels(expected, expected.scale), in_pixels(actual, expected.scale)
    if wanted == given:
        return None
    both = [*wanted.strokes, *given.strokes]
    box = box_around(_shapes(wanted))
    finest = max(FINEST_CELL, length_within(_shapes(wanted), box) / MOST_STEPS)
    whole = box_around([*_shapes(wanted), *_shapes(given)])
    # What lies far off needs a coarse grid, which would hide the details.
    is_near = max(whole.sides) <= max(1.25 * max(box.sides), 400)
    marked: tuple[list[Box], list[Box]] = [], []
    sentences: list[Message] = []
    for area in [whole] if is_near else [whole, box]:
        grid = Grid(area, finest)
        if length_within(_shapes(given), area) / grid.cell > MOST_STUDENTS_STEPS:
            message = say("The picture is too large to compare, so the teacher must judge it.")
            return Difference(message, is_certain=False)
        if found := _mismatch(wanted, given, grid, colours):
            sentences = [*_in_words(found, wanted, given)][:2]
            sentences += () if found.miscoloured else _likeness(wanted, given)
            marked = (
                _patches(grid, found.missing_lines | found.missing_fills),
                _patches(grid, found.extra_lines | found.extra_fills | found.miscoloured),
            )
            break
    if colours and shade_of(wanted.background) != shade_of(given.background):
        sentences.append(say("The background has the wrong colour."))
    for text in _missing_texts(wanted, given, comparison, colours):
        place = _place(text.points[0], wanted)
        sentences.append(
            say('The text "{text}" is missing at {place}.', text=snippet(text.text), place=place)
        )
        marked[0].append(text_box(text))
    if not sentences:
        return None
    sketches = (
        sketch_drawing(each, both, boxes) for each, boxes in zip((wanted, given), marked, strict=True)
    )
    return Difference(sentences[0], tuple(sentences[1:4]), True, *sketches)


def _shapes(drawing: Drawing) -> list[Stroke]:
    return [stroke for stroke in drawing.strokes if stroke.kind != "text"]


def _mismatch(wanted: Drawing, given: Drawing, grid: Grid, colours: bool) -> Mismatch | None:
    def beyond(cells: int, others: int) -> int:
        rest = cells and cells & ~grid.widened(others)
        return rest if rest.bit_count() > STRAY_CELLS else 0

    one, two = Raster(wanted, grid), Raster(given, grid)
    sets = [beyond(one.lines, two.traces), beyond(two.lines, one.traces)]
    sets += [beyond(one.filled, two.filled), beyond(two.filled, one.filled)]
    miscoloured = 0
    for shade in one.shades() | two.shades() if colours and not any(sets) else ():
        first, second = one.in_shade(shade), two.in_shade(shade)
        miscoloured |= beyond(first, second) | beyond(second, first)
    return (
        Mismatch(grid, sets[0], sets[1], sets[2], sets[3], miscoloured) if any(sets) or miscoloured else None
    )


def _in_words(found: Mismatch, wanted: Drawing, given: Drawing) -> Iterator[Message]:
    grid = found.grid

    def near(cells: int) -> str:
        flags = grid.flags(cells)
        middle = (flags.find("1") + flags.rfind("1")) // 2
        start = flags.find("1", middle - middle % grid.width)
        row, column = divmod((start + (flags + "0").find("0", start) - 1) // 2, grid.width)
        return _place((grid.left + (column + 0.5) * grid.cell, grid.bottom + (row + 0.5) * grid.cell), wanted)

    if found.missing_fills:
        yield say("A fill or a dot is missing near {place}.", place=near(found.missing_fills))
    if found.extra_fills:
        yield say("There is a fill or a dot too many near {place}.", place=near(found.extra_fills))
    if ends := _longest_line(wanted, grid, found.missing_lines):
        yield say("The line from {start} to {end} is missing, or part of it.", start=ends[0], end=ends[1])
    elif found.missing_lines and not found.missing_fills:
        yield say("A line is missing near {place}.", place=near(found.missing_lines))
    if ends := _longest_line(given, grid, found.extra_lines):
        yield say(
            "The line from {start} to {end} should not be there, or part of it.", start=ends[0], end=ends[1]
        )
    elif found.extra_lines and not found.extra_fills:
        yield say("There is a line too many near {place}.", place=near(found.extra_lines))
    if found.miscoloured:
        yield say("The colour is wrong near {place}.", place=near(found.miscoloured))


def _longest_line(drawing: Drawing, grid: Grid, cells: int) -> tuple[str, str] | None:
    """The ends of the straight line that has most of these cells."""
    if not cells:
        return None
    flags = grid.flags(cells)
    sides = [side for stroke in drawing.strokes if stroke.kind == "line" for side in pairwise(stroke.points)]
    counts = (
        (sum(flags[cell] == "1" for cell in grid.along(*map(grid.place, side))), -order, side)
        for order, side in enumerate(sides[:1000])
        if math.dist(*side) >= SHORTEST_NAMED_LINE
    )
    count, _, (start, end) = max(counts, default=(0, 0, ((0, 0), (0, 0))))
    return (_place(start, drawing), _place(end, drawing)) if count > STRAY_CELLS else None


def _place(pixel: Point, drawing: Drawing) -> str:
    """In the program's own coordinates, to about a pixel."""
    x, y = (
        round(at / scale, math.ceil(math.log10(abs(scale))))
        for at, scale in zip(pixel, drawing.scale, strict=True)
    )
    return point_text((x, y))


def _patches(grid: Grid, cells: int) -> list[Box]:
    """A few boxes that cover the cells."""
    size = max(grid.width, grid.height) // PATCHES_ACROSS + 1
    flags, side, boxes = grid.flags(cells), size * grid.cell, []
    for row in range(0, grid.height if cells else 0, size):
        merged = 0
        for start in range(row * grid.width, min(row + size, grid.height) * grid.width, grid.width):
            merged |= int(flags[start : start + grid.width], 2)
        line, bottom = f"{merged:0{grid.width}b}", grid.bottom + row * grid.cell
        hits = "".join("01"["1" in line[start : start + size]] for start in range(0, grid.width, size)) + "0"
        end = 0
        while (start := hits.find("1", end)) >= 0:
            end = hits.find("0", start)
            boxes.append(Box(grid.left + start * side, bottom, grid.left + end * side, bottom + side))
    return boxes


def _likeness(wanted: Drawing, given: Drawing) -> Iterator[Message]:
    """Where the shape is right, and only lies otherwise."""
    box, own = box_around(_shapes(wanted)), box_around(_shapes(given))
    if not (min(max(box.sides), max(own.sides)) > 0 and len(given.strokes) < 1000):
        return
    if max(length_within(wanted.strokes, box), length_within(given.strokes, own)) > MOST_STEPS_FOR_ADVICE:
        return
    grid, factor = Grid(box), max(box.sides) / max(own.sides)
    is_resized = abs(max(box.sides) - max(own.sides)) > REACH * FINEST_CELL
    turns = [(a, 0, 0, d) for a in (1, -1) for d in (1, -1)] + [
        (0, b, c, 0) for b in (1, -1) for c in (1, -1)
    ]
    for a, b, c, d in turns[:1] if is_resized else turns:
        turned = _moved(given, _linear(a * factor, b * factor, c * factor, d * factor))
        there = box_around(_shapes(turned))
        dx, dy = box.left - there.left, box.bottom - there.bottom
        if math.dist(box.sides, there.sides) > REACH:
            continue
        if _mismatch(wanted, _moved(turned, _linear(1, 0, 0, 1, dx, dy)), grid, colours=False):
            continue
        if is_resized:
            yield say("The shape is right, but its size is not. Check the lengths.")
        else:
            yield say(
                "The shape is right, but it is moved or turned. Check where it starts, and left and right."
            )
        return


def _linear(a: float, b: float, c: float, d: float, dx: float = 0, dy: float = 0) -> Callable[..., Point]:
    return lambda x, y: (a * x + b * y + dx, c * x + d * y + dy)


def _moved(drawing: Drawing, move: Callable[..., Point]) -> Drawing:
    strokes = (each._replace(points=tuple(move(*point) for point in each.points)) for each in drawing.strokes)
    return drawing._replace(strokes=tuple(strokes))


def _missing_texts(
    wanted: Drawing, given: Drawing, comparison: Comparison, colours: bool
) -> Iterator[Stroke]:
    """Fonts differ between computers, so a text need only be near its place. Other texts do no harm."""

    def texts(drawing: Drawing) -> list[Stroke]:
        return [each for each in drawing.strokes if each.text and each.colour != drawing.background]

    def are_near(one: Box, two: Box) -> bool:
        gaps = one.left - two.right, two.left - one.right, one.bottom - two.top, two.bottom - one.top
        return max(gaps) <= TEXT_REACH

    written = [(each, text_box(each)) for each in texts(given)]
    for text in texts(wanted):
        box = text_box(text)
        if not any(
            are_near(box, other_box)
            and texts_match(text.text, other.text, comparison)
            and not (colours and shade_of(text.colour) != shade_of(other.colour))
            for other, other_box in written
        ):
            yield text
