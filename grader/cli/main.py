"""The `grader` command: finds the subcommand, and turns errors into exit statuses."""

import importlib
import io
import os
import sys
from collections.abc import Callable
from typing import Any

import click
from click.shell_completion import CompletionItem

from grader.base import Message, UsageError, closest, say, suggestion
from grader.cli.console import report_error
from grader.cli.statuses import EXIT_INTERRUPTED, EXIT_USAGE
from grader.version import VERSION

# Listed here so that `--help` and completion import none of them.
SECTIONS = {
    "For students": {
        "check": "Run one program and explain its failures.",
        "show": "Print an exercise's statement and example.",
    },
    "For teachers, to write a course": {
        "init": "Write a small working course to edit.",
        "import": "Convert another tool's exercises.",
        "validate": "Check the exercises and their references.",
        "audit": "Find wrong programs that the cases let through.",
    },
    "To hand it out": {
        "bundle": "Write the students' copy of the course.",
        "page": "Write a self-check page that needs no install.",
        "gradescope": "Write a Gradescope autograder.",
    },
    "To grade it": {
        "grade": "Grade a folder or an LMS download.",
        "review": "Grade, then mark, comment and decide in a browser.",
        "similar": "List pairs of submissions worth a look.",
        "total": "Add up a term's results.",
        "doctor": "Say which languages and protections work here.",
    },
}
SUMMARIES = {name: summary for section in SECTIONS.values() for name, summary in section.items()}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUMMARIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUMMARIES:
            return None
        module = "importing" if cmd_name == "import" else cmd_name
        command: click.Command = importlib.import_module(f"grader.cli.commands.{module}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = args[0]
        if name not in SUMMARIES and not name.startswith("-") and not ctx.resilient_parsing:
            from grader.cli.student_command import fail_in_translation

            fail_in_translation(ctx, _no_command(name), args)
            ctx.fail(f"No such command {name!r}.{_guess(name)}")
        return super().resolve_command(ctx, args)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        names = sorted(name for name in SUMMARIES if name.startswith(incomplete))
        options = click.Command.shell_complete(self, ctx, incomplete)
        return [CompletionItem(name, help=SUMMARIES[name]) for name in names] + options

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, SUMMARIES))
        for heading, section in SECTIONS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), summary) for name, summary in section.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UsageError as error:
            report_error(error)
            ctx.exit(EXIT_USAGE)
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            ctx.exit(EXIT_INTERRUPTED)


def _no_command(name: str) -> Message:
    if os.path.isfile(name):
        return say("There is no command {name}. To check that program, type: grader check {name}", name=name)
    if close := closest(name, SUMMARIES):
        return say("There is no command {name}. Did you mean {close}?", name=name, close=close)
    return say("There is no command {name}.", name=name)


def _guess(name: str) -> str:
    if os.path.isfile(name):
        return f" To check that program, type: grader check {name}"
    return suggestion(name, SUMMARIES)


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="grader")
@click.pass_obj
def group(on_loaded: Callable[[], object]) -> None:
    """Grades students' programs on the cases in a course folder.

    \b
    Teachers:  grader init my-course; cd my-course; grader grade
    Students:  grader check my.py
    Details:   grader COMMAND --help
    """
    on_loaded()


def main(on_loaded: Callable[[], object]) -> None:
    """Calls `on_loaded` once the subcommand has been imported, and before it does anything."""
    for stream in (sys.stdout, sys.stderr):
        # A console that lacks a letter of a student's name must still get the table.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    group(prog_name="grader", windows_expand_args=False, obj=on_loaded)
