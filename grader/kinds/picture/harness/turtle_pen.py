"""A turtle that has the methods which Python documents."""

from __future__ import annotations

import math

from .turtle_quill import NEW_PEN, Quill
from .turtle_shapes import TurtleGraphicsError, Vec2D

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

LONGEST_TEXT = 500
SPEEDS = {"fastest": 0, "fast": 10, "normal": 6, "slow": 3, "slowest": 1}


class Block:
    def __init__(self, begin: Callable[[], None], end: Callable[[], None]) -> None:
        self.begin, self.end = begin, end

    def __enter__(self) -> None:
        self.begin()

    def __exit__(self, *error: object) -> None:
        self.end()


def point(x: Any, y: Any) -> Vec2D:
    x, y = (x._quill.place if isinstance(x, RawTurtle) else x) if y is None else (x, y)
    if isinstance(x, str) or isinstance(y, str):
        raise TypeError("coordinates must be numbers, not str")
    return Vec2D(x, y)


class RawTurtle:
    def __init__(
        self, canvas: Any = None, shape: str = "classic", undobuffersize: int = 1000, visible: bool = True
    ) -> None:
        canvas = getattr(canvas, "_screen", canvas)
        if not hasattr(canvas, "_turtles"):
            raise TurtleGraphicsError(f"bad canvas argument {canvas}")
        self.screen = canvas
        self._quill = Quill(canvas, "classic", undobuffersize)
        self._quill.pen = NEW_PEN | {"shown": visible}
        RawTurtle.shape(self, shape)
        canvas._turtles.append(self)

    def forward(self, distance: float) -> None:
        quill = self._quill
        quill.act()
        quill.move(quill.place + quill.facing * distance)

    def back(self, distance: float) -> None:
        RawTurtle.forward(self, -distance)

    def left(self, angle: float) -> None:
        self._quill.act()
        self._quill.turn(angle)

    def right(self, angle: float) -> None:
        RawTurtle.left(self, -angle)

    def goto(self, x: Any, y: Any = None) -> None:
        self._quill.act()
        self._quill.move(point(x, y))

    def setx(self, x: float) -> None:
        RawTurtle.goto(self, x, self._quill.place[1])

    def sety(self, y: float) -> None:
        RawTurtle.goto(self, self._quill.place[0], y)

    def teleport(self, x: Any = None, y: Any = None, *, fill_gap: bool = False) -> None:
        quill = self._quill
        quill.act()
        is_cut = quill.fill and not fill_gap
        if is_cut:
            quill.end_fill()
        quill.place = point(quill.place[0] if x is None else x, quill.place[1] if y is None else y)
        quill.begin_stroke()
        if is_cut:
            quill.begin_fill()

    def setheading(self, to_angle: float) -> None:
        self._quill.act()
        self._quill.face(to_angle)

    def home(self) -> None:
        RawTurtle.goto(self, 0, 0)
        RawTurtle.setheading(self, 0)

    def circle(self, radius: float, extent: float | None = None, steps: int | None = None) -> None:
        """By default a polygon with as many sides as Python's own has."""
        quill = self._quill
        quill.act()
        extent = quill.full_circle if extent is None else extent
        if steps is None:
            steps = 1 + int(min(11 + abs(radius) / 6, 59) * (abs(extent) / quill.full_circle))
        bend = extent / steps * (-1 if radius < 0 else 1)
        chord = 2 * radius * math.sin(math.radians(bend / 2) * (360 / quill.full_circle))
        quill.turn(bend / 2)
        for _ in range(steps):
            quill.move(quill.place + quill.facing * chord)
            quill.turn(bend)
        quill.turn(-bend / 2)

    def dot(self, size: Any = None, *color: Any) -> None:
        quill = self._quill
        if isinstance(size, str | tuple) and not color:
            size, color = None, (size,)
        colour = self.screen._colour(color) if color else quill.pen["pencolor"]
        width = quill.pen["pensize"]
        quill.act()
        quill.mark("dot", colour, float(size or width + max(width, 4)), (quill.place,))
        quill.begin_stroke()

    def write(self, arg: object, move: bool = False, align: str = "left", font: Any = ("Arial", 8)) -> None:
        quill, text = self._quill, str(arg)[:LONGEST_TEXT]
        share = {"left": 1, "center": 0.5, "right": 0}[align.lower()]
        sizes = (str(part).lstrip("-") for part in (font.split() if isinstance(font, str) else font))
        size = next((int(each) for each in sizes if each.isdecimal()), 8)
        quill.act()
        quill.mark("text", quill.pen["pencolor"], size, (quill.place,), text, align.lower())
        if move:
            # The real width depends on the computer's fonts.
            quill.move(quill.place + Vec2D(share * 0.7 * size * len(text) / quill.page.scale[0], 0))

    def stamp(self) -> int:
        self._quill.act()
        return self._quill.stamp()

    def clearstamp(self, stampid: int) -> None:
        self._quill.page.remove(self._quill.stamps.pop(stampid, ()))

    def clearstamps(self, n: int | None = None) -> None:
        stamps = list(self._quill.stamps)
        for stamp in stamps[n:] if n and n < 0 else stamps[:n]:
            RawTurtle.clearstamp(self, stamp)

    def begin_fill(self) -> None:
        self._quill.act()
        self._quill.begin_fill()

    def end_fill(self) -> None:
        if self._quill.fill:
            self._quill.act()
            self._quill.end_fill()

    def filling(self) -> bool:
        return bool(self._quill.fill)

    def fill(self) -> Block:
        return Block(self.begin_fill, self.end_fill)

    def begin_poly(self) -> None:
        self._quill.outline, self._quill.is_outlining = [self._quill.place], True

    def end_poly(self) -> None:
        self._quill.is_outlining = False

    def get_poly(self) -> tuple[Vec2D, ...] | None:
        return tuple(self._quill.outline) if self._quill.outline else None

    def poly(self) -> Block:
        return Block(self.begin_poly, self.end_poly)

    def undo(self) -> None:
        self._quill.undo()

    def undobufferentries(self) -> int:
        return len(self._quill.history)

    def setundobuffer(self, size: int | None) -> None:
        self._quill.undo_size, self._quill.history = max(size or 0, 0), []

    def clear(self) -> None:
        self._quill.wipe()

    def reset(self) -> None:
        self._quill.pen = NEW_PEN
        self._quill.start_afresh()

    def clone(self) -> RawTurtle:
        from copy import copy, deepcopy

        quill = copy(self._quill)
        quill.marks = []
        quill.wipe()
        quill.outline = quill.outline and quill.outline[:]
        twin = deepcopy(self, {id(self._quill): quill})
        self.screen._turtles.append(twin)
        return twin

    def position(self) -> Vec2D:
        return self._quill.place

    def xcor(self) -> float:
        return self._quill.place[0]

    def ycor(self) -> float:
        return self._quill.place[1]

    def heading(self) -> float:
        return self._quill.bearing(self._quill.facing)

    def towards(self, x: Any, y: Any = None) -> float:
        return self._quill.bearing(point(x, y) - self._quill.place)

    def distance(self, x: Any, y: Any = None) -> float:
        return abs(point(x, y) - self._quill.place)

    def degrees(self, fullcircle: float = 360.0) -> None:
        self._quill.full_circle = fullcircle

    def radians(self) -> None:
        self._quill.full_circle = math.tau

    def pen(self, pen: dict[str, Any] | None = None, **pendict: Any) -> dict[str, Any] | None:
        if not (settings := (pen or {}) | pendict):
            return dict(self._quill.pen)
        for name in {"pencolor", "fillcolor"} & settings.keys():
            settings[name] = self.screen._colour(settings[name])
        if isinstance(stretch := settings.get("stretchfactor"), int | float):
            settings["stretchfactor"] = stretch, stretch
        self._quill.change(**settings)
        return None

    def pendown(self) -> None:
        self._quill.change(pendown=True)

    def penup(self) -> None:
        self._quill.change(pendown=False)

    def isdown(self) -> Any:
        return self._quill.pen["pendown"]

    def showturtle(self) -> None:
        self._quill.setting("shown", True)

    def hideturtle(self) -> None:
        self._quill.setting("shown", False)

    def isvisible(self) -> Any:
        return self._quill.pen["shown"]

    def pensize(self, width: Any = None) -> Any:
        return self._quill.setting("pensize", float(width) if isinstance(width, str) else width)

    def speed(self, speed: Any = None) -> Any:
        if speed is not None:
            speed = SPEEDS[speed] if speed in SPEEDS else round(speed) if 0.5 < speed < 10.5 else 0
        return self._quill.setting("speed", speed)

    def pencolor(self, *args: Any) -> Any:
        if not args:
            return self.screen._told(self._quill.pen["pencolor"])
        return self._quill.change(pencolor=self.screen._colour(args))

    def fillcolor(self, *args: Any) -> Any:
        if not args:
            return self.screen._told(self._quill.pen["fillcolor"])
        return self._quill.change(fillcolor=self.screen._colour(args))

    def color(self, *args: Any) -> Any:
        if not args:
            return RawTurtle.pencolor(self), RawTurtle.fillcolor(self)
        line, fill = map(self.screen._colour, args if len(args) == 2 else (args, args))
        return self._quill.setting("pencolor", line, fillcolor=fill)

    def shape(self, name: str | None = None) -> str | None:
        if name is None:
            return self._quill.shape
        if name not in self.screen._shapes:
            raise TurtleGraphicsError(f"There is no shape named {name}")
        self._quill.shape = name
        return None

    def resizemode(self, rmode: str | None = None) -> Any:
        return self._quill.setting("resizemode", rmode and rmode.lower())

    def shapesize(self, stretch_wid: Any = None, stretch_len: Any = None, outline: Any = None) -> Any:
        (wide, long), edge = self._quill.pen["stretchfactor"], self._quill.pen["outline"]
        if stretch_wid is stretch_len is outline is None:
            return wide, long, edge
        if 0 in (stretch_wid, stretch_len):
            raise TurtleGraphicsError("stretch_wid/stretch_len must not be zero")
        stretch = stretch_wid or wide, stretch_len or stretch_wid or long
        edge = edge if outline is None else outline
        return self._quill.setting("stretchfactor", stretch, outline=edge, resizemode="user")

    def shearfactor(self, shear: float | None = None) -> Any:
        return self._quill.setting("shearfactor", shear, resizemode="user")

    def tiltangle(self, angle: float | None = None) -> Any:
        quill = self._quill
        unit = math.tau / quill.full_circle * (1 if quill.is_logo else -1)
        if angle is None:
            return quill.pen["tilt"] / unit % quill.full_circle
        return quill.setting("tilt", angle * unit % math.tau, resizemode="user")

    def tilt(self, angle: float) -> None:
        RawTurtle.tiltangle(self, RawTurtle.tiltangle(self) + angle)

    def shapetransform(self, t11: Any = None, t12: Any = None, t21: Any = None, t22: Any = None) -> Any:
        given, present = (t11, t12, t21, t22), self._quill.matrix()
        if given == (None,) * 4:
            return present
        a, b, c, d = (old if new is None else new for old, new in zip(present, given, strict=True))
        if a * d == b * c:
            raise TurtleGraphicsError("Bad shape transform matrix: must not be singular")
        wide, area = math.hypot(a, c), a * d - b * c
        parts = {"shearfactor": (a * b + c * d) / area, "tilt": math.atan2(-c, a) % math.tau}
        return self._quill.setting("stretchfactor", (wide, area / wide), resizemode="user", **parts)

    def get_shapepoly(self) -> Any:
        shape = self.screen._shapes[self._quill.shape]
        return self._quill.resized(shape.parts[0][0]) if shape.type == "polygon" else None

    def getscreen(self) -> Any:
        return self.screen

    def getturtle(self) -> RawTurtle:
        return self

    def onclick(self, fun: object, btn: int = 1, add: object = None) -> None:
        """Nobody clicks."""

    fd, bk, backward, lt, rt, seth, pos = forward, back, back, left, right, setheading, position
    setpos = setposition = goto
    pd = down = pendown
    pu = up = penup
    st, ht, width, turtlesize, settiltangle = showturtle, hideturtle, pensize, shapesize, tiltangle
    getpen, ondrag, onrelease = getturtle, onclick, onclick
