"""Puts the teacher's comments at their lines."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from markupsafe import Markup

from grader.model import CommentResult


class PlacedComments(NamedTuple):
    under_lines: dict[tuple[str, int], Markup]
    others: list[CommentResult]
    """On the whole, on an earlier version, or on a line that is not shown: none is left out."""


def place_comments(
    comments: Sequence[CommentResult],
    listings: Sequence[tuple[str, Sequence[Markup], bool]],
    render: Callable[[CommentResult], Markup],
) -> PlacedComments:
    lengths = {name: len(lines) for name, lines, _ in listings}
    placed = PlacedComments({}, [])
    for comment in comments:
        if comment.line and comment.line <= lengths.get(comment.file, 0) and not comment.is_stale:
            place = comment.file, comment.line
            placed.under_lines[place] = placed.under_lines.get(place, Markup()) + render(comment)
        else:
            placed.others.append(comment)
    return placed
