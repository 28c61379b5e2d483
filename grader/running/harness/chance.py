"""Takes chance out of a program: one seeded stream serves every generator, and a script may come before it.

Only a job with a `chance` loads this.
"""

from __future__ import annotations

import _random
import os
import random
import sys

from .habits import ImportWatcher
from .shutdown import flush

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any, NoReturn

    Take = Callable[[], str]
    Rule = Callable[..., Any]
    """From the script's next values and a call's arguments to its result. `ValueError` if there is none."""

LONGEST_CALL = 100


class Chance:
    def __init__(self, description: str, reporter: Any) -> None:
        """`description` is a `Job.chance`."""
        seed, *self.script = description.split("\n")
        self.seed = int(seed)
        self.reporter = reporter
        self.stream = _random.Random()
        self.numpy: Any = None
        self.numpy_stream: Any = None
        self.restart()
        self.fix_standard_library()
        if "numpy.random" in sys.modules:
            self.fix_numpy(sys.modules["numpy.random"])
        else:
            sys.meta_path.insert(0, ImportWatcher({"numpy.random": self.fix_numpy}))

    def restart(self, is_lenient: bool = False) -> None:
        """While it is lenient, what the script cannot serve is drawn from the stream."""
        self.is_lenient, self.drawn = is_lenient, 0
        self.stream.seed(self.seed)
        vars(random)["_inst"].gauss_next = None
        if self.numpy:
            self.numpy.mtrand.seed(self.seed)
            self.numpy_stream.bit_generator.state = self.numpy.PCG64(self.seed).state

    def fix_standard_library(self) -> None:
        fixed = {"random": self.stream.random, "getrandbits": self.stream.getrandbits, "seed": ignore}
        for name, method in fixed.items():
            setattr(random.Random, name, method)
            delattr(random.SystemRandom, name)
        if self.script:
            random.Random.random = lambda _: self.stream.random()  # type: ignore[method-assign, assignment]
        self.follow_script(random.Random, STANDARD_RULES)
        for name in random.__all__:
            if bound := getattr(vars(random)["_inst"], name, None):
                setattr(random, name, bound)

    def fix_numpy(self, numpy: Any) -> None:
        real_default_rng = numpy.default_rng

        def default_rng(*given: Any, **named: Any) -> Any:
            return self.numpy_stream if self.is_own(sys._getframe(1)) else real_default_rng(*given, **named)

        # numpy's own class cannot be changed.
        generator = type("Generator", (numpy.Generator,), {})
        self.numpy, self.numpy_stream = numpy, generator(numpy.PCG64(self.seed))
        numpy.seed(self.seed)
        numpy.seed, numpy.default_rng = ignore, default_rng
        self.follow_script(self.numpy_stream, NUMPY_RULES)
        self.follow_script(numpy, NUMPY_RULES)

    def follow_script(self, owner: Any, rules: dict[str, Rule]) -> None:
        for name, rule in rules.items() if self.script else ():
            if real := getattr(owner, name, None):
                setattr(owner, name, self.scripted(name, real, rule, skipped=isinstance(owner, type)))

    def scripted(self, name: str, real: Callable[..., Any], rule: Rule, skipped: int) -> Callable[..., Any]:
        """`skipped` counts the arguments that are not the caller's: a method's `self`."""

        def draw(*given: Any, **named: Any) -> Any:
            # So bad arguments raise what they always do.
            unscripted = real(*given, **named)
            if not self.is_own(sys._getframe(1)):
                return unscripted
            try:
                return rule(self.take, *given[skipped:], **named)
            except TypeError:  # A form that no script serves, such as a whole array.
                return unscripted
            except ValueError:
                return unscripted if self.is_lenient else self.refuse(name, given[skipped:], named)

        return draw

    def is_own(self, frame: FrameType) -> bool:
        """A library's draws, such as those for a temporary file's name, leave the script alone."""
        file = frame.f_code.co_filename
        return file.startswith(self.reporter.directory + os.sep) or file in ("<call>", "<setup>", "<string>")

    def take(self) -> str:
        self.drawn += 1
        if self.drawn > len(self.script):
            raise ValueError
        return self.script[self.drawn - 1]

    def refuse(self, name: str, given: tuple[Any, ...], named: dict[str, Any]) -> NoReturn:
        """Ends the program, since its `except` could swallow an exception."""
        arguments = [*map(repr, given), *(f"{key}={value!r}" for key, value in named.items())]
        call = f"{name}({', '.join(arguments)})"
        value = self.script[self.drawn - 1] if self.drawn <= len(self.script) else None
        self.reporter.write({"refused_draw": {"call": call[:LONGEST_CALL], "value": value}})
        flush(sys.stdout, sys.stderr)
        os._exit(1)


def ignore(*given: object, **named: object) -> None:
    pass


def one_of(take: Take, seq: Any) -> Any:
    """The item that prints as the value does; failing that, one that differs only in capitals or a `.0`."""
    value = take()
    if isinstance(seq, range):
        if int(value) in seq:
            return int(value)
        raise ValueError
    for spelling in (str, lambda item: str(item).casefold().removesuffix(".0")):
        for item in seq:
            if spelling(item) == spelling(value):
                return item
    raise ValueError


def in_range(take: Take, start: Any, stop: Any = None, step: Any = 1) -> Any:
    return one_of(take, range(int(start)) if stop is None else range(int(start), int(stop), int(step)))


def between(take: Take, a: float = 0.0, b: float = 1.0) -> float:
    if min(a, b) <= (number := float(take())) <= max(a, b):
        return number
    raise ValueError


def below_one(take: Take) -> float:
    if 0 <= (number := float(take())) < 1:
        return number
    raise ValueError


def choices(take: Take, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1) -> Any:
    if weights is not None:
        population = [item for item, weight in zip(population, weights, strict=False) if weight]
    return [one_of(take, population) for _ in range(k)]


def sample(take: Take, population: Any, k: int) -> list[Any]:
    picked: list[Any] = []
    for _ in range(k):
        picked.append(item := one_of(take, population))
        if picked.count(item) > population.count(item):
            raise ValueError
    return picked


def numpy_integer(take: Take, low: Any, high: Any = None, *, endpoint: bool = False) -> Any:
    return in_range(take, low + endpoint) if high is None else in_range(take, low, high + endpoint)


STANDARD_RULES: dict[str, Rule] = {
    "randint": lambda take, a, b: in_range(take, a, b + 1),
    "randrange": in_range,
    "choice": one_of,
    "choices": choices,
    "sample": sample,
    "random": below_one,
    "uniform": between,
}
NUMPY_RULES: dict[str, Rule] = {
    **dict.fromkeys(("randint", "integers"), numpy_integer),
    **dict.fromkeys(("random", "rand"), below_one),
    "choice": lambda take, a, *, p=None: one_of(take, range(a) if isinstance(a, int) else a),
    "uniform": lambda take, low=0.0, high=1.0: between(take, low, high),
}
