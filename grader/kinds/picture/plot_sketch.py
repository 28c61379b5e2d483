"""A plot as reports show it: its data and labels, in a plain style of our own."""

import math
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from grader.base import snippet
from grader.kinds.picture.data import Chart, Label, Mark, Point
from grader.kinds.picture.paths import path_through, within_budget
from grader.kinds.picture.plot_items import Item
from grader.kinds.picture.plot_words import chart_words, value_text
from grader.kinds.picture.tick_names import BARS, names_on, places_of
from grader.model import MARKER, Caption, Outline, Sketch

WIDTH, HEIGHT = 340, 240
LEFT, RIGHT, TOP, BOTTOM = 62, 326, 28, 196
MOST_CHARTS = 4
MOST_RINGS = 200
IMAGE_CELLS = 48
COLOURS = ("#2b6cb0", "#dd8a1f", "#2f855a", "#6b46c1", "#7b5e3b", "#0f8b99", "#718096", "#8a9a1b")
GREY = "#8b95a3"


class Shown(NamedTuple):
    chart: Chart
    marked: Sequence[Item | Label] = ()
    is_wrong: bool = False
    """As a whole."""


def sketch_plot(charts: Sequence[Shown], wrong: Collection[int] = ()) -> Sketch:
    """One chart under another. Of many, those at the indexes `wrong` are shown first."""
    order = sorted(range(len(charts)), key=lambda index: not (index in wrong or charts[index].is_wrong))
    views = [View(charts[index], row * HEIGHT) for row, index in enumerate(sorted(order[:MOST_CHARTS]))]
    return Sketch(
        WIDTH,
        HEIGHT * max(len(views), 1),
        "#ffffff",
        tuple(outline for view in views for outline in view.outlines()),
        tuple(caption for view in views for caption in view.captions()),
        tuple(sentence for view in views for sentence in chart_words(view.chart)),
    )


class Axis:
    def __init__(self, chart: Chart, axis: int, start: float, end: float) -> None:
        self.start, self.end = start, end
        self.names = names_on(chart, axis)
        values = [place for mark in chart.marks for place in places_of(mark, axis)]
        for kind, numbers, *_ in chart.marks:
            if kind == BARS[axis]:
                values += [numbers[0] - numbers[1] / 2, numbers[0] + numbers[1] / 2]
            elif kind == ("upright", "level")[axis]:
                values += numbers
        self.is_empty, self.scale = not values, chart.scales[axis]
        self.is_log = chart.scales[axis] == "log" and max(values, default=0) > 0
        values = [self.scaled(value) for value in values if value > 0 or not self.is_log] or [0]
        margin = (max(values) - min(values)) / 20 or abs(values[0]) / 20 or 1
        self.low, self.high = min(values) - margin, max(values) + margin

    def scaled(self, value: float) -> float:
        return math.log10(max(value, 1e-300)) if self.is_log else value

    def place(self, value: float) -> float:
        share = (self.scaled(value) - self.low) / (self.high - self.low or 1)
        return self.start + (self.end - self.start) * min(max(share, 0), 1)

    def ticks(self) -> list[tuple[float, str]]:
        if self.is_empty:
            return []
        if self.names:
            names = list(self.names.items())[:: 1 + (len(self.names) - 1) // 8]
            return [
                (self.place(place), snippet(name, max(4, min(9, 46 // len(names))))) for place, name in names
            ]
        rough = max((self.high - self.low) / 5, 1 if self.is_log else 1e-300)
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(unit * factor for factor in (1, 2, 5, 10, 20) if unit * factor >= rough)
        first = math.ceil(self.low / step)
        values = [count * step for count in range(first, first + 6) if count * step <= self.high]
        values = [10 ** min(value, 300) if self.is_log else value for value in values]
        return [
            (self.place(value), value_text(value, self.scale))
            for value in values[:: 1 + (self.scale == "date")]
        ]


class View:
    def __init__(self, shown: Shown, top: int) -> None:
        self.chart, self.marked, self.is_wrong = shown
        self.top = top
        self.x, self.y = Axis(self.chart, 0, LEFT, RIGHT), Axis(self.chart, 1, top + BOTTOM, top + TOP)
        self.legend = [label.text for label in self.chart.labels if label.role == "legend"][:8]
        self.slices = [mark for mark in self.chart.marks if mark.kind == "slice"]

    def place(self, point: Sequence[float]) -> Point:
        return self.x.place(point[0]), self.y.place(point[1])

    def outlines(self) -> list[Outline]:
        frame = _rectangle((LEFT, self.top + TOP), (RIGHT, self.top + BOTTOM))
        drawn: list[Outline] = []
        for number, mark in enumerate(self.chart.marks):
            if mark.name in self.legend:
                number = self.legend.index(mark.name)
            drawn += self._mark(
                mark, COLOURS[number % len(COLOURS) if mark.kind not in BARS or mark.name else 0]
            )
        items = [item for item in self.marked if isinstance(item, Item)][:MOST_RINGS]
        halos = dict.fromkeys(path for item in items if (path := self._halo(item)))
        return [
            Outline(frame, MARKER, 3) if self.is_wrong else Outline(frame, GREY),
            *within_budget([*drawn, *self._pie()]),
            *([Outline("".join(halos), MARKER, 11, is_faint=True)] if halos else []),
        ]

    def _mark(self, mark: Mark, colour: str) -> Iterator[Outline]:
        if mark.kind == "points":
            yield from (Outline(path_through([self.place(point)]), colour, 5) for point in mark.points)
        elif mark.kind in BARS:
            yield Outline(self._bar(mark.kind, *mark.numbers), "#ffffff", 0.5, colour)
        elif mark.kind in ("level", "upright"):
            yield Outline(self._rule(mark.kind, mark.numbers[0]), colour, 1.5)
        elif mark.kind == "image":
            yield from self._image(mark)
        elif mark.kind == "area" and mark.points:
            yield Outline(path_through(list(map(self.place, mark.points))), fill=colour, is_faint=True)
        elif mark.points:
            pairs = zip(mark.numbers[::2], mark.numbers[1::2], strict=False)
            for is_gap, stretch in groupby(pairs, lambda pair: None in pair):
                if not is_gap:
                    path = path_through(list(map(self.place, stretch)))
                    yield Outline(path, colour, 1.8) if mark.kind == "line" else Outline(path, GREY)

    def _bar(self, kind: str, middle: float, width: float, low: float, high: float) -> str:
        corners = (middle - width / 2, low), (middle + width / 2, high)
        return _rectangle(*(self.place(corner[:: 1 if kind == "bar" else -1]) for corner in corners))

    def _rule(self, kind: str, value: float) -> str:
        x, y = self.place((value, value))
        return path_through(
            [(LEFT, y), (RIGHT, y)] if kind == "level" else [(x, self.y.start), (x, self.y.end)]
        )

    def _image(self, mark: Mark) -> Iterator[Outline]:
        columns, values = int(mark.numbers[2]), mark.numbers[3:]
        rows, known = len(values) // columns, [value for value in values if value is not None] or [0]
        low, span = min(known), max(known) - min(known) or 1
        down, across = (1 + (count - 1) // IMAGE_CELLS for count in (rows, columns))
        shades: dict[int, str] = {}
        for row in range(0, rows, down):
            for column in range(0, columns, across):
                if (value := values[row * columns + column]) is not None:
                    far = min(row + down, rows), min(column + across, columns)
                    cell = _rectangle(*(self._cell(*at, rows, columns) for at in ((row, column), far)))
                    shade = round(15 * (value - low) / span)
                    shades[shade] = shades.get(shade, "") + cell
        for shade, path in shades.items():
            yield Outline(path, "#" + f"{shade:x}" * 6, 0.4, "#" + f"{shade:x}" * 6)

    def _cell(self, row: float, column: float, rows: float, columns: float) -> Point:
        return LEFT + (RIGHT - LEFT) * column / columns, self.top + TOP + (BOTTOM - TOP) * row / rows

    def _around(self, share: float, radius: float) -> Point:
        x, y = self._cell(1, 1, 2, 2)
        return x + radius * math.cos(share * math.tau), y - radius * math.sin(share * math.tau)

    def _sectors(self) -> Iterator[tuple[Mark, float, list[Point]]]:
        """Each slice, where its middle lies, and its corners."""
        start = 0.0
        for mark in self.slices:
            share = mark.numbers[0]
            arc = [self._around(start + share * step / 24, 64) for step in range(25)]
            yield mark, start + share / 2, [self._around(0, 0), *arc, self._around(0, 0)]
            start += share

    def _pie(self) -> Iterator[Outline]:
        for number, (_, _, corners) in enumerate(self._sectors()):
            yield Outline(path_through(corners), "#ffffff", 1, COLOURS[number % len(COLOURS)])

    def _halo(self, item: Item) -> str:
        kind, numbers = item.kind, item.numbers
        if kind in ("line", "points", "area"):
            return path_through([self.place(numbers[:2]), self.place(numbers[-2:])])
        if kind in BARS:
            return self._bar(kind, numbers[0], 0, *numbers[1:])
        if kind == "image":
            image = next(mark.numbers for mark in self.chart.marks if mark.kind == "image")
            size = (len(image) - 3) // image[2], image[2]
            return path_through([self._cell(numbers[0] + 0.5, numbers[1] + 0.5, *size)])
        if kind == "slice":
            return "".join(path_through(path) for mark, _, path in self._sectors() if mark.numbers == numbers)
        return self._rule(kind, numbers[0]) if kind in ("level", "upright") else ""

    def captions(self) -> Iterator[Caption]:
        top, middle = self.top, (LEFT + RIGHT) / 2
        yield from (Caption(text, x, top + BOTTOM + 13, 10) for x, text in self.x.ticks())
        yield from (Caption(text, LEFT - 4, y + 3, 10, "end") for y, text in self.y.ticks())
        places = {"title": (middle, top + 19), "x": (middle, top + BOTTOM + 31), "y": (13, top + 112)}
        for role, (x, y) in places.items():
            if labels := [label for label in self.chart.labels if label.role == role]:
                text = snippet(" · ".join(label.text for label in labels), 32 if role == "y" else 48)
                caption = Caption(text, x, y, 12, is_upright=role == "y")
                yield caption._replace(colour=MARKER) if set(labels) & set(self.marked) else caption
        wrong = [label.text for label in self.marked if isinstance(label, Label) and label.role == "legend"]
        for number, name in enumerate(self.legend):
            colour = MARKER if name in wrong else COLOURS[number]
            yield Caption(
                f"■ {snippet(name, 24)}", LEFT + 6, top + TOP + 13 * number + 13, 10, "start", colour
            )
        for mark, share, _ in list(self._sectors())[:24]:
            left, base = self._around(share, 70)
            yield Caption(snippet(mark.name, 12), left, base + 3, 10, "start" if left > middle else "end")


def _rectangle(corner: Point, opposite: Point) -> str:
    (x, y), (far_x, far_y) = corner, opposite
    return f"M{x:.1f},{y:.1f}H{far_x:.1f}V{far_y:.1f}H{x:.1f}z"
