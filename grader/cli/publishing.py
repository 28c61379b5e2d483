"""What `bundle` and `page` share: the course, ready to be handed to students."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from grader.cli.console import warn
from grader.course.loading import load_course
from grader.engine.engine import Engine
from grader.engine.options import RunOptions
from grader.intake.decisions import read_decisions
from grader.model.course import Course
from grader.model.student_view import course_for_students
from grader.workflows.preparing import prepare_exercises, with_generator_spent


def students_course(
    path: Path, exercise_ids: Sequence[str], locale: str | None, options: RunOptions
) -> Course:
    course = load_course(path, exercise_ids)
    for problem in course.warnings:
        warn(str(replace(problem, is_warning=False)))
    with Engine(course, options) as engine:
        whole = [with_generator_spent(engine, exercise) for exercise in course.exercises]
        exercises = prepare_exercises(engine, whole, hidden=False, decisions=read_decisions(course))
    for warning in engine.warnings:
        warn(warning)
    for exercise in exercises:
        if exercise.starter and exercise.reference and exercise.starter.source == exercise.reference.source:
            warn(f"{exercise.id}: the starter file, which students get, is the same as the reference.")
    course = course_for_students(replace(course, exercises=exercises, locale=locale or course.locale))
    for exercise in course.exercises:
        if not exercise.cases:
            warn(f"{exercise.id} has no visible case, so students cannot check their programs on it.")
        elif exercise.withheld_checker:
            warn(
                f"{exercise.id}: the checker stays with you, so students can confirm only the answers shown. "
                "To hand it out, write `checker: {file: NAME, share: true}`."
            )
    return course


def contents(course: Course) -> str:
    visible = sum(len(exercise.cases) for exercise in course.exercises)
    hidden = sum(exercise.withheld_cases for exercise in course.exercises)
    return f"Exercises: {len(course.exercises)}. Visible cases: {visible}. Hidden cases left out: {hidden}."
