"""`grader show`."""

from pathlib import Path

import click

from grader.app.publishing import with_one_example
from grader.base import say
from grader.cli.console import terminal_style, warnings_at_end
from grader.cli.options import course_option, locale_option, run_options
from grader.cli.student_command import StudentCommand
from grader.cli.student_course import student_course
from grader.course import load_course
from grader.engine import RunOptions
from grader.reports.terminal.statement import render_contents, render_statement


@click.command(
    cls=StudentCommand,
    help=str(say("Print an exercise's statement and example, or list the exercises.")),
    epilog="\b\ngrader show\ngrader show life",
)
@click.argument("exercise_id", metavar="[EXERCISE]", required=False)
@course_option
@locale_option
@run_options
def command(exercise_id: str | None, course_path: Path, locale: str | None, options: RunOptions) -> None:
    with student_course(course_path, locale) as (_, catalogue):
        course = load_course(course_path, [exercise_id] if exercise_id else [])
        if len(course.exercises) > 1:
            click.echo(render_contents(course.exercises, catalogue, terminal_style()))
        else:
            exercise = with_one_example(course, options, warnings_at_end(catalogue))
            click.echo(render_statement(exercise, catalogue, terminal_style()))
