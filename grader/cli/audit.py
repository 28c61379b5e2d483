"""`grader audit`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import click

from grader.analysis.audit.auditing import audit_exercise
from grader.analysis.audit.findings import Findings
from grader.cli.console import progress_bar, terminal_style, warn
from grader.cli.options import course_option, exercise_option
from grader.cli.run_options import run_options
from grader.course.appending import append_cases
from grader.course.atomic_files import write_atomically
from grader.course.loading import load_course
from grader.engine.engine import Engine
from grader.engine.options import RunOptions
from grader.intake.gathering import gather_students
from grader.model.course import Course
from grader.model.errors import UsageError
from grader.model.submission import Student
from grader.reports.audit_report import render_audit_json, render_audit_table
from grader.reports.style import Style

FORMATS = {".txt": "table", ".json": "json"}


@click.command()
@click.argument("submissions", required=False, type=click.Path(exists=True, path_type=Path))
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
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write it to a file.")
@run_options
def command(
    submissions: Path | None,
    course_path: Path,
    exercise_ids: tuple[str, ...],
    add: bool,
    seed: int,
    budget: int,
    format_name: str | None,
    output: Path | None,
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
    format_name = format_name or (FORMATS.get(output.suffix.lower()) if output else "table")
    if format_name is None:
        raise UsageError(f"{output}: end the name in .json or .txt, or give --format.")
    if output and not output.parent.is_dir():
        raise UsageError(f"Cannot write {output}: there is no folder {output.parent}.")
    course = load_course(course_path, exercise_ids)
    if add and not course.root.is_dir():
        raise UsageError("--add needs the course's folder, not a zip.")
    students = _students(course, submissions)
    audits = []
    with Engine(course, replace(options, private=(submissions,) if submissions else ())) as engine:
        engine.warn_of_missing_protections()
        for exercise in course.exercises:
            with progress_bar(f"Auditing {exercise.id}") as progress:
                audits.append(audit_exercise(engine, exercise, students, seed, budget, progress))
    for line in engine.warnings:
        warn(line)
    if add:
        for findings in audits:
            _add_proposals(course, findings)
    style = Style() if output else terminal_style()
    report = (
        render_audit_json(audits, add) if format_name == "json" else render_audit_table(audits, add, style)
    )
    if output:
        write_atomically(output, report.encode(errors="backslashreplace"))
        click.echo(f"Wrote {output}.", err=True)
    else:
        click.echo(report, nl=False)


def _students(course: Course, given: Path | None) -> tuple[Student, ...]:
    """An audit is most useful before anything is handed in, so the usual folder may be empty."""
    if given:
        return gather_students(course, given).students
    folder = course.root / "submissions"
    try:
        has_work = folder.is_dir() and any(not path.name.startswith(".") for path in folder.iterdir())
        return gather_students(course, folder).students if has_work else ()
    except UsageError as error:
        warn(f"No student was tried. {error}")
        return ()


def _add_proposals(course: Course, findings: Findings) -> None:
    """Without their answers: the reference supplies those, and stays the one place to mend."""
    cases = [
        replace(case, output=None, returns=None, output_files=dict.fromkeys(case.output_files))
        for case, _ in findings.proposals
    ]
    append_cases(course.root, findings.exercise, cases)
