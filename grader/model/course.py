"""A course: its exercises, and the settings that they share."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from grader.base import DEFAULT_LEGACY_ENCODING, Problem
from grader.model.exercise import Exercise
from grader.model.language import BUILT_IN_LANGUAGES, PYTHON, Language

RUNNERS = ("warm", "cold", "wasm")


@dataclass(frozen=True)
class Course:
    """The chosen exercises, with the settings of `grader.yaml`."""

    root: Path
    """The folder, or a bundle's zip."""
    exercises: tuple[Exercise, ...]
    """Those that were asked for."""
    exercise_ids: tuple[str, ...] = ()
    """Of every exercise in the course, asked for or not."""
    were_named: bool = False
    """`exercises` were asked for by name, so each counts even if nobody handed it in."""
    title: str = ""
    locale: str = "en"
    legacy_encoding: str = DEFAULT_LEGACY_ENCODING
    languages: tuple[Language, ...] = BUILT_IN_LANGUAGES
    python: str | None = None
    """The interpreter for Python programs, if it is not the grader's own."""
    runner: str = "warm"
    readable: tuple[Path, ...] = ()
    """More folders that confined programs may read."""
    grade_bands: tuple[tuple[str, Fraction], ...] = ()
    """Each grade with the least percentage that earns it, highest first."""
    warnings: tuple[Problem, ...] = ()

    @property
    def packages(self) -> tuple[str, ...]:
        """Of the chosen exercises that may be solved in Python."""
        chosen = (each for each in self.exercises if not each.languages or PYTHON.id in each.languages)
        return tuple(dict.fromkeys(package for exercise in chosen for package in exercise.packages))
