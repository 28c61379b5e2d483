"""Options that several commands share."""

from __future__ import annotations

from pathlib import Path

import click

course_option = click.option(
    "--course",
    "course_path",
    type=click.Path(exists=True, path_type=Path),
    default=".",
    metavar="DIR",
    help="The course's folder (default: the current one).",
)
exercise_option = click.option(
    "-e", "--exercise", "exercise_ids", multiple=True, metavar="ID", help="Only this exercise (repeatable)."
)
locale_option = click.option(
    "--locale",
    type=click.Choice(["en", "pl"]),
    help="The language that students read (default: the course's).",
)
zip_output_option = click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(path_type=Path),
    metavar="FILE.zip",
    help="Where to write it.",
)
