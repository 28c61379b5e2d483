"""Options that several commands share."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from grader.app.classes import COLUMN_ROLES, ClassRequest
from grader.base import say
from grader.cli.console import tell
from grader.engine import RunOptions
from grader.model import RUNNERS

PATH = click.Path(path_type=Path)

course_option = click.option(
    "--course",
    "course_path",
    type=click.Path(exists=True, path_type=Path),
    default=".",
    metavar="DIR",
    help=str(say("The course's folder (default: the current one).")),
)
exercise_option = click.option(
    "-e", "--exercise", "exercise_ids", multiple=True, metavar="ID", help="Only this exercise (repeatable)."
)
locale_option = click.option(
    "--locale",
    type=click.Choice(["en", "pl"]),
    help=str(say("The language that students read (default: the course's).")),
)
zip_output_option = click.option(
    "-o",
    "--output",
    required=True,
    type=PATH,
    metavar="FILE.zip",
    help="Where to write it.",
)


output_option = click.option(
    "-o", "--output", "output_path", type=PATH, metavar="FILE", help=str(say("Write it to a file."))
)


def run_options(command: Callable[..., None]) -> Callable[..., None]:
    """Passes the command a `RunOptions` as `options`."""

    @click.option(
        "-j", "--jobs", type=click.IntRange(1, 256), metavar="N", help=str(say("Programs at once."))
    )
    @click.option("--no-cache", is_flag=True, help=str(say("Run everything afresh, and store nothing.")))
    @click.option("--python", metavar="PATH", help=str(say("The interpreter for Python programs.")))
    @click.option(
        "--runner",
        type=click.Choice(RUNNERS),
        help=str(say("cold: a new Python per case. wasm: confined on any system.")),
    )
    @click.option(
        "--unconfined", is_flag=True, help=str(say("Give programs all your rights. Trusted code only."))
    )
    @functools.wraps(command)
    def gather(
        jobs: int | None,
        no_cache: bool,
        python: str | None,
        runner: str | None,
        unconfined: bool,
        **rest: Any,
    ) -> None:
        options = RunOptions(
            jobs=jobs, cache=not no_cache, python=python, runner=runner, confined=not unconfined, notify=tell
        )
        command(options=options, **rest)

    return gather


def list_options(command: Callable[..., None]) -> Callable[..., None]:
    """Passes the command a `ClassRequest` as `work`."""

    @click.option("--roster", type=PATH, metavar="FILE", help="The class, as a list, CSV or .xlsx.")
    @click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="ROLE=HEADER",
        help=f"Name a column: {', '.join(COLUMN_ROLES)}.",
    )
    @click.option("--tab", metavar="NAME", help="Which tab of a workbook lists the class.")
    @functools.wraps(command)
    def gather(
        roster: Path | None,
        columns: Sequence[str],
        tab: str | None,
        submissions: Path | None = None,
        pattern: str | None = None,
        **rest: Any,
    ) -> None:
        command(work=ClassRequest(submissions, pattern, roster, columns=columns, tab=tab), **rest)

    return gather


def class_options(command: Callable[..., None]) -> Callable[..., None]:
    """As `list_options`, with where the work is and how it is named."""
    pattern = click.option("--pattern", metavar="TEXT", help='How files are named, as "{name}_{id}_{file}".')
    return click.argument("submissions", required=False, type=PATH)(pattern(list_options(command)))
