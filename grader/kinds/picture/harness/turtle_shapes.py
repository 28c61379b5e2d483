"""Points, and the shapes that a turtle can stamp."""

from __future__ import annotations

import math

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class TurtleGraphicsError(Exception):
    pass


class Vec2D(tuple[float, float]):
    def __new__(cls, x: float, y: float) -> Vec2D:
        return super().__new__(cls, (x, y))

    def __getnewargs__(self) -> Any:
        return tuple(self)

    def __add__(self, other: Any) -> Vec2D:
        return Vec2D(self[0] + other[0], self[1] + other[1])

    def __sub__(self, other: Any) -> Vec2D:
        return Vec2D(self[0] - other[0], self[1] - other[1])

    def __neg__(self) -> Vec2D:
        return self * -1  # type: ignore[no-any-return]

    def __mul__(self, factor: Any) -> Any:
        x, y = self
        return x * factor[0] + y * factor[1] if isinstance(factor, Vec2D) else Vec2D(x * factor, y * factor)

    __rmul__ = __mul__

    def __abs__(self) -> float:
        return math.hypot(*self)

    def __repr__(self) -> str:
        return f"({self[0]:.2f},{self[1]:.2f})"

    def rotate(self, angle: float) -> Vec2D:
        (x, y), turn = self, math.radians(angle)
        return Vec2D(x * math.cos(turn) - y * math.sin(turn), y * math.cos(turn) + x * math.sin(turn))


class Shape:
    """A turtle heads along its shape's y axis."""

    def __init__(self, type_: str, data: Any = None) -> None:
        if type_ not in ("polygon", "image", "compound"):
            raise TurtleGraphicsError(f"There is no shape type {type_}")
        self.type = type_
        outline = data if type_ == "polygon" else SQUARE
        self.parts: list[tuple[Any, Any, Any]] = [] if type_ == "compound" else [(outline, None, None)]
        """Each polygon with its fill and its outline; `None` for the turtle's own colour."""

    def addcomponent(self, poly: Any, fill: Any, outline: Any = None) -> None:
        if self.type != "compound":
            raise TurtleGraphicsError(f"Cannot add component to {self.type} Shape")
        self.parts.append((poly, fill, fill if outline is None else outline))


def regular(corners: int, radius: float) -> tuple[Vec2D, ...]:
    return tuple(Vec2D(0, radius).rotate(360 * corner / corners) for corner in range(corners))


def mirrored(*half: tuple[float, float]) -> tuple[tuple[float, float], ...]:
    return (*half, *((-x, y) for x, y in reversed(half) if x))


SQUARE = mirrored((10, 10), (10, -10))


def built_in_shapes() -> dict[str, Shape]:
    outlines = {
        "arrow": mirrored((0, 10), (10, 0)),
        "blank": (),
        "circle": regular(20, 10),
        "classic": mirrored((0, 0), (5, -9), (0, -7)),
        "square": SQUARE,
        "triangle": regular(3, 20 / math.sqrt(3)),
        "turtle": mirrored(
            (0, 16), (2, 13), (2, 9), (8, 9), (9, 7), (6, 4), (6, -3), (8, -7), (5, -7), (0, -7)
        ),
    }
    return {name: Shape("polygon", outline) for name, outline in outlines.items()}
