"""What the scripts of a Gradescope autograder run. Only the teacher sees what it prints."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from grader.cli.console import report_error, warn
from grader.course.atomic_files import write_atomically
from grader.course.loading import load_course
from grader.model.errors import UsageError
from grader.reports.catalogue import load_catalogue
from grader.reports.gradescope_results import render_failure, render_gradescope
from grader.reports.json_report import render_json
from grader.workflows.autograding import container_problems, grade_submission, guarded_engine


def verify(root: Path) -> None:
    with guarded_engine(load_course(root / "source" / "course"), root) as engine:
        if problems := container_problems(engine):
            raise UsageError("\n".join(problems))
    click.echo("The autograder is ready.")


def grade(root: Path) -> None:
    results = root / "results" / "results.json"
    course = load_course(root / "source" / "course")
    catalogue = load_catalogue(course.locale)
    # If we crash or are killed, the student must not be left with a bare zero.
    write_atomically(results, render_failure(course.exercises, catalogue).encode())
    with guarded_engine(course, root) as engine:
        gradebook = grade_submission(engine, root / "submission")
    write_atomically(results, render_gradescope(gradebook, catalogue).encode())
    for warning in engine.warnings:
        warn(warning)
    click.echo(render_json(gradebook))


if __name__ == "__main__":
    action, folder = sys.argv[1:]
    try:
        {"verify": verify, "grade": grade}[action](Path(folder))
    except UsageError as error:
        report_error(error)
        sys.exit(2)
