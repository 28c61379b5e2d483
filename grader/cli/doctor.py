"""`grader doctor`."""

from __future__ import annotations

import sys
import textwrap
from dataclasses import replace
from pathlib import Path

import click

from grader.cli.console import terminal_style
from grader.cli.options import course_option
from grader.cli.run_options import run_options
from grader.course.loading import load_outline
from grader.engine.engine import Engine
from grader.engine.options import RunOptions
from grader.reports.style import Style
from grader.running.host import Host
from grader.version import VERSION
from grader.workflows.examining import examine_language, examine_protections


@click.command()
@course_option
@run_options
def command(course_path: Path, options: RunOptions) -> None:
    """Try each language and each protection on this computer, with real programs.

    \b
    grader doctor
    grader doctor --python .venv/bin/python
    """
    style = terminal_style()
    with Engine(load_outline(course_path), replace(options, cache=False)) as engine:
        click.echo(f"grader {VERSION} on {sys.platform}\n\nLanguages")
        for language in engine.course.languages:
            state = examine_language(engine, language)
            click.echo(row(style, state.works, f"{language.name}: {state.detail}"))
        protections = examine_protections(engine)
    click.echo("\nPrograms are kept from")
    for name, holds in protections.items():
        click.echo(row(style, holds, name))
    click.echo("\nLimits on time, memory, output and disk apply on every system.")
    if not all(protections.values()):
        click.echo("\n" + textwrap.fill(advice(engine.setting.host), style.width))


def row(style: Style, is_good: bool, text: str) -> str:
    mark = style.paint("yes    ", "green") if is_good else style.paint("MISSING", "red")
    indent = " " * 11
    wrapped = textwrap.fill(
        style.safe_line(text), style.width, initial_indent=indent, subsequent_indent=indent
    )
    return f"  {mark}  {wrapped.lstrip()}"


def advice(host: Host) -> str:
    if host.system != "linux":
        cause = "Only Linux has every protection."
    elif not host.confined:
        cause = "--unconfined switches the protections off."
    else:
        cause = "Full protection needs Landlock (Linux 5.13 or later) and seccomp, on x86-64 or ARM64."
    return (
        f"{cause} Checking your own program is as safe as running it. To grade programs that you do not "
        "trust, use an up-to-date Linux, WSL 2, or a virtual machine that holds nothing of value."
    )
