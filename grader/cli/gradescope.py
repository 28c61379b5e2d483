"""`grader gradescope`."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import BinaryIO

import click

from grader.cli.console import warn
from grader.cli.destinations import require_writable
from grader.cli.options import course_option, exercise_option, locale_option, zip_output_option
from grader.cli.run_options import run_options
from grader.course.atomic_files import write_atomically
from grader.course.loading import load_course
from grader.engine.engine import Engine
from grader.engine.options import RunOptions
from grader.intake.decisions import read_decisions
from grader.judging.scoring import format_points
from grader.judging.text_files import decode_text
from grader.model.errors import UsageError
from grader.model.language import BUILT_IN_LANGUAGES
from grader.reports.gradescope_zip import render_autograder
from grader.workflows.autograding import needed_languages
from grader.workflows.preparing import prepare_exercises


@click.command()
@zip_output_option
@course_option
@exercise_option
@locale_option
@click.option("--setup", type=click.File("rb"), metavar="SCRIPT", help="A shell script that installs more.")
@run_options
def command(
    output: Path,
    course_path: Path,
    exercise_ids: tuple[str, ...],
    locale: str | None,
    setup: BinaryIO | None,
    options: RunOptions,
) -> None:
    """Write a Gradescope autograder. It holds the answers: never give it to students.

    \b
    grader gradescope -o autograder.zip
    grader gradescope -o week-3.zip -e life --setup install-numpy.sh
    """
    if output.suffix.lower() != ".zip":
        raise UsageError(f"An autograder is a zip file, and {output} is not. Try: -o autograder.zip")
    course = load_course(course_path, exercise_ids)
    require_writable(output, course, [course_path] if course_path.is_file() else [])
    script = decode_text(setup.read(), course.legacy_encoding).text if setup else None
    with Engine(course, options) as engine:
        exercises = prepare_exercises(engine, course.exercises, decisions=read_decisions(course))
    course = replace(course, exercises=exercises, locale=locale or course.locale)
    write_atomically(output, render_autograder(course, script))
    languages = needed_languages(course)
    unknown = [each.name for each in languages if each.id not in {known.id for known in BUILT_IN_LANGUAGES}]
    for warning in (*course.warnings, *engine.warnings):
        warn(str(warning))
    if unknown and script is None:
        warn(f"The image will not build without {', '.join(unknown)}. Install that with --setup SCRIPT.")
    if course.readable or course.python or options.python:
        warn("Gradescope has neither your Python nor your `readable` folders. Install packages with --setup.")
    points = format_points(sum((exercise.max_score for exercise in course.exercises), Fraction(0)))
    click.echo(f"Wrote {output}, for {', '.join(language.name for language in languages)}.")
    click.echo(f"In Gradescope, set Autograder Points to {points}, and upload it under Configure Autograder.")
