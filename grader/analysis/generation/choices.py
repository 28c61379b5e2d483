"""The source of choices that a generator draws from, and the driver that calls the generator.

This file is copied beside the teacher's generator and run like any other program, so it uses only the
standard library. It reads recipes as JSON, and writes one line of JSON for each input that it makes.
"""

from __future__ import annotations

import contextlib
import io
import json
import os
import random
import runpy
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

T = TypeVar("T")

BATCH_SECONDS = 0.5
"""The driver then stops by itself, so that reaching the time limit is always the fault of one input."""
LONGEST_RUN = 1000
"""After this many draws under one name the tilt is eased, or `while a == b: draw again` might never end."""


class Choices:
    """Every choice has a name, and is recorded under it so that it can be changed and replayed."""

    def __init__(self, seed: str, tilt: float, scale: float, given: dict[str, list[int]] | None) -> None:
        # Of the random module, only random() is promised to stay the same in every version of Python.
        self._random = random.Random(seed).random
        self._tilt, self._scale, self._given = tilt, scale, given or {}
        self.drawn: dict[str, list[int]] = {}
        self.bounds: dict[str, tuple[int, int]] = {}
        """Of the names that stand for whole numbers."""

    def integer(self, name: str, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        if not (isinstance(low, int) and isinstance(high, int) and low <= high):
            raise ValueError(f"there is no whole number from {low!r} to {high!r}")
        least, most = self.bounds.get(name, (low, high))
        self.bounds[name] = (min(least, low), max(most, high))
        return self._draw(name, low, high, self._number)

    def one_of(self, name: str, options: Sequence[T]) -> T:
        """One of `options`, of which the first is the simplest."""
        if len(options) == 0:
            raise ValueError("there is nothing to choose from")
        return options[self._draw(name, 0, len(options) - 1, self._uniform)]

    def text(self, name: str, length: int, letters: str) -> str:
        """`length` characters, each one of `letters`."""
        return "".join([self.one_of(name, letters) for _ in range(length)])

    def _draw(self, name: str, low: int, high: int, fresh: Callable[[int, int], int]) -> int:
        if not isinstance(name, str):
            raise TypeError('a choice starts with its name, as in pick.integer("n", 1, 20)')
        drawn, given = self.drawn.setdefault(name, []), self._given.get(name, ())
        if len(drawn) < len(given):
            value = min(max(given[len(drawn)], low), high)
        elif drawn and self._random() < abs(2 * self._tilt - 1) * (1 if len(drawn) < LONGEST_RUN else 0.9):
            value = high if self._tilt > 0.5 else low
        else:
            value = fresh(low, high)
        drawn.append(value)
        return value

    def _uniform(self, low: int, high: int) -> int:
        bits = 0
        for _ in range((high - low).bit_length() // 32 + 2):
            bits = bits << 32 | int(self._random() * 2**32)
        return low + bits % (high - low + 1)

    def _number(self, low: int, high: int) -> int:
        simplest = min(max(0, low), high)
        if self._scale < 1:
            reach = 1 + int(self._scale * 20)
            return self._uniform(max(low, simplest - reach), min(high, simplest + reach))
        luck = self._random()
        if luck < 0.4:
            edges = (low, high, high, simplest, min(low + 1, high), max(high - 1, low))
            return edges[self._uniform(0, len(edges) - 1)]
        if luck < 0.6:  # Few digits are as likely as many.
            reach = 2 ** self._uniform(1, (high - low).bit_length() + 1)
            return self._uniform(max(low, simplest - reach), min(high, simplest + reach))
        return self._uniform(low, high)


def make_input(generate: Callable[[Choices], object], recipe: list[Any]) -> dict[str, Any]:
    choices = Choices(*recipe)
    random.seed(recipe[0])  # A generator that also uses `random` still gives everyone the same cases.
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        made = generate(choices)
    if made is None and not printed.getvalue():
        raise ValueError("generate() returned nothing and printed nothing")
    made = printed.getvalue() if made is None else made
    return {"made": made, "drawn": choices.drawn, "bounds": choices.bounds}


def load_generator(entry: str) -> Callable[[Choices], object]:
    sys.path.insert(0, os.path.dirname(os.path.abspath(entry)))
    random.seed(0)  # For what the generator draws outside generate().
    with contextlib.redirect_stdout(io.StringIO()):
        names = runpy.run_path(entry)
    if "generate" not in names:
        raise NameError("a generator needs a function generate(pick)")
    generate: Callable[[Choices], object] = names["generate"]
    return generate


def describe(error: BaseException, entry: str) -> dict[str, Any]:
    line, trace = getattr(error, "lineno", None), error.__traceback__
    while trace:
        if trace.tb_frame.f_code.co_filename == entry:
            line = trace.tb_lineno
        trace = trace.tb_next
    return {"error": f"{type(error).__name__}: {error}"[:300], "line": line}


def main() -> None:
    entry, recipes = json.loads(sys.stdin.read())
    generate = None
    started = time.process_time()
    for recipe in recipes:
        try:
            generate = generate or load_generator(entry)
            line = json.dumps(make_input(generate, recipe))
        except (Exception, SystemExit) as error:
            line = json.dumps(describe(error, entry))
        sys.stdout.write(line + "\n")
        sys.stdout.flush()
        if time.process_time() - started > BATCH_SECONDS:
            break


if __name__ == "__main__":
    main()
