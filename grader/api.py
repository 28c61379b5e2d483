"""The public functions, as described in docs/api.md."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from grader.course import loading
from grader.engine.engine import Engine
from grader.engine.options import RunOptions
from grader.intake.decisions import read_decisions
from grader.intake.gathering import gather_students
from grader.intake.single_program import read_program
from grader.model.course import Course
from grader.model.results import ExerciseResult, Gradebook
from grader.workflows.checking import check_program, exercise_for_file, prepare_check
from grader.workflows.deciding import file_choices
from grader.workflows.grading import grade_class


def load_course(path: str | os.PathLike[str] = ".", *, exercises: Sequence[str] = ()) -> Course:
    """Reads a course's folder or bundle: every exercise, or those named."""
    return loading.load_course(Path(path), [exercises] if isinstance(exercises, str) else exercises)


def grade(
    course: Course,
    submissions: str | os.PathLike[str] | None = None,
    *,
    jobs: int | None = None,
    cache: bool = True,
) -> Gradebook:
    """What `grader grade` does with a folder or archive; by default the course's `submissions`."""
    path = course.root / "submissions" if submissions is None else Path(submissions)
    decisions = read_decisions(course)
    were_named = len(course.exercises) < len(course.exercise_ids)
    intake = gather_students(course, path, every_exercise=were_named, choices=file_choices(decisions))
    course = replace(course, exercises=intake.exercises)
    with open_engine(course, RunOptions(jobs=jobs, cache=cache, private=(path,))) as engine:
        return grade_class(engine, course, intake.students, notes=intake.notes, decisions=decisions)


def check(course: Course, file: str | os.PathLike[str], *, hidden: bool = False) -> ExerciseResult:
    """What `grader check` does. Among several exercises, the file's name chooses."""
    exercises = {exercise.id: exercise for exercise in course.exercises}
    exercise = exercises[exercise_for_file(Path(file), list(exercises))]
    program = read_program(Path(file), course, exercise)
    with open_engine(course, RunOptions()) as engine:
        return check_program(engine, prepare_check(engine, exercise, hidden, ()), program)


@contextmanager
def open_engine(course: Course, options: RunOptions) -> Iterator[Engine]:
    with Engine(course, options) as engine:
        yield engine
    for warning in engine.warnings:
        warnings.warn(warning, stacklevel=4)
