"""`grader audit`."""

from pathlib import Path

import click

from grader.app.auditing import AuditRequest, audit_course
from grader.app.classes import ClassRequest
from grader.app.outputs import Outputs
from grader.cli.console import progress_bar, warnings_at_end
from grader.cli.delivery import deliver, style_for
from grader.cli.options import class_options, course_option, exercise_option, output_option, run_options
from grader.course import load_course
from grader.engine import RunOptions
from grader.reports.terminal.audit import render_audit_json, render_audit_table


@click.command()
@class_options
@course_option
@exercise_option
@click.option("--add", is_flag=True, help="Append the proposed cases to the YAML, as hidden cases.")
@click.option(
    "--seed", type=int, default=0, metavar="N", help="Another seed tries other inputs (default: 0)."
)
@click.option(
    "--budget", type=click.IntRange(1), default=90, metavar="SECONDS", help="For each exercise (default: 90)."
)
@click.option("--format", "format_name", type=click.Choice(["table", "json"]), help="Default: table.")
@output_option
@run_options
def command(
    work: ClassRequest,
    course_path: Path,
    exercise_ids: tuple[str, ...],
    add: bool,
    seed: int,
    budget: int,
    format_name: str | None,
    output_path: Path | None,
    options: RunOptions,
) -> None:
    """Find wrong programs that the cases let through, and cases that catch them.

    \b
    grader audit -e life
    grader audit -e life --add

    New inputs come from the exercise's generator. Write `generator: NAME.py` in its YAML, and in
    reference/NAME.py:

    \b
    def generate(pick):
        n = pick.integer("n", 1, 20)
        print(n)
        print(pick.text("row", n, ".#"))
    """
    course = load_course(course_path, exercise_ids)
    outputs = Outputs(course, work.paths(course))
    output = outputs.plan(output_path, format_name, ("table", "json"))
    request = AuditRequest(work, seed, budget, add)
    audits = audit_course(
        course, request, options, warnings_at_end(), lambda each: progress_bar(f"Auditing {each.id}")
    )
    if output.format == "json":
        deliver(outputs, output, render_audit_json(audits, add))
    else:
        deliver(outputs, output, render_audit_table(audits, add, style_for(output)))
