"""`grader init`."""

from pathlib import Path

import click

from grader.course import create_course

EXAMPLE = "testcases/average.yaml"
PURPOSES = {
    EXAMPLE: "an exercise: its statement and cases",
    "reference/average.py": "its solution, which gives the answers",
    "submissions/": "example students, a folder each",
    "grader.yaml": "settings for the whole course",
    "schemas/": "completion for your editor",
    ".gitignore": "keeps the cache out of git",
}


@click.command()
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path(path_type=Path))
def command(folder: Path) -> None:
    """Write a small working course in DIR (default: here). Overwrites nothing.

    \b
    grader init my-course
    """
    written, kept = create_course(folder)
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
    if "submissions/whole-division/average.py" in written:
        click.echo("  grader check submissions/whole-division/average.py")
    if EXAMPLE in written:
        click.echo(f"Then copy or edit {EXAMPLE}, and check your changes with `grader validate`.")
