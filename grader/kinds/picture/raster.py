"""Paints a drawing on a fine grid, so that only what ends up on the page counts.

A set of cells is one large integer, with a bit for each; that makes pure Python quick enough.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from grader.kinds.picture.data import Drawing, Point, Stroke

FINEST_CELL = 0.5
MOST_CELLS_ACROSS = 1200
REACH = 3
"""In cells: how far apart two things may be, and still be the same."""
MARGIN = 4 * REACH
WIDEST_LINE = 10
"""A wider pen in the background's colour wipes fills out too."""
SMALL_COVER = 40
"""A line may as well pass under a dot or a stamp of this size as over it."""
PAPER = 255
Span = tuple[int, int]


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def sides(self) -> Point:
        return self.right - self.left, self.top - self.bottom


def box_around(strokes: Iterable[Stroke]) -> Box:
    corners = [
        (x + reach, y + reach)
        for stroke in strokes
        for reach in ((-stroke.size / 2, stroke.size / 2) if stroke.kind == "dot" else (0,))
        for x, y in stroke.points
    ]
    xs, ys = zip(*corners or [(0, 0)], strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def length_within(strokes: Iterable[Stroke], box: Box) -> float:
    """What painting them costs, at most."""
    longest = max(box.sides)
    return sum(
        min(stroke.size, longest) + sum(min(math.dist(*side), longest) for side in pairwise(stroke.points))
        for stroke in strokes
    )


class Grid:
    def __init__(self, box: Box, finest: float = FINEST_CELL) -> None:
        self.cell = max(finest, max(box.sides) / MOST_CELLS_ACROSS)
        # Off the round numbers, where rounding errors would decide which cell a point is in.
        self.left, self.bottom = (start - (MARGIN + 0.27) * self.cell for start in box[:2])
        self.width, self.height = (int(side / self.cell) + 2 * MARGIN for side in box.sides)
        self.size = self.width * self.height

    def place(self, point: Point) -> Point:
        return (point[0] - self.left) / self.cell, (point[1] - self.bottom) / self.cell

    def widened(self, cells: int) -> int:
        for shift in (1, self.width):
            for _ in range(REACH):
                cells |= cells << shift | cells >> shift
        return cells

    def flags(self, cells: int) -> str:
        """A digit for each cell, row by row from the bottom."""
        return f"{cells:0{self.size}b}"

    def spans(self, corners: Sequence[Point]) -> Iterator[Span]:
        """The cells in a polygon. Where it covers a place twice there is a hole, as under Tk."""
        crossings = defaultdict(list)
        for side in pairwise([*corners, corners[0]]):
            (x, low), (other_x, high) = side if side[0][1] < side[1][1] else side[::-1]
            for row in range(max(math.ceil(low - 0.5), 0), min(math.ceil(high - 0.5), self.height)):
                crossings[row].append(x + (other_x - x) * (row + 0.5 - low) / (high - low))
        for row, xs in crossings.items():
            ends = [row * self.width + min(max(math.ceil(x - 0.5), 0), self.width) for x in sorted(xs)]
            yield from zip(ends[::2], ends[1::2], strict=False)

    def disc(self, centre: Point, radius: float) -> Iterator[Span]:
        count = 8 + min(int(radius), 64)
        turns = (math.tau * corner / count for corner in range(count))
        return self.spans(
            [(centre[0] + radius * math.cos(t), centre[1] + radius * math.sin(t)) for t in turns]
        )

    def band(self, points: Sequence[Point], radius: float) -> Iterator[Span]:
        """The cells under a line of this half width."""
        for point in points:
            yield from self.disc(point, radius)
        for (x, y), (to_x, to_y) in pairwise(points):
            if length := math.hypot(to_x - x, to_y - y):
                dx, dy = (y - to_y) * radius / length, (to_x - x) * radius / length
                yield from self.spans(
                    [(x + dx, y + dy), (to_x + dx, to_y + dy), (to_x - dx, to_y - dy), (x - dx, y - dy)]
                )

    def along(self, start: Point, end: Point) -> list[int]:
        """The cells on a line."""
        (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
        first, last = 0.0, 1.0
        for at, change, size in ((x, dx, self.width), (y, dy, self.height)):
            if change:
                enters, leaves = sorted((-at / change, (size - 1 - at) / change))
                first, last = max(first, enters), min(last, leaves)
            elif not 0 <= at < size:
                return []
        if first > last:
            return []
        x, y, dx, dy = x + dx * first, y + dy * first, dx * (last - first), dy * (last - first)
        count = int(min(max(abs(dx), abs(dy)), self.width + self.height)) + 1
        dx, dy, width = dx / count, dy / count, self.width
        cells = [int(y + dy * step) * width + int(x + dx * step) for step in range(count + 1)]
        return cells if min(cells[0], cells[-1]) >= 0 and max(cells[0], cells[-1]) < self.size else []


class Raster:
    """A line is only its middle, so its width does not count."""

    def __init__(self, drawing: Drawing, grid: Grid) -> None:
        self.grid = grid
        self.ink, self.paint = bytearray(grid.size), bytearray([PAPER]) * grid.size
        self.patches = bytearray(grid.size)
        """Tells fills apart, whatever their colours."""
        self.beneath = bytearray(grid.size)
        """The ink under small covers."""
        self.count = 0
        for stroke in drawing.strokes:
            self._add(stroke, PAPER if stroke.colour == drawing.background else shade_of(stroke.colour))
        self.filled = _cells(self.paint, set(range(PAPER))) if self.count else 0
        inked = _cells(self.ink, set(range(1, PAPER)))
        self.lines = self.traces = inked
        """What can be seen of lines and edges; and that with what other colours would have shown."""
        if self.filled:
            seen = _cells(self.ink, set(range(1, PAPER + 1))) & _unlike(self.ink, self.paint)
            self.lines = seen | self._edges(self.paint)
            self.traces = self.lines | inked | self._edges(self.patches)
            self.traces |= _cells(self.beneath, set(range(1, PAPER)))

    def _add(self, stroke: Stroke, shade: int) -> None:
        grid = self.grid
        points, radius = [grid.place(point) for point in stroke.points], stroke.size / 2 / grid.cell
        is_small = stroke.kind != "line" and shade != PAPER and max(box_around([stroke]).sides) <= SMALL_COVER
        if stroke.kind == "fill":
            self._cover(grid.spans(points), shade, is_small)
        elif stroke.kind == "dot" or (stroke.kind == "line" and len(set(points)) == 1):
            self._cover(grid.disc(points[0], max(radius, 1)), shade, is_small)
        elif stroke.kind == "line" and shade == PAPER and stroke.size > WIDEST_LINE:
            self._cover(grid.band(points, radius), shade)
        elif stroke.kind == "line":
            ink = self.ink
            for start, end in grid.band(points, radius + REACH / 2) if shade == PAPER else ():
                ink[start:end] = bytes(end - start)
            for side in pairwise(points):
                for cell in grid.along(*side):
                    ink[cell] = shade

    def _cover(self, spans: Iterable[Span], shade: int, is_small: bool = False) -> None:
        self.count += 1
        colour, patch = bytes([shade]), bytes([0 if shade == PAPER else 1 + self.count % 255])
        for start, end in spans:
            size = end - start
            if not is_small or any(self.ink[start:end]):
                self.beneath[start:end] = self.ink[start:end] if is_small else bytes(size)
            self.ink[start:end], self.paint[start:end] = bytes(size), colour * size
            self.patches[start:end] = patch * size

    def _edges(self, plane: bytearray) -> int:
        across, up = (_unlike(plane, plane[shift:] + plane[-shift:]) for shift in (1, self.grid.width))
        return across | up

    def shades(self) -> set[int]:
        return {shade for shade in range(1, PAPER) if shade in self.ink or shade in self.paint}

    def in_shade(self, shade: int) -> int:
        return _cells(self.ink, {shade}) | _cells(self.paint, {shade})


def shade_of(colour: str) -> int:
    """From 1 to 125: five levels of red, green and blue."""
    red, green, blue = ((level + 31) // 64 for level in bytes.fromhex(colour[1:]))
    return 1 + red * 25 + green * 5 + blue


def _cells(plane: bytes | bytearray, values: set[int]) -> int:
    return int(plane.translate(bytes(b"01"[value in values] for value in range(256))), 2)


def _unlike(one: bytearray, other: bytearray) -> int:
    changes = int.from_bytes(one, "big") ^ int.from_bytes(other, "big")
    return _cells(changes.to_bytes(len(one), "big"), set(range(1, 256)))
