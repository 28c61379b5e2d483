"""`grader show`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import click

from grader.cli.console import terminal_style
from grader.cli.options import course_option, locale_option
from grader.cli.run_options import run_options
from grader.cli.student_course import student_course
from grader.course.loading import load_course
from grader.engine.options import RunOptions
from grader.intake.decisions import read_decisions
from grader.model.course import Course
from grader.model.exercise import Exercise
from grader.model.student_view import exercise_for_students
from grader.reports.statement import render_contents, render_statement
from grader.workflows.deciding import without_dropped_cases


@click.command()
@click.argument("exercise_id", metavar="[EXERCISE]", required=False)
@course_option
@locale_option
@run_options
def command(exercise_id: str | None, course_path: Path, locale: str | None, options: RunOptions) -> None:
    """Print an exercise's statement and example, or list the exercises.

    \b
    grader show
    grader show life
    """
    with student_course(course_path, locale) as (_, catalogue):
        course = load_course(course_path, [exercise_id] if exercise_id else [])
        if len(course.exercises) > 1:
            click.echo(render_contents(course.exercises, catalogue, terminal_style()))
        else:
            click.echo(render_statement(_with_one_example(course, options), catalogue, terminal_style()))


def _with_one_example(course: Course, options: RunOptions) -> Exercise:
    (exercise,) = course.exercises
    exercise = without_dropped_cases(exercise, read_decisions(course))
    exercise = replace(exercise, cases=exercise_for_students(exercise).cases[:1])
    if not all(case.is_answered for case in exercise.cases):
        from grader.engine.answering import answer_exercises
        from grader.engine.engine import Engine

        with Engine(course, options) as engine:
            (exercise,) = answer_exercises(engine, [exercise])
    return exercise_for_students(exercise)
