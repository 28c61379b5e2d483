"""`grader similar`."""

from pathlib import Path

import click

from grader.app.classes import ClassRequest
from grader.app.comparing import find_similar
from grader.app.outputs import Outputs
from grader.cli.console import warnings_at_end
from grader.cli.delivery import deliver, style_for
from grader.cli.options import class_options, course_option, exercise_option, output_option
from grader.course import load_course
from grader.reports.terminal.similarity import (
    leads_summary,
    remarks,
    render_similarity_json,
    render_similarity_table,
)


@click.command()
@class_options
@course_option
@exercise_option
@click.option("--format", "format_name", type=click.Choice(["table", "json", "html"]), help="Default: table.")
@output_option
@click.option(
    "--min", "least", type=click.IntRange(1, 100), default=60, metavar="PERCENT", help="Default: 60."
)
@click.option("--top", type=click.IntRange(1), default=50, metavar="N", help="Pairs to show (default: 50).")
def command(
    work: ClassRequest,
    course_path: Path,
    exercise_ids: tuple[str, ...],
    format_name: str | None,
    output_path: Path | None,
    least: int,
    top: int,
) -> None:
    """List pairs of submissions worth a look. Runs no program and changes no grade.

    \b
    grader similar
    grader similar moodle-download.zip -e life -o similar.html
    """
    course = load_course(course_path, exercise_ids)
    outputs = Outputs(course, work.paths(course))
    output = outputs.plan(output_path, format_name, ("table", "json", "html"))
    warnings = warnings_at_end()
    leads = find_similar(course, work, least / 100, warnings)
    report: str | bytes
    if output.format == "html":
        from grader.reports.html.similarity import render_similarity_page

        # A page declares UTF-8, whatever the console's encoding.
        report = render_similarity_page(leads, top, course.title).encode(errors="backslashreplace")
    elif output.format == "json":
        report = render_similarity_json(leads)
        warnings += remarks(leads)
    else:
        report = render_similarity_table(leads, top, style_for(output))
    deliver(outputs, output, report, f". {leads_summary(leads, len(leads.pairs))}")
