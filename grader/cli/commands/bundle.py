"""`grader bundle`"""

from dataclasses import replace
from pathlib import Path

import click

from grader.app.outputs import Outputs
from grader.app.publishing import students_copy
from grader.cli.console import warnings_at_end
from grader.cli.delivery import contents_of
from grader.cli.options import course_option, exercise_option, locale_option, run_options, zip_output_option
from grader.course import load_course
from grader.engine import RunOptions
from grader.publish.bundle import render_bundle


@click.command("bundle")
@zip_output_option
@course_option
@exercise_option
@locale_option
@run_options
def command(
    output: Path, course_path: Path, exercise_ids: tuple[str, ...], locale: str | None, options: RunOptions
) -> None:
    """Write the students' copy of the course.

    It holds statements, visible cases with their answers, and starter files; never a hidden case or
    a reference.

    \b
    grader bundle -o course.zip
    grader bundle -o week-3.zip -e life --locale pl
    """
    course = load_course(course_path, exercise_ids)
    outputs = Outputs(course)
    outputs.plan(output, None, ("zip",))
    course = students_copy(replace(course, locale=locale or course.locale), options, warnings_at_end())
    outputs.write(output, render_bundle(course))
    click.echo(f"Wrote {output}. {contents_of(course)}")
