"""Makes the `turtle` that every program imports. It needs no display and no Tk."""

from __future__ import annotations

import sys
import time

from .picture_file import PictureFile
from .turtle_pen import RawTurtle
from .turtle_screen import TurtleScreen
from .turtle_shapes import Shape, TurtleGraphicsError, Vec2D

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any


class Terminator(Exception):
    """Never raised, but programs catch it."""


class Drawing:
    """The recorder: the program's one screen, and the turtle that the module's functions move."""

    def __init__(self) -> None:
        self.screen = TurtleScreen()
        self.screen._on_clear = self.forget_turtle
        self.turtle: RawTurtle | None = None

    def forget_turtle(self) -> None:
        self.turtle = None

    def usual_turtle(self) -> RawTurtle:
        self.turtle = self.turtle or RawTurtle(self.screen)
        return self.turtle

    def restart(self) -> None:
        """What the student drew to try a function out must not count, nor where it left the turtles."""
        self.screen._timers.clear()
        self.screen._timers_run, self.screen._page.is_partial = 0, False
        for turtle in self.screen._turtles:
            turtle._quill.start_afresh()

    def notice(self, value: object) -> None:
        """A call's value is no part of the drawing."""

    def describe(self) -> dict[str, object]:
        self.screen.mainloop()
        return self.screen._page.describe()


def fill_module(module: Any, reporter: Any) -> None:
    if "turtle" not in reporter.recorders:
        reporter.recorders["turtle"] = Drawing()
        PictureFile(reporter, "turtle", reporter.recorders["turtle"].describe).begin()
        stop_sleeping()
    drawing: Drawing = reporter.recorders["turtle"]

    class Turtle(RawTurtle):
        def __init__(self, shape: str = "classic", undobuffersize: int = 1000, visible: bool = True) -> None:
            RawTurtle.__init__(self, drawing.screen, shape, undobuffersize, visible)

    Turtle.__module__, Turtle.__qualname__ = "turtle", "Turtle"
    owners = ((TurtleScreen, lambda: drawing.screen), (RawTurtle, drawing.usual_turtle))
    names: dict[str, object] = {
        name: function_for(name, owner) for kind, owner in owners for name in vars(kind) if name[0] != "_"
    }
    classes = (Turtle, RawTurtle, TurtleScreen, Shape, Vec2D, Terminator)
    names |= {each.__name__: each for each in classes} | {"Pen": Turtle, "RawPen": RawTurtle}
    names |= {
        "Screen": lambda: drawing.screen,
        "done": names["mainloop"],
        "ScrolledCanvas": drawing.screen.cv,
    }
    vars(module).update(names, __all__=list(names), TurtleGraphicsError=TurtleGraphicsError)
    module._Screen, module.TK = TurtleScreen, drawing.screen.cv


def function_for(name: str, owner: Callable[[], object]) -> Callable[..., Any]:
    def function(*given: Any, **named: Any) -> Any:
        return getattr(owner(), name)(*given, **named)

    function.__name__ = function.__qualname__ = name
    return function


def stop_sleeping() -> None:
    """Also where `from time import sleep` came before `import turtle`."""

    def sleep(seconds: float, /) -> None:
        pass

    real, time.sleep = time.sleep, sleep  # type: ignore[assignment]
    frame: FrameType | None = sys._getframe()
    while frame:
        frame.f_globals.update({name: sleep for name, value in frame.f_globals.items() if value is real})
        frame = frame.f_back
