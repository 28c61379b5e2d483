"""`grader import`."""

from pathlib import Path

import click

from grader.app.importing import import_exercises
from grader.base import UsageError
from grader.cli.console import progress_bar, terminal_style, warnings_at_end
from grader.cli.options import run_options
from grader.course.importers import IMPORTERS, Conversion
from grader.engine import RunOptions


@click.command()
@click.argument("source", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--course",
    "root",
    type=click.Path(path_type=Path),
    default=".",
    metavar="DIR",
    help="The course to add to or make (default: the current folder).",
)
@click.option(
    "--from", "format_name", type=click.Choice(list(IMPORTERS)), help="The format, if it is misjudged."
)
@click.option("--no-solutions", is_flag=True, help="Neither run nor copy the source's solutions.")
@run_options
def command(
    source: Path, root: Path, format_name: str | None, no_solutions: bool, options: RunOptions
) -> None:
    """Convert another tool's exercises. Overwrites nothing.

    SOURCE is a folder, a zip or tar archive, or one notebook, XML or JSON file: .in files with .out or .ans,
    test_*.py beside a solution, nbgrader's or otter's assignments,
    an Exercism track or exercise, Kattis or sinol packages, CodeRunner
    questions, or the Nauka-Programowania collection.

    \b
    grader import old-tests/
    grader import questions.xml --course my-course
    """
    with progress_bar("Importing") as progress:
        conversions = import_exercises(
            source, root, options, warnings_at_end(), format_name, not no_solutions, progress
        )
    style = terminal_style()
    imported = [conversion for conversion in conversions if not conversion.refusal]
    refusals = [f"Not imported: {each.origin}: {each.refusal}." for each in conversions if each.refusal]
    if not imported:
        raise UsageError("\n".join(refusals))
    for line in (line for conversion in imported for line in _describe(conversion)):
        click.echo(style.safe_line(line))
    for refusal in refusals:
        click.echo(style.safe(refusal))
    references = sum(conversion.exercise.reference is not None for conversion in imported)
    click.echo(f"\nImported: {len(imported)} of {len(conversions)}, with a reference: {references}.")
    place = "" if root.resolve() == Path.cwd().resolve() else f" in {root}"
    click.echo(
        style.safe_line(f"Each file in testcases/ starts with its notes. Next{place}: grader validate")
    )


def _describe(conversion: Conversion) -> list[str]:
    exercise = conversion.exercise
    count = conversion.case_count or len(exercise.cases)
    heading = f"{exercise.id} (cases: {count}, {'with' if exercise.reference else 'no'} reference)"
    if exercise.rubric:
        heading += f", marked by hand: {', '.join(item.name for item in exercise.rubric)}"
    return [heading, *(f"  {note}" for note in conversion.notes)]
