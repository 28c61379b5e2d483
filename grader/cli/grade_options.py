"""The options that `grade` and `review` share."""

import functools
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import click

from grader.app.classes import ClassRequest
from grader.cli.options import PATH, class_options, course_option, exercise_option, locale_option, run_options
from grader.cli.reporting import report_options
from grader.course import load_course
from grader.engine import RunOptions
from grader.model import Course, Reveal

_FLAGS_BY_HEADING = {
    "Whose work is whose": ("--pattern", "--roster", "--column", "--tab"),
    "Results and feedback": ("--format", "--output", "--gradebook", "--feedback", "--reveal", "--locale"),
    "Running programs": ("--cluster", "--jobs", "--no-cache", "--python", "--runner", "--unconfined"),
}


class GradeCommand(click.Command):
    """Lists its many options under headings."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        heading_of = {flag: heading for heading, flags in _FLAGS_BY_HEADING.items() for flag in flags}
        sections: dict[str, list[tuple[str, str]]] = {name: [] for name in ("Options", *_FLAGS_BY_HEADING)}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (row := parameter.get_help_record(ctx)):
                sections[heading_of.get(parameter.opts[-1], "Options")].append(row)
        for heading, rows in sections.items():
            with formatter.section(heading):
                formatter.write_dl(rows)


class GradeCall(NamedTuple):
    """What to grade, how, and where the results go."""

    work: ClassRequest
    options: RunOptions
    course_path: Path
    exercise_ids: tuple[str, ...]
    format_name: str | None
    output_paths: tuple[Path, ...]
    feedback: Path | None
    reveal: str | None
    locale: str | None

    def load_course(self) -> Course:
        """With the flags in the place of its own settings."""
        course = load_course(self.course_path, self.exercise_ids)
        exercises = (replace(e, reveal=Reveal(self.reveal)) if self.reveal else e for e in course.exercises)
        return replace(course, exercises=tuple(exercises), locale=self.locale or course.locale)


def grade_options(command: Callable[..., None]) -> Callable[..., None]:
    """Passes the command a `GradeCall` as `call`."""

    @class_options
    @course_option
    @exercise_option
    @report_options
    @click.option(
        "--feedback",
        type=PATH,
        metavar="DIR|X.zip",
        help="Write each student's feedback; a zip goes to the LMS.",
    )
    @click.option(
        "--reveal",
        type=click.Choice([mode.value for mode in Reveal]),
        metavar="MODE",
        help=f"What feedback tells of hidden cases: {', '.join(mode.value for mode in Reveal)}.",
    )
    @locale_option
    @click.option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler.")
    @run_options
    @functools.wraps(command)
    def gather(sheet_path: Path | None, cluster: str | None, **rest: Any) -> None:
        call = GradeCall(**{name: rest.pop(name) for name in GradeCall._fields})
        work, options = replace(call.work, sheet=sheet_path), replace(call.options, cluster=cluster)
        command(call=call._replace(work=work, options=options), **rest)

    return gather
