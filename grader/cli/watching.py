"""`grader check --watch`: checks a program again each time that it is saved."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import click

from grader.base import Catalogue, UsageError, say
from grader.cli.console import report_error, terminal_style

_POLL_SECONDS = 0.15


def keep_checking(
    file: Path, read: Callable[[], object], check: Callable[[], object], catalogue: Catalogue
) -> NoReturn:
    """Until Ctrl-C. Reading the whole program each time also notices a change to one of its modules."""

    def look() -> object:
        try:
            saved_at = file.stat().st_mtime_ns
            return saved_at, read()
        except OSError:
            return None
        except UsageError as error:
            return str(error)

    while True:
        seen = look()
        if sys.stdout.isatty() and terminal_style().colour:
            click.clear()
        try:
            check()
        except UsageError as error:
            report_error(error, catalogue)
        waiting = say(
            "{time} Save {file} to check it again. Ctrl+C stops.",
            time=time.strftime("[%H:%M:%S]"),
            file=file.name,
        )
        click.echo(f"\n{terminal_style(sys.stderr).safe(waiting.render(catalogue))}\n", err=True)
        _wait_for_change(look, seen)


def _wait_for_change(look: Callable[[], object], seen: object) -> None:
    """Editors empty a file before they write it, or rename another into its place: wait until it rests."""
    previous = seen
    while True:
        time.sleep(_POLL_SECONDS)
        current = look()
        if current is not None and current != seen and current == previous:
            return
        previous = current
