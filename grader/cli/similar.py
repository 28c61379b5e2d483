"""`grader similar`."""

from __future__ import annotations

from pathlib import Path

import click

from grader.analysis.similarity.leads import Leads, find_leads
from grader.cli.console import terminal_style, warn
from grader.cli.destinations import require_writable
from grader.cli.options import course_option, exercise_option
from grader.course.atomic_files import write_atomically
from grader.course.loading import load_course
from grader.intake.decisions import read_decisions
from grader.intake.gathering import gather_students
from grader.model.errors import UsageError
from grader.reports.similarity_text import remarks, render_similarity_json, render_similarity_table, summary
from grader.reports.style import Style
from grader.workflows.deciding import file_choices

FORMATS = {".txt": "table", ".json": "json", ".html": "html", ".htm": "html"}


@click.command()
@click.argument("submissions", required=False, type=click.Path(exists=True, path_type=Path))
@course_option
@exercise_option
@click.option("--format", "format_name", type=click.Choice(["table", "json", "html"]), help="Default: table.")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write it to a file.")
@click.option(
    "--min", "least", type=click.IntRange(1, 100), default=60, metavar="PERCENT", help="Default: 60."
)
@click.option("--top", type=click.IntRange(1), default=50, metavar="N", help="Pairs to show (default: 50).")
@click.option("--pattern", metavar="TEXT", help="How files are named, as for `grader grade`.")
def command(
    submissions: Path | None,
    course_path: Path,
    exercise_ids: tuple[str, ...],
    format_name: str | None,
    output: Path | None,
    least: int,
    top: int,
    pattern: str | None,
) -> None:
    """List pairs of submissions worth a look. Runs no program and changes no grade.

    \b
    grader similar
    grader similar moodle-download.zip -e life -o similar.html
    """
    format_name = format_name or (FORMATS.get(output.suffix.lower()) if output else "table")
    if format_name is None:
        raise UsageError(f"{output}: end the name in .html, .json or .txt, or give --format.")
    course = load_course(course_path, exercise_ids)
    submissions = submissions or course.root / "submissions"
    if output:
        require_writable(output, course, [submissions])
    intake = gather_students(
        course,
        submissions,
        every_exercise=bool(exercise_ids),
        pattern=pattern,
        choices=file_choices(read_decisions(course)),
        groups_as_one=True,
    )
    for note in intake.file_notes:
        warn(note)
    leads = find_leads(course, intake.students, least / 100)
    report = _render(leads, format_name, top, course.title, Style() if output else terminal_style())
    if output:
        write_atomically(output, report.encode(errors="backslashreplace"))
        click.echo(f"Wrote {output}. {summary(leads, len(leads.pairs))}", err=True)
    else:
        # A page declares UTF-8, whatever the console's encoding.
        click.echo(report.encode(errors="backslashreplace") if format_name == "html" else report, nl=False)
    if format_name == "json":
        for remark in remarks(leads):
            warn(remark)


def _render(leads: Leads, format_name: str, top: int, title: str, style: Style) -> str:
    if format_name == "html":
        from grader.reports.similarity_page import render_similarity_page

        return render_similarity_page(leads, top, title)
    if format_name == "json":
        return render_similarity_json(leads)
    return render_similarity_table(leads, top, style)
