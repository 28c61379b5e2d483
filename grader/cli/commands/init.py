"""`grader init`."""

from pathlib import Path

import click

from grader.course import create_course

EXAMPLES = {
    "testcases/average.yaml": "submissions/whole-division/average.py",
    "testcases/grades.yaml": "submissions/off-by-one/grades.py",
}
"""Each with a submission that is worth checking."""
PURPOSES = {
    "testcases/average.yaml": "an exercise: its statement and cases",
    "reference/average.py": "its solution, which gives the answers",
    "testcases/grades.yaml": "an exercise: its statement and test files",
    "testcases/grades/": "its tests, for pytest",
    "reference/grades.py": "its solution, which must pass them",
    "submissions/": "example students, a folder each",
    "grader.yaml": "settings for the whole course",
    "schemas/": "completion for your editor",
    ".gitignore": "keeps the cache out of git",
}


@click.command()
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path(path_type=Path))
@click.option("--tests", "with_suite", is_flag=True, help="Start from pytest files, not input and output.")
def command(folder: Path, with_suite: bool) -> None:
    """Write a small working course in DIR (default: here). Overwrites nothing.

    \b
    grader init my-course
    grader init --tests my-course
    """
    written, kept = create_course(folder, with_suite)
    click.echo(f"Wrote in {folder.absolute()}:" if written else f"{folder.absolute()} is a course already.")
    for start, purpose in PURPOSES.items():
        if any(name.startswith(start) for name in written):
            click.echo(f"  {start:<24}{purpose}")
    if written and kept:
        click.echo(f"Kept as they were: {', '.join(kept)}")
    click.echo("\nNext:")
    if folder.resolve() != Path.cwd().resolve():
        is_plain = all(letter.isalnum() or letter in "-_./\\:" for letter in str(folder))
        click.echo(f"  cd {folder}" if is_plain else f'  cd "{folder}"')
    click.echo("  grader grade")
    for exercise, submission in EXAMPLES.items():
        if submission in written:
            click.echo(f"  grader check {submission}")
        if exercise in written:
            click.echo(f"Then copy or edit {exercise}, and check your changes with `grader validate`.")
