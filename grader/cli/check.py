"""`grader check`."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from grader.cli.options import course_option, locale_option
from grader.cli.run_options import run_options
from grader.cli.student_course import student_course
from grader.engine.engine import Engine
from grader.engine.options import RunOptions


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("-e", "--exercise", "exercise_id", metavar="ID", help="Default: told from the file's name.")
@click.option("--case", "case_names", multiple=True, metavar="NAME", help="Only this case (repeatable).")
@click.option("--input", "typed", metavar="TEXT", help=r"Your own data; \n starts a line. - reads stdin.")
@click.option("--watch", is_flag=True, help="Check again each time that the file is saved.")
@click.option("--all", "hidden", is_flag=True, help="Run the hidden cases too, if the course holds them.")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["text", "table", "json"]),
    metavar="text|json",
    help="Default: text.",
)
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Write to a .txt or .json file.")
@course_option
@locale_option
@run_options
def command(
    file: Path,
    exercise_id: str | None,
    case_names: Sequence[str],
    typed: str | None,
    watch: bool,
    hidden: bool,
    format_name: str | None,
    output: Path | None,
    course_path: Path,
    locale: str | None,
    options: RunOptions,
) -> None:
    """Run one program on an exercise's cases, and explain its failures.

    \b
    grader check life.py
    grader check life.py --watch
    grader check life.py --input "1 3 1\\n###"
    """
    with student_course(course_path, locale) as (outline, catalogue), Engine(outline, options) as engine:
        # The fork servers start on another processor while the rest of the command loads.
        engine.warm_up_for(file)
        from grader.cli.checking import Request, run_check

        request = Request(file, exercise_id, case_names, typed, watch, hidden, format_name, output)
        sys.exit(run_check(engine, request, catalogue))
