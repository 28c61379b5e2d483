"""The page that turtles draw on, and a screen that has no window and never waits."""

from __future__ import annotations

import math
import sys

from .colours import hexadecimal
from .turtle_shapes import Shape, TurtleGraphicsError, built_in_shapes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

MOST_MARKS = 100_000
MOST_TIMERS = 2_000
MOST_IDLE_UPDATES = 10_000
DISPLAY = (1920, 1080)
WORLD_SIZE = 600
"""Of `setworldcoordinates`, whatever the window's."""


class Page:
    """A mark is `[depth, kind, colour, size, points, ...]`, in the turtle's own coordinates."""

    def __init__(self) -> None:
        self.marks: dict[int, list[Any]] = {}
        self.count = 0
        self.background = "#ffffff"
        self.scale = (1.0, 1.0)
        self.is_partial = False

    def add(self, *mark: Any) -> int:
        self.count += 1
        if len(self.marks) < MOST_MARKS:
            self.marks[self.count] = list(mark)
        else:
            self.is_partial = True
        return self.count

    def remove(self, numbers: Any) -> None:
        for number in numbers:
            self.marks.pop(number, None)

    def describe(self) -> dict[str, object]:
        digits = 2 + math.ceil(math.log10(max(1, *map(abs, self.scale))))
        marks: list[list[Any]] = []
        colours = {name: hexadecimal(name) for name in {mark[2] for mark in self.marks.values()}}
        for _, kind, colour, size, points, *words in sorted(self.marks.values(), key=lambda mark: mark[0]):
            numbers = [round(float(number), digits) + 0.0 for point in points for number in point]
            if not (colour and numbers and math.isfinite(sum(numbers))):
                continue
            style = [kind, colours[colour], round(abs(float(size)), 2)]
            if kind == "line" and marks and marks[-1][:3] == style and marks[-1][3][-2:] == numbers[:2]:
                marks[-1][3] += numbers[2:]
            else:
                marks.append([*style, numbers, *words])
        return {
            "background": self.background,
            "scale": self.scale,
            "marks": marks,
            "partial": self.is_partial,
        }


class Widget:
    """Stands for anything of Tk's. What is drawn on it is lost, which the page is told."""

    def __init__(self, screen: TurtleScreen) -> None:
        self._screen = screen

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if name.startswith("winfo_") and name.endswith(("width", "height")):
            return lambda: self._screen._size[name.endswith("height")]
        self._screen._page.is_partial |= name.startswith("create_")
        return self

    def __call__(self, *given: object, **named: object) -> Widget:
        return self


class TurtleScreen:
    def __init__(
        self, cv: Any = None, mode: str = "standard", colormode: float = 1.0, delay: int = 10
    ) -> None:
        if isinstance(cv, Widget):  # A second screen, which nobody will read.
            cv._screen._page.is_partial = True
        self._page: Page = Page()
        self.cv = self._root = self._canvas = Widget(self)
        self.canvwidth, self.canvheight = 400, 300
        self._size = (DISPLAY[0] // 2, DISPLAY[1] * 3 // 4)
        self._mode = mode
        self._shapes = built_in_shapes()
        self._timers: list[tuple[float, Callable[[], object]]] = []
        self._clock = 0.0
        self._timers_run = self._idle_updates = 0
        self._on_clear: Callable[[], object] = lambda: None
        self.clear()

    def __deepcopy__(self, memo: object) -> TurtleScreen:
        return self

    def clear(self) -> None:
        self._page.marks.clear()
        self._turtles: list[Any] = []
        self._background, self._picture, self._page.background = "white", "nopic", "#ffffff"
        self._colormode, self._tracer, self._delay = 1.0, 1, 10
        self._on_clear()

    def reset(self) -> None:
        for turtle in self._turtles:
            turtle.reset()

    def mode(self, mode: str | None = None) -> str | None:
        if mode is None:
            return self._mode
        if mode.lower() not in ("standard", "logo", "world"):
            raise TurtleGraphicsError(f"No turtle-graphics-mode {mode}")
        self._mode = mode.lower()
        if self._mode != "world":
            self._page.scale = (1.0, 1.0)
        self.reset()
        return None

    def setworldcoordinates(self, llx: float, lly: float, urx: float, ury: float) -> None:
        if self._mode != "world":
            self.mode("world")
        self._page.scale = (WORLD_SIZE / float(urx - llx), WORLD_SIZE / float(ury - lly))

    def _colour(self, given: Any) -> str:
        """A name as it was given, or `#rrggbb`. An empty one is no colour."""
        if isinstance(given, tuple | list) and len(given) == 1:
            [given] = given
        if isinstance(given, str):
            if given and not hexadecimal(given):
                raise TurtleGraphicsError(f"bad color string: {given}")
            return given
        if not hasattr(given, "__len__") or len(given) != 3:
            raise TurtleGraphicsError(f"bad color arguments: {given}")
        levels = [round(255.0 * level) for level in given] if self._colormode == 1 else list(given)
        if not all(0 <= level <= 255 for level in levels):
            raise TurtleGraphicsError(f"bad color sequence: {given}")
        return "#" + "".join("%02x" % level for level in levels)  # noqa: UP031 - refuses a float as Tk's does

    def _told(self, colour: str) -> Any:
        if not colour.startswith("#"):
            return colour
        return tuple(level * self._colormode / 255 for level in bytes.fromhex(str(hexadecimal(colour))[1:]))

    def colormode(self, cmode: float | None = None) -> float | None:
        if cmode in (1, 255):
            self._colormode = 255 if cmode == 255 else 1.0
        return self._colormode if cmode is None else None

    def bgcolor(self, *args: Any) -> Any:
        if not args:
            return self._told(self._background)
        self._background = self._colour(args)
        self._page.background = hexadecimal(self._background) or "#ffffff"
        return None

    def bgpic(self, picname: str | None = None) -> str | None:
        self._picture = picname or self._picture
        return None if picname else self._picture

    def screensize(self, canvwidth: Any = None, canvheight: Any = None, bg: Any = None) -> Any:
        if canvwidth is canvheight is bg is None:
            return self.canvwidth, self.canvheight
        self.canvwidth, self.canvheight = canvwidth or self.canvwidth, canvheight or self.canvheight
        return self.bgcolor(bg) if bg else None

    def setup(self, width: float = 0.5, height: float = 0.75, startx: Any = None, starty: Any = None) -> None:
        across, down = (
            int(size * whole if isinstance(size, float) and size <= 1 else size)
            for size, whole in zip((width, height), DISPLAY, strict=True)
        )
        self._size = across, down

    def window_width(self) -> int:
        return self._size[0]

    def window_height(self) -> int:
        return self._size[1]

    def register_shape(self, name: str, shape: Any = None) -> None:
        is_image = shape is None or isinstance(shape, str)
        self._shapes[name] = (
            shape if isinstance(shape, Shape) else Shape("image" if is_image else "polygon", shape)
        )

    def getshapes(self) -> list[str]:
        return sorted(self._shapes)

    def getcanvas(self) -> Widget:
        return self.cv

    def turtles(self) -> list[Any]:
        return self._turtles

    def tracer(self, n: int | None = None, delay: int | None = None) -> int | None:
        if n is None:
            return self._tracer
        self._tracer = int(n)
        self.delay(delay)
        return None

    def delay(self, delay: int | None = None) -> int | None:
        if delay is None:
            return self._delay
        self._delay = int(delay)
        return None

    def no_animation(self) -> Any:
        return __import__("contextlib").nullcontext()

    def update(self) -> None:
        """A loop of nothing else only keeps the window open, so the window is closed."""
        self._idle_updates += 1
        if self._idle_updates > MOST_IDLE_UPDATES:
            self._idle_updates = 0
            raise SystemExit

    def ontimer(self, fun: Callable[[], object], t: float = 0) -> None:
        self._timers.append((self._clock + t, fun))

    def mainloop(self) -> None:
        """Timers go off in their order, at once. As under Tk, an error in one ends nothing."""
        while self._timers and self._timers_run < MOST_TIMERS:
            self._timers.sort(key=lambda timer: timer[0])
            self._clock, action = self._timers.pop(0)
            self._timers_run += 1
            try:
                action()
            except Exception as error:
                sys.stderr.write(f"Exception in a timer: {error!r}\n")
        self._page.is_partial |= bool(self._timers)

    def bye(self) -> None:
        self._timers.clear()

    def textinput(self, title: str, prompt: str) -> str | None:
        """Takes a line of the input. With none left, the dialogue is cancelled."""
        line = sys.stdin.readline()
        return line.rstrip("\r\n") if line else None

    def numinput(
        self, title: str, prompt: str, default: Any = None, minval: Any = None, maxval: Any = None
    ) -> float | None:
        while (line := self.textinput(title, prompt)) is not None:
            try:
                number = float(line.strip() or default)
            except (TypeError, ValueError):
                continue
            if (minval is None or number >= minval) and (maxval is None or number <= maxval):
                return number
        return None if default is None else float(default)

    def _ignore(self, *given: object, **named: object) -> None:
        """Nobody clicks or types, and there is no window."""

    listen = onclick = onscreenclick = onkey = onkeypress = onkeyrelease = title = save = _ignore
    addshape, clearscreen, resetscreen, exitonclick = register_shape, clear, reset, mainloop
