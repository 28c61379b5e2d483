"""Advice on a name that a program lacks."""

from difflib import get_close_matches

from grader.base import Message, say


def similar_name(name: str, names: tuple[str, ...]) -> tuple[Message, ...]:
    by_lowered = {other.lower(): other for other in names}
    return tuple(
        say(
            "It defines {actual}. The name must be exactly {expected}.",
            actual=by_lowered[close],
            expected=name,
        )
        for close in get_close_matches(name.lower(), by_lowered, n=1)
    )
