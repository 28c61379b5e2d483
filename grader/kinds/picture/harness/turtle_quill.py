"""Where a turtle is and how it draws, and the marks that it leaves on a `Page`."""

from __future__ import annotations

import math

from .turtle_shapes import Vec2D

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .turtle_screen import TurtleScreen

SIDES_IN_A_STROKE = 42
NEW_PEN: dict[str, Any] = {
    "shown": True,
    "pendown": True,
    "pencolor": "black",
    "fillcolor": "black",
    "pensize": 1,
    "speed": 3,
    "resizemode": "noresize",
    "stretchfactor": (1.0, 1.0),
    "shearfactor": 0.0,
    "outline": 1,
    "tilt": 0.0,
}


class Quill:
    """All of a turtle's state, kept apart from the names and methods that a student's subclass may have."""

    def __init__(self, screen: TurtleScreen, shape: str, undo_size: int | None) -> None:
        self.screen, self.page = screen, screen._page
        self.shape, self.undo_size = shape, undo_size
        self.full_circle = 360.0
        self.pen = NEW_PEN
        self.outline: list[Vec2D] | None = None
        """Of `begin_poly`."""
        self.is_outlining = False
        self.marks: list[int] = []
        self.stamps: dict[int, list[int]] = {}
        self.start_afresh()

    def start_afresh(self) -> None:
        self.place = Vec2D(0.0, 0.0)
        self.facing = Vec2D(0.0, 1.0) if self.is_logo else Vec2D(1.0, 0.0)
        self.wipe()

    def wipe(self) -> None:
        self.page.remove(self.marks)
        self.marks, self.stamps = [], {}
        self.fill: tuple[int, list[Vec2D]] | None = None
        self.history: list[tuple[Any, ...]] = []
        self.begin_stroke()

    def begin_stroke(self) -> None:
        """As under Tk, all of a stroke lies below what is stamped while it is drawn."""
        self.depth, self.sides = self.page.count + 0.5, 0

    @property
    def is_logo(self) -> bool:
        return self.screen._mode == "logo"

    def act(self) -> None:
        """Starts a step that `undo` can take back."""
        self.screen._idle_updates = 0
        if self.undo_size:
            corners = len(self.fill[1]) if self.fill else 0
            self.history.append((self.place, self.facing, self.pen, self.fill, corners, len(self.marks)))
            del self.history[: -self.undo_size]

    def undo(self) -> None:
        if self.history:
            self.place, self.facing, self.pen, self.fill, corners, kept = self.history.pop()
            self.page.remove(self.marks[kept:])
            del self.marks[kept:]
            if self.fill:
                del self.fill[1][corners:]
                self.paint("")

    def mark(self, kind: str, colour: str, size: float, *more: Any, depth: float = 0) -> int:
        self.marks.append(self.page.add(depth or self.page.count + 1, kind, colour, size, *more))
        return self.marks[-1]

    def move(self, place: Vec2D) -> None:
        pen = self.pen
        # Without a move, a thin pen leaves nothing that can be seen.
        if pen["pendown"] and (place != self.place or pen["pensize"] > 2):
            self.mark("line", pen["pencolor"], pen["pensize"], (self.place, place), depth=self.depth)
        self.sides += pen["pendown"]
        if self.sides >= SIDES_IN_A_STROKE:
            self.begin_stroke()
        if self.fill:
            self.fill[1].append(place)
        if self.is_outlining and self.outline:
            self.outline.append(place)
        self.place = place

    def turn(self, angle: float) -> None:
        self.facing = self.facing.rotate(angle * (360 / self.full_circle))

    def bearing(self, direction: Vec2D) -> float:
        angle = (
            round(math.degrees(math.atan2(direction[1], direction[0])), 10) % 360 / (360 / self.full_circle)
        )
        return (self.full_circle / 4 - angle if self.is_logo else angle) % self.full_circle

    def face(self, bearing: float) -> None:
        angle, half = bearing - self.bearing(self.facing), self.full_circle / 2
        self.turn(((-angle if self.is_logo else angle) + half) % self.full_circle - half)

    def change(self, **settings: Any) -> None:
        if any(self.pen[name] != value for name, value in settings.items()):
            self.take(settings)

    def take(self, settings: dict[str, Any]) -> None:
        self.act()
        before, self.pen = self.pen, self.pen | settings
        if any(before[name] != self.pen[name] for name in ("pendown", "pencolor", "pensize")):
            self.begin_stroke()

    def setting(self, name: str, value: Any, **more: Any) -> Any:
        """Without a value, tells the present one."""
        if value is None:
            return self.pen[name]
        self.take({name: value, **more})
        return None

    def begin_fill(self) -> None:
        """A fill lies under whatever is drawn after it began."""
        self.fill = self.fill[0] if self.fill else self.mark("fill", "", 0, ()), [self.place]
        self.begin_stroke()

    def end_fill(self) -> None:
        if self.fill and len(self.fill[1]) > 2:
            self.paint(self.pen["fillcolor"])
        self.fill = None

    def paint(self, colour: str) -> None:
        if self.fill and (mark := self.page.marks.get(self.fill[0])):
            mark[2], mark[4] = colour, self.fill[1]

    def matrix(self) -> tuple[float, float, float, float]:
        (wide, long), shear = self.pen["stretchfactor"], self.pen["shearfactor"]
        sine, cosine = math.sin(self.pen["tilt"]), math.cos(self.pen["tilt"])
        return wide * cosine, long * (shear * cosine + sine), -wide * sine, long * (cosine - shear * sine)

    def resized(self, polygon: Any, always: bool = False) -> tuple[tuple[float, float], ...]:
        size = max(1, self.pen["pensize"] / 5) if self.pen["resizemode"] == "auto" else 1
        a, b, c, d = self.matrix() if always or self.pen["resizemode"] == "user" else (size, 0, 0, size)
        return tuple((a * x + b * y, c * x + d * y) for x, y in polygon)

    def stamp(self) -> int:
        shape, first = self.screen._shapes[self.shape], len(self.marks)
        (across, up), (left, bottom) = self.page.scale, self.place
        ahead = Vec2D(self.facing[0] * across, self.facing[1] * up)
        dx, dy = ahead * (1 / abs(ahead))
        for polygon, fill, outline in shape.parts:
            corners = [
                (left + (dy * x + dx * y) / across, bottom + (dy * y - dx * x) / up)
                for x, y in self.resized(polygon, shape.type == "compound")
            ]
            self.mark(
                "fill", self.pen["fillcolor"] if fill is None else self.screen._colour(fill), 0, corners
            )
            edge = self.pen["pencolor"] if outline is None else self.screen._colour(outline)
            self.mark("line", edge, 1, corners + corners[:1])
        self.stamps[self.page.count] = self.marks[first:]
        return self.page.count
