"""Sends a command's results to the screen or to a file."""

import click

from grader.app.outputs import Output, Outputs
from grader.cli.console import tell, terminal_style
from grader.model import Course
from grader.reports.terminal.style import Style


def style_for(output: Output) -> Style:
    return Style() if output.path else terminal_style()


def deliver(outputs: Outputs, output: Output, content: str | bytes, detail: str = ".") -> None:
    """Text is for the console's own encoding; bytes go out as they are."""
    if output.path is None:
        click.echo(content, nl=False)
    else:
        outputs.write(
            output.path, content.encode(errors="backslashreplace") if isinstance(content, str) else content
        )
        if detail:
            tell(f"Wrote {output.path}{detail}")


def contents_of(course: Course) -> str:
    """Of the students' copy."""
    visible = sum(len(exercise.cases) for exercise in course.exercises)
    hidden = sum(exercise.withheld_cases for exercise in course.exercises)
    return f"Exercises: {len(course.exercises)}. Visible cases: {visible}. Hidden cases left out: {hidden}."
