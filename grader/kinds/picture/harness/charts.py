"""Reads a matplotlib figure as plain data: `kinds/picture/data.py` says which."""

from __future__ import annotations

import math
import sys
from itertools import pairwise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    Mark = dict[str, Any]

AUTOMATIC, DECORATION, BIN, BOXES = "_grader_automatic", "_grader_decoration", "_grader_bin", "_grader_boxes"
"""Attributes in which `figures` notes how a thing came to be."""
LONGEST_TEXT = 200
IMAGE_SIDE = 128
UNREAD: Mark = {"kind": "unread", "numbers": []}


def read_figure(figure: Any) -> list[dict[str, Any]]:
    """Its charts. Axes that lie on each other, as twins do, are one."""
    stacks: dict[object, list[Any]] = {}
    for axes in (*figure.axes, *(inset for each in figure.axes for inset in each.child_axes)):
        if axes.get_visible() and not hasattr(axes, "_colorbar"):
            place = tuple(axes.get_position(original=True).bounds) if axes in figure.axes else axes
            stacks.setdefault((axes.figure, place), []).append(axes)
    charts = [read_chart(figure, stack) for stack in stacks.values()]
    return [chart for chart in charts if chart["marks"]]


def read_chart(figure: Any, stack: list[Any]) -> dict[str, Any]:
    legends = [legend for legend in (*(axes.get_legend() for axes in stack), *figure.legends) if legend]
    marks = [mark for axes in stack for mark in read_marks(axes, legends)]
    texts = {
        "title": [title for axes in stack for title in (axes.title, axes._left_title, axes._right_title)],
        "x": [axes.xaxis.label for axes in stack],
        "y": [axes.yaxis.label for axes in stack],
    }
    for role, whole in zip(texts, (figure._suptitle, figure._supxlabel, figure._supylabel), strict=True):
        texts[role] += [whole] if whole else []
    labels = [(role, text, text) for role in texts for text in texts[role]]
    labels += [("legend", text, legend) for legend in legends for text in legend.get_texts()]
    first = stack[0]
    return {
        "marks": marks,
        "labels": [
            [role, words(text.get_text()), not getattr(owner, AUTOMATIC, False)]
            for role, text, owner in labels
            if words(text.get_text())
        ],
        "names": [tick_names(first.xaxis), tick_names(first.yaxis)],
        "scales": ["polar" if first.name == "polar" else scale_of(first.xaxis), scale_of(first.yaxis)],
    }


def read_marks(axes: Any, legends: list[Any]) -> Iterator[Mark]:
    caps = [cap for each in axes.containers if is_a(each, "ErrorbarContainer") for cap in each.lines[1]]
    artists = (*axes.images, *axes.patches, *axes.collections, *axes.lines, *axes.tables, *axes.artists)
    bars: set[object] = set()
    for artist in artists:
        if not artist.get_visible() or artist in caps:
            continue
        try:
            marks = list(read_artist(axes, artist)) if axes.name != "3d" else [UNREAD]
            name = name_of(artist, legends)
        except Exception:  # Another matplotlib, or an artist of the program's own.
            marks, name = [UNREAD], ""
        for mark in marks:
            if mark["kind"].endswith("bar"):  # One that is drawn twice is there once.
                if (bar := (mark["kind"], *mark["numbers"])) in bars:
                    continue
                bars.add(bar)
            if mark["kind"] == "unread" or any(number is not None for number in mark["numbers"]):
                yield mark | {"name": name} | ({"kind": "decoration"} if hasattr(artist, DECORATION) else {})
    for box in getattr(axes, BOXES, ()) if axes.lines else ():
        yield new_mark("box", [box[key] for key in ("whislo", "q1", "med", "q3", "whishi")])


def read_artist(axes: Any, artist: Any) -> Iterator[Mark]:
    """Transforms are told by identity: until the axes are scaled, different ones are equal."""
    numpy, spans = sys.modules["numpy"], [id(axes.get_xaxis_transform()), id(axes.get_yaxis_transform())]
    if is_a(artist, "Line2D"):
        yield from read_line(axes, artist)
    elif is_a(artist, "AxesImage", "QuadMesh"):
        yield read_image(artist)
    elif is_a(artist, "PathCollection") and artist.get_offset_transform() is axes.transData:
        yield new_mark("points", artist.get_offsets())
    elif is_a(artist, "Wedge"):
        yield new_mark("slice", [(artist.theta2 - artist.theta1) / 360])
    elif is_a(artist, "Shadow"):
        return
    elif is_a(artist, "Quiver", "Barbs") or (is_a(artist, "Collection") and artist.get_offsets().any()):
        yield UNREAD
    elif is_a(artist, "Rectangle") and (bars := [each for each in axes.containers if artist in each]):
        (x, y), wide, high = artist.get_xy(), artist.get_width(), artist.get_height()
        is_bin = hasattr(artist, BIN)
        if bars[0].orientation == "horizontal":
            yield from read_bars("lying bar", [(y + high / 2, high, x, x + wide)], is_bin)
        else:
            yield from read_bars("bar", [(x + wide / 2, wide, y, y + high)], is_bin)
    elif is_a(artist, "Patch") and artist.get_data_transform() is axes.transData:
        corners = artist.get_patch_transform().transform(artist.get_path().vertices)
        is_histogram = is_a(artist, "StepPatch", "Polygon") and (steps := steps_in(corners.tolist()))
        if is_histogram:
            yield from read_bars("bar", steps, is_bin=True)
        elif numpy.ptp(corners, axis=0).any():
            yield new_mark("area", corners)
    elif is_a(artist, "Patch") and id(artist.get_data_transform()) in spans:
        axis = spans.index(id(artist.get_data_transform()))
        ends = artist.get_patch_transform().transform(artist.get_path().vertices)[:4, axis]
        yield from (new_mark(("upright", "level")[axis], [end]) for end in (ends.min(), ends.max()))
    elif is_a(artist, "LineCollection", "PolyCollection", "ContourSet") and (
        artist.get_transform() is axes.transData
    ):
        for path in artist.get_paths():
            yield new_mark("line" if is_a(artist, "LineCollection") else "area", path.vertices)
    else:
        yield UNREAD


def read_line(axes: Any, line: Any) -> Iterator[Mark]:
    points = line.get_xydata()
    if line.get_transform() is not axes.transData:
        is_level = line.get_transform() is axes.get_yaxis_transform()
        if not (is_level or line.get_transform() is axes.get_xaxis_transform()):
            yield UNREAD
        elif value := points[0][int(is_level)]:  # At 0, it only draws an axis.
            yield new_mark("level" if is_level else "upright", [value])
        return
    is_joined = line.get_linestyle() != "None" and line.get_linewidth() and len(points) > 1
    if not is_joined and line.get_marker() in ("None", "none", "", " ", None):
        return
    slack = 0.0
    if len(points) and is_a(next(iter(line.get_xdata())), "Period"):
        # pandas counts periods where matplotlib counts days, and forgets which day of each it had.
        days = sys.modules["matplotlib.dates"].date2num
        points = points.copy()
        points[:, 0] = [days(each.start_time) for each in line.get_xdata()]
        slack = 0.999 * max(days((each + 1).start_time) - days(each.start_time) for each in line.get_xdata())
    elif is_joined:
        points = line.get_path().vertices
    yield new_mark("line" if is_joined else "points", points) | ({"slack": float(slack)} if slack else {})


def read_bars(kind: str, bars: list[tuple[float, ...]], is_bin: bool) -> Iterator[Mark]:
    """One of no length cannot be seen. Unless it is a histogram's, a bar may stand a little aside."""
    for middle, width, *ends in bars:
        if ends[0] != ends[1] and math.isfinite(sum(ends)):
            yield new_mark(kind, [middle, abs(width), *sorted(ends)]) | {
                "slack": 0 if is_bin else abs(float(width)) / 2
            }


def steps_in(corners: list[list[float]]) -> list[tuple[float, ...]]:
    """The bars under the outline of a histogram; none if it is not one."""
    sides = list(pairwise(corners))
    if corners[0][1] or len(corners) < 6 or any(a[0] != b[0] and a[1] != b[1] for a, b in sides[:-1]):
        return []
    if any(b[0] < a[0] and a[1] for a, b in sides):
        return []
    return [((a[0] + b[0]) / 2, b[0] - a[0], 0, a[1]) for a, b in sides if a[0] < b[0]]


def read_image(artist: Any) -> Mark:
    """A large one as the means of its blocks; colours as one number that tells the channels apart."""
    numpy = sys.modules["numpy"]
    given = artist.get_array()
    values = numpy.ma.filled(given.astype(float), numpy.nan)
    if values.ndim == 1:
        values = values.reshape([size - 1 for size in artist.get_coordinates().shape[:2]])
    if values.ndim == 3:
        values = values[..., :3] @ [0.299, 0.587, 0.114] / (255 if given.dtype.kind in "iu" else 1)
    shape = list(values.shape)
    for axis, size in enumerate(shape):
        if size > IMAGE_SIDE:
            blocks = numpy.array_split(values, IMAGE_SIDE, axis)
            values = numpy.stack([block.mean(axis) for block in blocks], axis)
    return new_mark("image", [*shape, values.shape[1], *values.flat])


def scale_of(axis: Any) -> str:
    return "date" if "DateFormatter" in type(axis.get_major_formatter()).__name__ else str(axis.get_scale())


def tick_names(axis: Any) -> list[list[object]]:
    """Where the ticks bear names in place of numbers: each place, and its name."""
    formatter, locator = axis.get_major_formatter(), axis.get_major_locator()
    is_fixed = is_a(locator, "FixedLocator") and is_a(formatter, "FixedFormatter", "FuncFormatter")
    if not (is_fixed or is_a(formatter, "StrCategoryFormatter")):
        return []
    places = list(axis.get_majorticklocs())
    names = (words(name).removesuffix(" 00:00:00") for name in formatter.format_ticks(places))
    return [[float(place), name] for place, name in zip(places, names, strict=False) if name]


def name_of(artist: Any, legends: list[Any]) -> str:
    """A slice's label, or what a legend says of this colour alone."""
    if is_a(artist, "Wedge") and artist.get_label():
        return words(artist.get_label())
    colour = colour_of(artist)
    names = {
        text.get_text()
        for legend in legends
        for handle, text in zip(legend.legend_handles, legend.get_texts(), strict=False)
        if colour and colour_of(handle) == colour and is_a(handle, "Patch") == is_a(artist, "Patch")
        if is_a(handle, "Line2D") == is_a(artist, "Line2D") and style_of(handle) == style_of(artist)
    }
    return words(names.pop()) if len(names) == 1 else ""


def style_of(artist: Any) -> object:
    return (artist.get_linestyle(), artist.get_marker()) if is_a(artist, "Line2D") else None


def colour_of(artist: Any) -> object:
    if not is_a(artist, "Line2D", "Patch", "PathCollection"):
        return None
    given = artist.get_color() if is_a(artist, "Line2D") else artist.get_facecolor()
    colours = sys.modules["matplotlib.colors"].to_rgba_array(given)
    return tuple(colours[0][:3]) if len(colours) == 1 else None


def new_mark(kind: str, values: Any) -> Mark:
    numpy = sys.modules["numpy"]
    flat = numpy.ma.filled(numpy.ma.asarray(values, dtype=float), numpy.nan).ravel().tolist()
    return {
        "kind": kind,
        "numbers": [float(f"{each:.12g}") if math.isfinite(each) else None for each in flat],
    }


def is_a(thing: object, *classes: str) -> bool:
    """By name, so that nothing need be imported."""
    return any(each.__name__ in classes for each in type(thing).__mro__)


def words(text: object) -> str:
    return " ".join(str(text).split())[:LONGEST_TEXT]
