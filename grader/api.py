"""The public functions, as described in docs/api.md. They only translate to and from `app`."""

import contextlib
import os
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

from grader.app.checking import CheckRequest, check_file
from grader.app.classes import ClassRequest
from grader.app.grading import grade_class
from grader.course import load_course as _load_course
from grader.engine import RunOptions
from grader.model import Course, ExerciseResult, Gradebook


def load_course(path: str | os.PathLike[str] = ".", *, exercises: Sequence[str] = ()) -> Course:
    """Reads a course's folder or bundle: every exercise, or those named."""
    return _load_course(Path(path), [exercises] if isinstance(exercises, str) else exercises)


def grade(
    course: Course,
    submissions: str | os.PathLike[str] | None = None,
    *,
    jobs: int | None = None,
    cache: bool = True,
) -> Gradebook:
    """What `grader grade` does with a folder or archive; by default the course's `submissions`."""
    request = ClassRequest(None if submissions is None else Path(submissions))
    with _as_python_warnings() as said:
        return grade_class(course, request, RunOptions(jobs=jobs, cache=cache), said).gradebook


def check(course: Course, file: str | os.PathLike[str], *, hidden: bool = False) -> ExerciseResult:
    """What `grader check` does. Among several exercises, the file's name chooses."""
    with _as_python_warnings() as said:
        result = check_file(course, CheckRequest(Path(file), hidden), RunOptions(), said).result
    assert result, "only own data can go without a result"
    return result


@contextlib.contextmanager
def _as_python_warnings() -> Iterator[list[str]]:
    said: list[str] = []
    yield said
    for warning in dict.fromkeys(said):
        warnings.warn(warning, stacklevel=4)
