"""A course: its exercises, and the settings that they share."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from grader.model.errors import Problem
from grader.model.exercise import Exercise
from grader.model.language import BUILT_IN_LANGUAGES, Language
from grader.model.record import Record


@dataclass(frozen=True, eq=False, repr=False)
class Course(Record):
    """The chosen exercises, with the settings of `grader.yaml`."""

    root: Path
    """The folder, or a bundle's zip."""
    exercises: tuple[Exercise, ...]
    """Those that were asked for."""
    exercise_ids: tuple[str, ...] = ()
    """Of every exercise in the course, asked for or not."""
    title: str = ""
    locale: str = "en"
    legacy_encoding: str = "cp1250"
    languages: tuple[Language, ...] = BUILT_IN_LANGUAGES
    python: str | None = None
    """The interpreter for Python programs, if it is not the grader's own."""
    readable: tuple[Path, ...] = ()
    """More folders that confined programs may read."""
    grade_bands: tuple[tuple[str, Fraction], ...] = ()
    """Each grade with the least percentage that earns it, highest first."""
    warnings: tuple[Problem, ...] = ()
