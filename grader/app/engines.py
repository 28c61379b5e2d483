"""The one place where an engine is opened."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from grader.base import CourseError, UsageError, listed
from grader.engine import Engine, RunOptions
from grader.model import PYTHON, Course, Exercise
from grader.running import wasm_installation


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
    is_wasm = (options.runner or course.runner) == "wasm"
    if is_wasm:
        _require_fit_for_wasm(course, options)
    with contextlib.closing(Engine(course, options, warnings)) as engine:
        try:
            yield engine
        except CourseError:
            if is_wasm:
                warnings.append(
                    "This ran on WebAssembly, which has only Python 3.14's standard library, no threads, "
                    "and its own order of sets. If that is the cause, add: --runner warm"
                )
            raise
    if for_strangers and (dangers := "; ".join(engine.backend.missing_protections)):
        warnings.append(f"Nothing here keeps programs from: {dangers}. {how_to_confine()}")


def how_to_confine() -> str:
    if command := wasm_installation():
        return f"To confine Python programs, add `--runner wasm`, after this command: {command}"
    return "To confine Python programs, add: --runner wasm"


def _require_fit_for_wasm(course: Course, options: RunOptions) -> None:
    """Nothing falls back to another runner, so the teacher must choose."""
    if options.cluster or options.python or not options.confined:
        raise UsageError("The wasm runner takes no --cluster, --python or --unconfined. Add: --runner warm")
    unfit = [f"{each.id} needs {listed(needs)}" for each in course.exercises if (needs := _beyond_wasm(each))]
    if unfit:
        raise UsageError(
            f"The wasm runner has only Python and its standard library, but {'; '.join(unfit)}. "
            "Name the other exercises with -e, and grade such a one apart, with: --runner warm"
        )


def _beyond_wasm(exercise: Exercise) -> list[str]:
    helpers = (exercise.checker, exercise.interactor, exercise.generator, *exercise.mistakes)
    programs = [exercise.reference, *(helper.program for helper in helpers if helper)]
    needs = [each.language.name for each in programs if each and each.language.id != PYTHON.id]
    if exercise.languages and PYTHON.id not in exercise.languages:
        needs += exercise.languages
    return [*dict.fromkeys(needs), *exercise.packages, *["processes"] * (exercise.limits.processes > 1)]


def course_warnings(course: Course) -> list[str]:
    """For the teacher: a student can do nothing about them."""
    return [str(replace(problem, is_warning=False)) for problem in course.warnings]
