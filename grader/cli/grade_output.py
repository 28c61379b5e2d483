"""Writes the results of `grader grade`, and says what is still open."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.console import terminal_style, warn
from grader.cli.destinations import Destination
from grader.course.atomic_files import write_atomically
from grader.model.message import Catalogue
from grader.model.results import Gradebook, Status
from grader.model.submission import name_with_id
from grader.reports.formats import render

if TYPE_CHECKING:
    from grader.intake.grade_sheets import GradeSheet

EXIT_GRADER_ERROR = 3


def write_report(destination: Destination, gradebook: Gradebook, catalogue: Catalogue) -> None:
    if destination == (None, "table"):
        from grader.reports.score_table import render_table

        click.echo(render_table(gradebook, terminal_style()).rstrip("\n"))
    else:
        _write(destination.path, render(gradebook, destination.format, catalogue))


def write_sheet(
    destination: Destination,
    sheet: GradeSheet,
    gradebook: Gradebook,
    rows: Mapping[str, int],
    catalogue: Catalogue,
) -> None:
    from grader.reports.filled_sheet import fill_sheet

    filled = fill_sheet(sheet, gradebook, rows, catalogue)
    column = sheet.table.header.cell(sheet.grade_column)
    _write(
        destination.path,
        filled.data,
        f": `{column}` is filled in for {filled.filled} of {len(sheet.table.rows)}",
    )
    for warning in filled.warnings:
        warn(warning)


def _write(path: Path | None, data: bytes, detail: str = "") -> None:
    if path is None:
        click.echo(data, nl=False)
    else:
        write_atomically(path, data)
        _tell(f"Wrote {path}{detail}.")


def write_feedback(folder: Path, gradebook: Gradebook, catalogue: Catalogue) -> None:
    from grader.reports.feedback import feedback_files

    for name, data in feedback_files(gradebook, catalogue).items():
        write_atomically(folder / name, data)
    _tell(f"Wrote a page for each student in {folder}{os.sep}")


def _tell(text: str) -> None:
    click.echo(terminal_style(sys.stderr).safe(text), err=True)


def report_what_is_open(
    gradebook: Gradebook, destinations: Sequence[Destination], warnings: Sequence[str]
) -> None:
    """The table says all this itself; a file or a pipe might hide it from the teacher."""
    if (None, "table") not in destinations:
        for note in gradebook.notes:
            warn(str(note))
        for student in gradebook.students:
            for result in student.exercises:
                if result.status is Status.NEEDS_REVIEW:
                    who = name_with_id(student.name, student.id)
                    warn(f"{who}, {result.id}, needs review: {' '.join(map(str, result.notes))}")
    for warning in warnings:
        warn(warning)
    if gradebook.has_grader_error:
        warn("Some cases could not be judged, through no fault of the students. Their grades are left blank.")
        sys.exit(EXIT_GRADER_ERROR)
