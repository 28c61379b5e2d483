"""What the scripts of a Gradescope autograder run. Only the teacher sees what it prints."""

import sys
from pathlib import Path

import click

from grader.app.autograding import grade_submission, verify_container
from grader.base import UsageError
from grader.base.atomic_files import write_atomically
from grader.base.catalogue import load_catalogue
from grader.cli.console import report_error, warn_of
from grader.cli.statuses import EXIT_USAGE
from grader.course import load_course
from grader.model import Course
from grader.reports.exports.gradescope_results import render_failure, render_gradescope
from grader.reports.exports.json_report import render_json


def _verify(course: Course, root: Path, warnings: list[str]) -> None:
    verify_container(course, root, warnings)
    click.echo("The autograder is ready.")


def _grade(course: Course, root: Path, warnings: list[str]) -> None:
    results = root / "results" / "results.json"
    catalogue = load_catalogue(course.locale)
    # If we crash or are killed, the student must not be left with a bare zero.
    write_atomically(results, render_failure(course.exercises, catalogue).encode())
    gradebook = grade_submission(course, root, warnings)
    write_atomically(results, render_gradescope(gradebook, catalogue).encode())
    click.echo(render_json(gradebook))


def _run(action: str, folder: str) -> None:
    root, warnings = Path(folder), list[str]()
    try:
        {"verify": _verify, "grade": _grade}[action](load_course(root / "source" / "course"), root, warnings)
    except UsageError as error:
        report_error(error)
        sys.exit(EXIT_USAGE)
    finally:
        warn_of(warnings)


if __name__ == "__main__":
    _run(*sys.argv[1:])
