"""`grader gradescope`."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import BinaryIO

import click

from grader.app.autograding import needed_languages
from grader.app.outputs import Outputs
from grader.app.publishing import answered_copy
from grader.base import decode_text
from grader.cli.console import warnings_at_end
from grader.cli.options import course_option, exercise_option, locale_option, run_options, zip_output_option
from grader.course import load_course
from grader.engine import RunOptions
from grader.judging import format_points
from grader.model import BUILT_IN_LANGUAGES
from grader.publish.gradescope.needs import MOST_MINUTES, worst_needs
from grader.publish.gradescope.packing import render_autograder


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
    course = load_course(course_path, exercise_ids)
    outputs, warnings = Outputs(course), warnings_at_end()
    outputs.plan(output, None, ("zip",))
    script = decode_text(setup.read(), course.legacy_encoding).text if setup else None
    course = answered_copy(replace(course, locale=locale or course.locale), options, warnings)
    outputs.write(output, render_autograder(course, script))
    languages = needed_languages(course)
    unknown = [each.name for each in languages if each.id not in {known.id for known in BUILT_IN_LANGUAGES}]
    if unknown and script is None:
        warnings.append(
            f"The image will not build without {', '.join(unknown)}. Install that with --setup SCRIPT."
        )
    if course.readable or course.python or options.python:
        warnings.append(
            "Gradescope has neither your Python nor your `readable` folders. Install packages with --setup."
        )
    points = format_points(sum((exercise.case_points for exercise in course.exercises), Fraction(0)))
    click.echo(f"Wrote {output}, for {', '.join(language.name for language in languages)}.")
    click.echo(f"In Gradescope, set Autograder Points to {points}, and upload it under Configure Autograder.")
    if by_hand := sum((exercise.rubric_points for exercise in course.exercises), Fraction(0)):
        click.echo(
            f"The rubric's {format_points(by_hand)} points are not among them. "
            "Give them under Manual Grading there, or with `grader review` on the export."
        )
    minutes, megabytes = worst_needs(course)
    click.echo(
        f"In its settings, allow at least {min(minutes, MOST_MINUTES)} minutes and {megabytes} MB of memory."
    )
    if minutes > MOST_MINUTES:
        warnings.append(
            f"The slowest submission could take {minutes} minutes. Gradescope stops at {MOST_MINUTES}, and "
            "then gives 0 with no results. Lower `limits.time`, name the exercises' `languages`, "
            "or pack fewer exercises with -e."
        )
