"""`grader doctor`."""

import sys
import textwrap
from pathlib import Path

import click

from grader.app.engines import how_to_confine
from grader.app.examining import examine_computer
from grader.cli.console import terminal_style, warnings_at_end
from grader.cli.options import course_option, run_options
from grader.course import load_outline, load_packages
from grader.engine import RunOptions
from grader.reports.terminal.style import Style
from grader.version import VERSION


@click.command()
@course_option
@run_options
def command(course_path: Path, options: RunOptions) -> None:
    """Try each language, package and protection on this computer, with real programs.

    \b
    grader doctor
    grader doctor --python .venv/bin/python
    """
    style = terminal_style()
    found = examine_computer(
        load_outline(course_path), load_packages(course_path), options, warnings_at_end()
    )
    click.echo(f"grader {VERSION} on {sys.platform}\n\nLanguages")
    for state in found.languages:
        click.echo(_row(style, state.works, f"{state.language.name}: {state.detail}"))
    if found.packages:
        click.echo("\nThe course's packages")
    for trial in found.packages:
        click.echo(_row(style, trial.works, f"{trial.requirement}: {trial.detail}"))
    if found.lack:
        click.echo("\n" + "\n".join(map(style.safe_line, found.lack.splitlines())))
    click.echo("\nPrograms are kept from")
    for name, holds in found.protections.items():
        click.echo(_row(style, holds, name + " (it fails unconfined too)" * (name in found.unproven)))
    click.echo("\nLimits on time, memory, output and disk apply on every system.")
    if not all(found.protections.values()):
        advice = (
            f"{found.advice} Checking your own program is as safe as running it. To grade other languages "
            "that you do not trust, use an up-to-date Linux, WSL 2, or a virtual machine that holds nothing."
        )
        click.echo("\n" + textwrap.fill(advice, style.width) + "\n" + how_to_confine())


def _row(style: Style, is_good: bool, text: str) -> str:
    mark = style.paint("yes    ", "green") if is_good else style.paint("MISSING", "red")
    indent = " " * 11
    wrapped = textwrap.fill(
        style.safe_line(text), style.width, initial_indent=indent, subsequent_indent=indent
    )
    return f"  {mark}  {wrapped.lstrip()}"
