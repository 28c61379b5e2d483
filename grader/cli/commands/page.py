"""`grader page`"""

import contextlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import click

from grader.app.outputs import Outputs
from grader.app.publishing import students_copy
from grader.base import UsageError
from grader.cli.console import warn_of
from grader.cli.delivery import contents_of
from grader.cli.options import course_option, exercise_option, locale_option, run_options
from grader.course import load_course
from grader.engine import RunOptions
from grader.publish.page.assets import fetch_assets, read_assets
from grader.publish.page.exercise_data import obstacle
from grader.publish.page.packages import copy_packages, package_warnings
from grader.publish.page.preview import Preview
from grader.publish.page.site import site_files
from grader.publish.page.site_folder import write_site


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
    course = load_course(course_path, exercise_ids)
    if output:
        Outputs(course).require_publishable(output)
    warnings: list[str] = []
    course = students_copy(replace(course, locale=locale or course.locale), options, warnings)
    warn_of([*warnings, *(f"{each.id}: {reason}" for each in course.exercises if (reason := obstacle(each)))])
    assets = _assets(assets_from, offline, output)
    if course.packages:
        warn_of(package_warnings(course.packages))
        assets = assets and {**assets, **_packages(course.packages, assets, assets_from, output)}
    files = site_files(course, assets)
    if output:
        write_site(output, files)
        click.echo(f"Wrote {output}. {contents_of(course)}")
    if serve:
        _serve(files, port)
    else:
        click.echo("Upload the folder to any web host. To preview the page, add --serve.")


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


def _packages(
    requirements: tuple[str, ...], assets: Mapping[str, bytes], source: Path | None, output: Path | None
) -> Mapping[str, bytes]:
    try:
        return copy_packages(requirements, assets, source or output, may_download=source is None)
    except UsageError as error:
        warn_of([f"Programs that import the course's packages will need the internet, since {error}."])
        return {}


def _serve(files: Mapping[str, bytes], port: int) -> None:
    with Preview(files, port) as preview:
        click.echo(f"Open {preview.url} in a browser. Ctrl+C ends the preview.")
        preview.serve_forever()
