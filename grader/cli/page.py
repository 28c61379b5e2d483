"""`grader page`"""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from pathlib import Path

import click

from grader.cli.console import warn
from grader.cli.options import course_option, exercise_option, locale_option
from grader.cli.publishing import contents, students_course
from grader.cli.run_options import run_options
from grader.engine.options import RunOptions
from grader.model.errors import UsageError
from grader.reports.page.assets import fetch_assets, read_assets
from grader.reports.page.exercise_data import obstacle
from grader.reports.page.preview import Preview
from grader.reports.page.site import site_files
from grader.reports.page.site_folder import write_site


@click.command("page")
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), metavar="DIR", help="Where to write the site."
)
@click.option("--serve", is_flag=True, help="Preview it on this computer.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, metavar="N", help="For --serve (default: 8000)."
)
@click.option("--offline", is_flag=True, help="Copy Python and the editor into the site, with npm.")
@click.option(
    "--assets-from",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Like --offline, but copy them from an earlier page or from node_modules.",
)
@course_option
@exercise_option
@locale_option
@run_options
def command(
    output: Path | None,
    serve: bool,
    port: int,
    offline: bool,
    assets_from: Path | None,
    course_path: Path,
    exercise_ids: tuple[str, ...],
    locale: str | None,
    options: RunOptions,
) -> None:
    """Write a site where students check their Python in a browser.

    Any web host can serve it. It holds no hidden case and no reference.

    \b
    grader page --serve
    grader page -o site
    grader page -o site --offline    for a classroom without internet
    """
    if output is None and not serve:
        raise UsageError("Say where the page goes (-o DIR), or preview it (--serve).")
    if output:
        _refuse_private_folder(output, course_path)
    course = students_course(course_path, exercise_ids, locale, options)
    for exercise in course.exercises:
        if reason := obstacle(exercise):
            warn(f"{exercise.id}: {reason}")
    files = site_files(course, _assets(assets_from, offline, output))
    if output:
        write_site(output, files)
        click.echo(f"Wrote {output}. {contents(course)}")
    if serve:
        _serve(files, port)
    else:
        click.echo("Upload the folder to any web host. To preview the page, add --serve.")


def _refuse_private_folder(output: Path, course_path: Path) -> None:
    site, course = output.resolve(), course_path.resolve()
    is_among_private = any(
        site.is_relative_to(course / name) for name in ("testcases", "reference", "submissions")
    )
    if is_among_private or (course.is_dir() and course.is_relative_to(site)):
        raise UsageError(f"Publishing {output} could give away the course's private files. Try: -o site")


def _assets(source: Path | None, offline: bool, output: Path | None) -> Mapping[str, bytes] | None:
    if source:
        return read_assets(source)
    if not offline:
        return None
    if output:
        # The last page's copies let a teacher update an exercise without internet.
        with contextlib.suppress(UsageError):
            return read_assets(output)
    click.echo("Fetching Python and the editor with npm...", err=True)
    return fetch_assets()


def _serve(files: Mapping[str, bytes], port: int) -> None:
    with Preview(files, port) as preview:
        click.echo(f"Open {preview.url} in a browser. Ctrl+C ends the preview.")
        preview.serve_forever()
