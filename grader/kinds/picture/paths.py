"""Outlines for a sketch, kept small: a class report holds hundreds."""

import math
from collections.abc import Sequence

from grader.kinds.picture.data import Point
from grader.model import Outline

FINEST_DETAIL = 0.7
MOST_CHARACTERS = 150_000


def path_through(points: Sequence[Point]) -> str:
    """One point alone is a dot, as wide as the line."""
    kept = [points[0]]
    for point in points[1:-1]:
        if math.dist(point, kept[-1]) >= FINEST_DETAIL:
            kept.append(point)
    return "M" + " ".join(f"{round(x, 1):g},{round(y, 1):g}" for x, y in (*kept, points[-1]))


def within_budget(outlines: Sequence[Outline]) -> list[Outline]:
    """Lines that look alike become one. Of far too many outlines, an even share is kept."""
    once = list(reversed(dict.fromkeys(reversed(outlines))))
    stride = 1 + sum(len(outline.path) for outline in once) // MOST_CHARACTERS
    joined: list[Outline] = []
    for outline in once[:: stride if len(once) > 100 else 1]:
        if joined and not outline.fill and joined[-1][1:] == outline[1:]:
            joined[-1] = outline._replace(path=joined[-1].path + outline.path)
        else:
            joined.append(outline)
    return joined
