"""`grader bundle`"""

from __future__ import annotations

from pathlib import Path

import click

from grader.cli.options import course_option, exercise_option, locale_option, zip_output_option
from grader.cli.publishing import contents, students_course
from grader.cli.run_options import run_options
from grader.course.atomic_files import write_atomically
from grader.engine.options import RunOptions
from grader.model.errors import UsageError
from grader.reports.bundle import render_bundle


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
    if output.suffix.lower() != ".zip":
        raise UsageError(f"A bundle is a zip file, and {output} does not end in .zip. Try: -o course.zip")
    if output.exists() and output.samefile(course_path):
        raise UsageError(f"{output} is the course itself. Name another file.")
    course = students_course(course_path, exercise_ids, locale, options)
    write_atomically(output, render_bundle(course))
    click.echo(f"Wrote {output}. {contents(course)}")
