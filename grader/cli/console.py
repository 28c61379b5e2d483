"""The terminal: what it can show, errors, warnings and progress."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TextIO

import click

from grader.base import Catalogue, UsageError, say
from grader.reports.terminal.style import Style

_PROGRESS_STEPS = 200


def terminal_style(stream: TextIO | None = None) -> Style:
    """Of standard output, unless another stream is given."""
    stream = stream or sys.stdout
    encoding = stream.encoding or "ascii"
    if not stream.isatty():
        return Style(False, _has_symbols(encoding), _width(None), encoding)
    colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb" and not _is_old_console()
    return Style(colour, _has_symbols(encoding) and not _is_old_console(), _width(stream), encoding)


def _is_old_console() -> bool:
    """Windows' own console window accepts any character, but its fonts lack the tick."""
    return sys.platform == "win32" and not any(map(os.environ.get, ("WT_SESSION", "TERM_PROGRAM", "TERM")))


def _has_symbols(encoding: str) -> bool:
    try:
        "✓✗─│…→·█░".encode(encoding)
    except UnicodeError:
        return False
    return True


def _width(terminal: TextIO | None) -> int:
    columns = os.environ.get("COLUMNS", "")
    width = int(columns) if columns.isdecimal() else 0
    if terminal and not width:
        with contextlib.suppress(OSError):
            # One less: some consoles break the line after the last column, and again at the newline.
            width = os.get_terminal_size(terminal.fileno()).columns - (sys.platform == "win32")
    return max(width, 40) if width > 0 else 80


def report_error(error: UsageError, catalogue: Catalogue | None = None) -> None:
    catalogue = catalogue or {}
    _complain(say("Error:").render(catalogue), "red", error.render(catalogue))


def warnings_at_end(catalogue: Catalogue | None = None) -> list[str]:
    """What joins this list is shown as the command ends, below its results, where it stays in sight."""
    warnings: list[str] = []
    click.get_current_context().call_on_close(lambda: warn_of(warnings, catalogue))
    return warnings


def warn_of(warnings: Iterable[str], catalogue: Catalogue | None = None) -> None:
    for text in dict.fromkeys(warnings):
        _complain(say("Warning:").render(catalogue or {}), "yellow", text)


def tell(text: str) -> None:
    """Beside the results, so that a pipe gets only those."""
    click.echo(terminal_style(sys.stderr).safe(text), err=True)


def _complain(label: str, look: str, text: str) -> None:
    style = terminal_style(sys.stderr)
    # A list of file:line problems stays in the first column, where editors can follow it.
    gap = "\n" if "\n" in text.strip() else " "
    click.echo(style.paint(label, look) + gap + style.safe(text.strip()), err=True)


@contextlib.contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function of (done, total). The bar shows only on a terminal, and leaves nothing behind."""
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield lambda done, total: None
        return
    style = terminal_style(sys.stderr)
    drawn_step = -1

    def draw(done: int, total: int) -> None:
        nonlocal drawn_step
        step = done * _PROGRESS_STEPS // max(total, 1)
        if step != drawn_step:
            drawn_step = step
            click.echo("\r" + _bar(label, done, total, style), err=True, nl=False)

    try:
        yield draw
    finally:
        if drawn_step >= 0:
            click.echo("\r" + " " * (style.width - 1) + "\r", err=True, nl=False)


def _bar(label: str, done: int, total: int, style: Style) -> str:
    count = f"{done:>{len(str(total))}}/{total}"
    length = max(min(30, style.width - len(label) - len(count) - 5), 0)
    filled = min(length * done // max(total, 1), length)
    bar = style.symbol("█", "#") * filled + style.symbol("░", "-") * (length - filled)
    return f"{style.safe_line(label)} {bar} {count}".ljust(style.width - 1)[: style.width - 1]
