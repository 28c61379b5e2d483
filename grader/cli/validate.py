"""`grader validate`."""

from __future__ import annotations

from pathlib import Path

import click

from grader.cli.console import terminal_style, warn
from grader.cli.options import course_option, exercise_option
from grader.cli.run_options import run_options
from grader.course.loading import load_course, load_outline
from grader.engine.engine import Engine
from grader.engine.options import RunOptions
from grader.judging.scoring import format_points
from grader.model.course import Course
from grader.model.errors import CourseError, Problem
from grader.model.exercise import Exercise
from grader.workflows.validating import validate_exercise


@click.command()
@course_option
@exercise_option
@run_options
def command(course_path: Path, exercise_ids: tuple[str, ...], options: RunOptions) -> None:
    """Check the exercises' YAML, references, generators and known mistakes.

    \b
    grader validate
    grader validate -e life
    """
    course, problems = load_what_is_sound(course_path, exercise_ids)
    style = terminal_style()
    with Engine(course, options) as engine:
        for exercise in course.exercises:
            exercise, found = validate_exercise(engine, exercise)
            problems += found
            if all(problem.is_warning for problem in found):
                click.echo(style.safe_line(summary(exercise)))
    for warning in engine.warnings:
        warn(warning)
    if not all(problem.is_warning for problem in problems):
        raise CourseError(problems)
    for problem in problems:
        click.echo(style.safe(str(problem)), err=True)


def load_what_is_sound(path: Path, only: tuple[str, ...]) -> tuple[Course, list[Problem]]:
    """A typo in one exercise should not hide a crashing reference in another."""
    try:
        course = load_course(path, only)
    except CourseError as error:
        broken = {Path(problem.file).stem.lower() for problem in error.problems if not problem.is_warning}
        sound = [name for name in only or load_outline(path).exercise_ids if name.lower() not in broken]
        if not sound:
            raise
        try:
            return load_course(path, sound), list(error.problems)
        except CourseError:
            raise error from None
    return course, list(course.warnings)


def summary(exercise: Exercise) -> str:
    parts = [f"cases: {len(exercise.cases)}", f"hidden: {sum(case.hidden for case in exercise.cases)}"]
    parts.append(f"points: {format_points(exercise.max_score)}")
    if exercise.mistakes:
        parts.append(f"known mistakes caught: {len(exercise.mistakes)}")
    return f"{exercise.id}: OK ({', '.join(parts)})"
