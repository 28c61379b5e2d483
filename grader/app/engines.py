"""The one place where an engine is opened."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from grader.engine import Engine, RunOptions
from grader.model import Course


@contextlib.contextmanager
def open_engine(
    course: Course,
    options: RunOptions,
    warnings: list[str],
    private: Iterable[Path] = (),
    for_strangers: bool = False,
) -> Iterator[Engine]:
    """No program may read what is `private`. `for_strangers` says that other people's programs will run."""
    options = replace(options, private=(*options.private, *private))
    with contextlib.closing(Engine(course, options, warnings)) as engine:
        yield engine
    if for_strangers and (dangers := "; ".join(engine.backend.missing_protections)):
        warnings.append(f"Nothing here keeps programs from: {dangers}. See `grader doctor`.")


def course_warnings(course: Course) -> list[str]:
    """For the teacher: a student can do nothing about them."""
    return [str(replace(problem, is_warning=False)) for problem in course.warnings]
