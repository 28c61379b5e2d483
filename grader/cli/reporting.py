"""The reports of a whole class, as `grade` and `total` both offer them."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import click

from grader.app.outputs import Output, Outputs
from grader.base import Catalogue, UsageError, listed
from grader.cli.console import terminal_style
from grader.cli.delivery import deliver
from grader.cli.options import PATH
from grader.gradebook import GradeSheet
from grader.model import Gradebook, Status, name_with_id
from grader.reports.common import grouped_notes
from grader.reports.exports.filled_sheet import fill_sheet
from grader.reports.formats import REPORT_FORMATS, render
from grader.reports.terminal.score_table import render_table

_ON_SCREEN = Output(None, "table")


def report_options(command: Callable[..., None]) -> Callable[..., None]:
    """Passes the command `format_name`, `output_paths` and `sheet_path`."""
    sheet = click.option(
        "--gradebook", "sheet_path", type=PATH, metavar="SHEET", help="Fill a copy of this sheet."
    )
    formats = click.option(
        "--format",
        "format_name",
        type=click.Choice(REPORT_FORMATS),
        metavar="NAME",
        help=", ".join(REPORT_FORMATS) + ".",
    )
    output = click.option(
        "-o",
        "--output",
        "output_paths",
        type=PATH,
        multiple=True,
        metavar="FILE",
        help="Write here, or with - to the screen; the extension picks the format (repeatable).",
    )
    return formats(output(sheet(command)))


def plan_reports(
    outputs: Outputs, paths: Sequence[Path], format_name: str | None, fills_sheet: bool
) -> list[Output]:
    if format_name and len(paths) > 1:
        raise UsageError("With several -o, each file's extension gives its format. Leave out --format.")
    if format_name == "xlsx" and not paths and sys.stdout.isatty():
        raise UsageError("An xlsx file cannot be shown here. Name a file, as in: -o grades.xlsx")
    planned = [outputs.plan(path, format_name, REPORT_FORMATS) for path in paths or [Path("-")]]
    for path, name in planned:
        if path and not (fills_sheet and name in ("csv", "xlsx")):
            outputs.require_no_sheet(path, name)
    return planned


def deliver_reports(
    outputs: Outputs,
    planned: Sequence[Output],
    gradebook: Gradebook,
    sheet: GradeSheet | None,
    roster_rows: Mapping[str, int],
    catalogue: Catalogue,
) -> list[str]:
    """Returns warnings."""
    warnings: list[str] = []
    for output in planned:
        if sheet and output.format == sheet.table.document.format:
            filled = fill_sheet(sheet, gradebook, roster_rows, catalogue)
            column = sheet.table.header.cell(sheet.grade_column)
            deliver(
                outputs,
                output,
                filled.data,
                f": `{column}` is filled in for {filled.filled} of {len(sheet.table.rows)}.",
            )
            warnings += filled.warnings
        elif output == _ON_SCREEN:
            click.echo(render_table(gradebook, terminal_style()), nl=False)
        else:
            deliver(outputs, output, render(gradebook, output.format, catalogue))
    if sheet and (own := sheet.table.document.format) not in (output.format for output in planned):
        warnings.append(
            f"The sheet was used only as the list of the class. To fill it in, add: -o filled.{own}"
        )
    if _ON_SCREEN not in planned:
        warnings += _what_is_open(gradebook)
    return warnings


def _what_is_open(gradebook: Gradebook) -> Iterator[str]:
    """The table says all this itself; a file or a pipe might hide it from the teacher."""
    yield from map(str, gradebook.notes)
    waiting: dict[str, list[str]] = {}
    for student in gradebook.students:
        for result in student.counted:
            if result.status is Status.NEEDS_REVIEW and not result.is_only_unmarked:
                what = f"{result.id}, needs review: {' '.join(map(str, result.notes))}"
            elif any(comment.is_stale for comment in result.comments):
                what = f"{result.id}: the work has changed since a comment was written."
            else:
                continue
            waiting.setdefault(what, []).append(name_with_id(student.name, student.id))
    yield from (f"{listed(names, 200)}, {what}" for what, names in waiting.items())
    for group in grouped_notes(gradebook, under_review=True):
        if group.is_routine:
            yield f"{group.exercise_id}: {group.note}"
