"""The parts of a plot, in words."""

from collections.abc import Mapping, Sequence
from datetime import datetime, time, timedelta

from grader.base import Message, say, snippet, verbatim
from grader.kinds.picture.data import Chart
from grader.kinds.picture.difference import number_text
from grader.kinds.picture.plot_items import Item, items_of
from grader.kinds.picture.tick_names import BARS, FIRST_DAY

MOST_LISTED = 6
MOST_DAYS = 700_000
IMAGE_SIDE = 128
"""To which the harness shrinks an image."""
ROLES = {
    "title": say("The title"),
    "x": say("The label of the x axis"),
    "y": say("The label of the y axis"),
    "legend": say("The legend"),
}


def value_text(value: float, scale: str) -> str:
    if scale != "date" or abs(value) > MOST_DAYS:
        return number_text(value, 7)
    moment = datetime.combine(FIRST_DAY, time()) + timedelta(minutes=round(value * 24 * 60))
    return moment.isoformat(" ", "minutes").removesuffix(" 00:00")


def telling_item(items: Sequence[Item], others: Mapping[str, Sequence[Item]]) -> Item:
    """The first; of a line, the corner that the other chart's lines do not have, if there is one."""
    first = items[0]
    if first.kind != "line":
        return first
    corners = {other.numbers[start : start + 2] for other in others.get("line", ()) for start in (0, 2)}
    own = [corner for corner in (first.numbers[:2], first.numbers[2:]) if corner not in corners]
    return first._replace(numbers=own[0]) if len(own) == 1 else first


def item_text(item: Item, chart: Chart) -> Message:
    def on_axis(axis: int, place: float) -> str:
        return snippet(dict(chart.names[axis]).get(place) or value_text(place, chart.scales[axis]))

    numbers = item.numbers
    if item.kind in ("line", "points", "area"):
        pairs = list(zip(numbers[::2], numbers[1::2], strict=True))
        points = ", ".join(f"({on_axis(0, x)}, {on_axis(1, y)})" for x, y in pairs[:MOST_LISTED])
        points += ", …" * (len(pairs) > MOST_LISTED)
        if item.kind == "area":
            return say("an area with a corner at {points}", points=points)
        if item.kind == "line":
            return say("a line through {points}", points=points)
        return say("a point at {points}", points=points)
    if item.kind in BARS:
        place, low, high = on_axis(BARS.index(item.kind), numbers[0]), *map(number_text, numbers[1:])
        if item.kind == "bar":
            return say("a bar at {place}, from {low} to {high}", place=place, low=low, high=high)
        return say("a horizontal bar at {place}, from {low} to {high}", place=place, low=low, high=high)
    if item.kind == "slice":
        return say("a slice of {percent}%", percent=number_text(100 * numbers[0], 4))
    if item.kind == "box":
        return say("a box plot of {numbers}", numbers=", ".join(map(number_text, numbers)))
    if item.kind == "image":
        row, column, rows, columns = map(int, numbers[:4])
        return say(
            "an image of {rows} by {columns}, with {value} at {place}",
            rows=rows,
            columns=columns,
            value=number_text(numbers[4]),
            place=f"[{row * rows // min(rows, IMAGE_SIDE)}, {column * columns // min(columns, IMAGE_SIDE)}]",
        )
    if item.kind == "unread":
        return say("something that the grader cannot read")
    return say("a line at {axis} = {value}", axis="xy"[item.kind == "level"], value=number_text(numbers[0]))


def chart_words(chart: Chart) -> list[Message]:
    paths = [mark for mark in chart.marks if mark.kind in ("line", "points", "area")]
    items = [Item(mark.kind, sum(mark.points[: MOST_LISTED + 1], ()), "", 0) for mark in paths]
    for kind, some in items_of(chart._replace(marks=tuple(m for m in chart.marks if m not in paths))).items():
        items += some[: 1 if kind == "image" else MOST_LISTED + 1]
    labels = [say("{label}: {text}", label=ROLES[label.role], text=label.text) for label in chart.labels]
    more = [verbatim("…")] * (len(items) > MOST_LISTED)
    return [*labels[:MOST_LISTED], *(item_text(item, chart) for item in items[:MOST_LISTED]), *more]
