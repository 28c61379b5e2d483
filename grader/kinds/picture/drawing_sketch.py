"""A turtle drawing as reports show it."""

from collections.abc import Sequence

from grader.base import Message, say, snippet
from grader.kinds.picture.data import Drawing, Point, Stroke
from grader.kinds.picture.difference import point_text
from grader.kinds.picture.paths import path_through, within_budget
from grader.kinds.picture.raster import Box, box_around
from grader.model import MARKER, Caption, Outline, Sketch

SIDE = 300
MARGIN = 16
MOST_TEXTS = 400
_ANCHORS = {"left": "start", "center": "middle", "right": "end"}


def text_box(text: Stroke) -> Box:
    (x, y), width = text.points[0], 0.7 * text.size * len(text.text)
    left = x - width * {"left": 0, "center": 0.5, "right": 1}[text.align]
    return Box(left, y, left + width, y + 1.5 * text.size)


def sketch_drawing(drawing: Drawing, in_view: Sequence[Stroke], marked: Sequence[Box] = ()) -> Sketch:
    """`drawing` is in pixels. The view holds the strokes `in_view`, so that two sketches can share one."""
    boxes = (text_box(each) for each in in_view if each.kind == "text")
    view = box_around([*in_view, *(Stroke("line", "", 0, (box[:2], box[2:])) for box in boxes)])
    zoom = min(2, SIDE / max(*view.sides, 1))
    width, height = (max(round(side * zoom), SIDE // 3) + 2 * MARGIN for side in view.sides)

    def place(point: Point) -> Point:
        x, y = point[0] - (view.left + view.right) / 2, point[1] - (view.bottom + view.top) / 2
        return width / 2 + x * zoom, height / 2 - y * zoom

    outlines, captions = [], []
    for stroke in drawing.strokes:
        points, size = list(map(place, stroke.points)), round(min(max(stroke.size * zoom, 1), 4 * SIDE), 1)
        if stroke.kind == "text":
            x, y = points[0]
            anchor = _ANCHORS[stroke.align]
            captions.append(Caption(stroke.text, x, y - size / 3, size * 4 / 3, anchor, stroke.colour))
        elif stroke.kind == "fill":
            outlines.append(Outline(path_through(points), fill=stroke.colour))
        else:
            outlines.append(Outline(path_through(points), stroke.colour, size))
    corners = (((b.left, b.bottom), (b.right, b.bottom), (b.right, b.top), (b.left, b.top)) for b in marked)
    halo = "".join(path_through(list(map(place, each))) + "z" for each in corners)
    outlines = within_budget(outlines) + ([Outline(halo, MARKER, 5, MARKER, is_faint=True)] if halo else [])
    return Sketch(
        width, height, drawing.background, tuple(outlines), tuple(captions[:MOST_TEXTS]), _in_words(drawing)
    )


def _in_words(drawing: Drawing) -> tuple[Message, ...]:
    if not drawing.strokes:
        return ()
    box = box_around(drawing.strokes)
    low, high = (
        point_text((x / drawing.scale[0], y / drawing.scale[1]))
        for x, y in ((round(box.left), round(box.bottom)), (round(box.right), round(box.top)))
    )
    kinds = [stroke.kind for stroke in drawing.strokes]
    summary = say(
        "A drawing between {low} and {high}. Strokes: {lines}, fills: {fills}, dots: {dots}.",
        low=low,
        high=high,
        lines=sum(len(stroke.points) - 1 for stroke in drawing.strokes if stroke.kind == "line"),
        fills=kinds.count("fill"),
        dots=kinds.count("dot"),
    )
    texts = ", ".join(stroke.text for stroke in drawing.strokes if stroke.text)
    return summary, *([say("Text: {text}", text=snippet(texts, 200))] if texts else [])
