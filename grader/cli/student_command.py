"""A command that students type: its help and its usage errors are in their language."""

import contextlib
import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import click

from grader.base import Catalogue, Message, UsageError, closest, say, verbatim
from grader.cli.console import report_error
from grader.cli.statuses import EXIT_USAGE
from grader.cli.student_course import students_catalogue
from grader.course import load_outline

_PLACEHOLDERS = (
    say("OPTIONS"),
    say("FILE"),
    say("EXERCISE"),
    say("NAME"),
    say("TEXT"),
    say("DIR"),
    say("PATH"),
)


class StudentCommand(click.Command):
    """Its `help`, and that of its options, must be templates of the catalogue: `str(say(...))`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[__name__] = list(args)
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            fail_in_translation(ctx, _sentence(error, ctx), ctx.meta[__name__])
            raise

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        catalogue = _catalogue(ctx.meta.get(__name__, ()))
        if not catalogue:
            super().format_help(ctx, formatter)
            return

        def translated(text: str) -> str:
            return catalogue.get(text, text)

        def synopsis(text: str) -> str:
            return re.sub("|".join(map(str, _PLACEHOLDERS)), lambda word: translated(word[0]), text)

        pieces = map(synopsis, self.collect_usage_pieces(ctx))
        formatter.write_usage(ctx.command_path, " ".join(pieces), say("Usage:").render(catalogue) + " ")
        formatter.write_paragraph()
        with formatter.indentation():
            formatter.write_text(translated(self.help or ""))
        options = (param for param in self.get_params(ctx) if isinstance(param, click.Option))
        rows = [row for option in options if (row := option.get_help_record(ctx))]
        # Click's own option comes last, and click puts a number's range after the help.
        rows[-1] = rows[-1][0], str(say("Show this message and exit."))
        with formatter.section(say("Options").render(catalogue)):
            formatter.write_dl(
                [(synopsis(names), translated(text.partition("  [")[0])) for names, text in rows]
            )
        self.format_epilog(ctx, formatter)


def fail_in_translation(ctx: click.Context, sentence: Message, args: Sequence[str]) -> None:
    """Ends the command, unless the student reads English, which click speaks itself."""
    if catalogue := _catalogue(args):
        advice = say("For help, type: {command} --help", command=ctx.command_path)
        report_error(UsageError(Message("{a}\n{b}", (("a", sentence), ("b", advice)))), catalogue)
        ctx.exit(EXIT_USAGE)


def _catalogue(args: Sequence[str]) -> Catalogue:
    """The arguments could not be parsed, or not to their end, so the two that count are picked out."""
    given = dict(pairwise(part for arg in args for part in arg.split("=", 1)))
    for path, locale in (
        (given.get("--course", "."), given.get("--locale")),
        (".", given.get("--locale")),
        (".", None),
    ):
        with contextlib.suppress(UsageError, OSError):
            if Path(path).exists():
                return students_catalogue(load_outline(Path(path)), Path(path), locale)
    return {}


def _sentence(error: click.UsageError, ctx: click.Context) -> Message:
    if isinstance(error, click.NoSuchOption):
        if close := closest(error.option_name, error.possibilities or ()):
            return say(
                "There is no option {name}. Did you mean {close}?", name=error.option_name, close=close
            )
        return say("There is no option {name}.", name=error.option_name)
    if isinstance(error, click.MissingParameter):
        return say("Name the file with your program, as in: {command} program.py", command=ctx.command_path)
    if isinstance(error, click.BadParameter) and error.param:
        return _bad_value(error.param.opts[-1], error.param.type)
    if isinstance(error, click.BadOptionUsage):
        name = error.option_name
        if any(name in param.opts and getattr(param, "is_flag", False) for param in ctx.command.params):
            return say("{option} takes no value.", option=name)
        return say("{option} needs a value after it.", option=name)
    if "extra argument" in error.message:
        return say("There are too many arguments. Put a name or a text that has spaces in quotation marks.")
    return verbatim(error.format_message())


def _bad_value(option: str, wanted: Any) -> Message:
    if isinstance(wanted, click.Choice):
        return say("{option} must be one of: {choices}.", option=option, choices=", ".join(wanted.choices))
    if isinstance(wanted, click.IntRange):
        least, most = str(wanted.min), str(wanted.max)
        return say(
            "{option} must be a whole number from {least} to {most}.", option=option, least=least, most=most
        )
    return say("The path given as {option} does not exist, or cannot be read.", option=option)
