"""`grader validate`."""

from pathlib import Path

import click

from grader.app.validating import validate_course
from grader.base import CourseError
from grader.cli.console import tell, terminal_style, warnings_at_end
from grader.cli.options import course_option, exercise_option, run_options
from grader.engine import RunOptions
from grader.judging import format_points
from grader.model import Exercise


@click.command()
@course_option
@exercise_option
@run_options
def command(course_path: Path, exercise_ids: tuple[str, ...], options: RunOptions) -> None:
    """Check the exercises' YAML, references, generators and known mistakes, and decisions.yaml.

    \b
    grader validate
    grader validate -e life
    """
    sound, problems = validate_course(course_path, exercise_ids, options, warnings_at_end())
    style = terminal_style()
    for exercise in sound:
        click.echo(style.safe_line(_summary(exercise)))
    if not all(problem.is_warning for problem in problems):
        raise CourseError(problems)
    for problem in problems:
        tell(str(problem))


def _summary(exercise: Exercise) -> str:
    parts = [f"cases: {len(exercise.cases)}", f"hidden: {sum(case.hidden for case in exercise.cases)}"]
    parts.append(f"points: {format_points(exercise.max_score)}")
    if exercise.rubric:
        parts.append(f"of them by hand: {format_points(exercise.rubric_points)}")
    if exercise.mistakes:
        parts.append(f"known mistakes caught: {len(exercise.mistakes)}")
    return f"{exercise.id}: OK ({', '.join(parts)})"
