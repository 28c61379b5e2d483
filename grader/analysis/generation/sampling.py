"""Runs a generator, confined, and turns what it makes into cases."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from grader.base import Problem, UsageError
from grader.engine import Engine
from grader.kinds import (
    KINDS,
    as_interactors,
    kind_of,
    new_case,
    usual_kind,
    with_lent_chance,
    with_lent_picture,
)
from grader.model import PYTHON, Case, Exercise, Job, Limits, Program, Run

DRIVER = "_grader_choices.py"
LIMITS = Limits(time=2, memory=512, output=64)
QUESTIONS = tuple(kind.case_type.QUESTION for kind in reversed(KINDS) if not kind.typed_key)
KEYS = f"{', '.join(QUESTIONS)}, args, files (text by a plain file name), output_files (a list of names)"
MOST_HANGS = 2
TILTS = (0.4, 0.5, 0.8, 0.3, 0.65, 0.45, 0.2, 0.35, 0.9, 0.5, 1.0, 0.0)

Drawn = Mapping[str, Sequence[int]]
"""The choices behind an input: under each name, the values in the order of drawing."""


class Recipe(NamedTuple):
    """Decides an input completely."""

    seed: str
    tilt: float = 0.5
    """Where repeated choices lean: 0 to the first option, 1 to the last. On a board, the density."""
    scale: float = 1.0
    """Below 1, whole numbers stay near their simplest value."""
    given: Drawn | None = None
    """Replayed before anything is drawn afresh, and held within the bounds that then apply."""


class Sample(NamedTuple):
    case: Case
    recipe: Recipe
    drawn: Drawn
    bounds: Mapping[str, Sequence[int]]
    """The least and the greatest allowed, for each name that stands for whole numbers."""

    @property
    def numbers(self) -> dict[str, int]:
        """The whole numbers that were drawn just once: sizes, step counts and the like."""
        return {name: self.drawn[name][0] for name in self.bounds if len(self.drawn[name]) == 1}

    @property
    def size(self) -> tuple[int, int]:
        """Fewer choices are simpler; then smaller ones."""
        columns = self.drawn.values()
        return sum(map(len, columns)), sum(sum(map(abs, values)) for values in columns)

    def replaying(self, changes: Drawn) -> Recipe:
        return self.recipe._replace(given={**self.drawn, **changes})


def numbered_recipe(seed: str, number: int, scale: float = 1.0, given: Drawn | None = None) -> Recipe:
    return Recipe(f"{seed}/{number}", TILTS[number % len(TILTS)], scale, given)


class Sampler:
    """Collects the generator's failures in `problems`, and goes on without those inputs."""

    def __init__(self, engine: Engine, exercise: Exercise, generator: Program) -> None:
        self._engine, self._exercise, self._entry = engine, exercise, generator.entry
        driver = Path(__file__).with_name("choices.py").read_bytes()
        self._program = Program(PYTHON, DRIVER, {**generator.files, DRIVER: driver})
        self._hangs = 0
        self._problems: dict[int | None, Problem] = {}

    @property
    def problems(self) -> list[Problem]:
        return list(self._problems.values())

    def make(self, recipes: Sequence[Recipe]) -> list[Sample]:
        samples = []
        while recipes and self._hangs < MOST_HANGS:
            job = Job(self._program, LIMITS, stdin=json.dumps([self._entry, recipes]).encode())
            (run,) = self._engine.run_all([job])
            lines = run.stdout.split(b"\n")[:-1]
            for recipe, line in zip(recipes, lines, strict=False):
                if sample := self._read(recipe, line):
                    samples.append(sample)
            recipes = recipes[len(lines) :]
            if run.stop or run.exit_status or run.failure or not lines:
                self._hangs += 1
                self._complain(None, _why_stopped(run))
                recipes = recipes[1:]
        return samples

    def _read(self, recipe: Recipe, line: bytes) -> Sample | None:
        try:
            reply = json.loads(line)
            if "error" not in reply:
                return Sample(self._case(reply["made"]), recipe, reply["drawn"], reply["bounds"])
            self._complain(reply["line"], f"crashed with {reply['error']}")
        except UsageError as error:
            self._complain(None, f"made a case that cannot be run. {error}")
        except (ValueError, TypeError, KeyError, AttributeError):
            self._complain(None, f"must return text, or a dict with some of: {KEYS}")
        return None

    def _case(self, made: Any) -> Case:
        if isinstance(made, str):
            made = {usual_kind(self._exercise).case_type.QUESTION: made}
        texts = {key: text for key in QUESTIONS if (text := made.pop(key, None)) is not None}
        case = new_case(
            "generated",
            texts,
            args=tuple(map(str, made.pop("args", ()))),
            files={name: content.encode() for name, content in made.pop("files", {}).items()},
            output_files=dict.fromkeys(made.pop("output_files", ())),
            limits=self._exercise.limits,
        )
        "".join(texts.values()).encode()  # Half of a surrogate pair is not text.
        if made or not all(map(_is_plain_name, [*case.files, *case.output_files])):
            raise ValueError
        case = as_interactors(case) if self._exercise.interactor else case
        case = with_lent_picture(self._exercise, case)
        return kind_of(case).like_written(self._exercise, with_lent_chance(self._exercise, case))

    def _complain(self, line: int | None, what: str) -> None:
        text = f"the generator of {self._exercise.id} {what}"
        self._problems.setdefault(line, Problem(f"reference/{self._entry}", line, text))


def _is_plain_name(name: str) -> bool:
    return re.fullmatch(r"\w[\w .-]*(/\w[\w .-]*)*", name) is not None


def _why_stopped(run: Run) -> str:
    if run.failure:
        return f"could not be run: {run.failure}"
    if run.stop:
        return f"did not finish an input within its limit on {run.stop.value.replace('_', ' ')}"
    return f"ended early, with exit status {run.exit_status}"
