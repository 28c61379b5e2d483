"""`grader total`: joins a term's results."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import click

from grader.app.classes import ClassRequest
from grader.app.outputs import Outputs
from grader.app.term.totalling import TermRequest, total_term
from grader.base import UsageError
from grader.base.catalogue import load_catalogue
from grader.cli.console import warnings_at_end
from grader.cli.options import course_option, list_options, locale_option
from grader.cli.reporting import deliver_reports, plan_reports, report_options
from grader.course import load_defaults
from grader.gradebook import read_number


@click.command()
@click.argument("results", nargs=-1, required=True, metavar="[WEEK=]RESULTS.json...")
@click.option(
    "--drop-lowest",
    type=click.IntRange(0),
    default=0,
    metavar="N",
    help="Leave out each student's worst weeks.",
)
@click.option(
    "--weight", "weights", multiple=True, metavar="WEEK=N", help="Multiply its points (repeatable)."
)
@click.option(
    "--excuse",
    "excused",
    multiple=True,
    metavar="WEEK=STUDENT",
    help="It does not count for them (repeatable).",
)
@click.option("--same", multiple=True, metavar="WEEK:ID,...", help="These are one person (repeatable).")
@list_options
@report_options
@course_option
@locale_option
def command(
    results: tuple[str, ...],
    drop_lowest: int,
    weights: tuple[str, ...],
    excused: tuple[str, ...],
    same: tuple[str, ...],
    work: ClassRequest,
    format_name: str | None,
    output_paths: tuple[Path, ...],
    sheet_path: Path | None,
    course_path: Path,
    locale: str | None,
) -> None:
    """Add up the JSON results of `grade`: one row for each student. A week is named after its file.

    \b
    grader total week*.json --drop-lowest 1
    grader total week*.json exam.json --weight exam=3 --excuse "week2=Student A"
    grader total week*.json --gradebook term.xlsx -o filled.xlsx
    """
    course, _ = load_defaults(course_path)
    work = replace(work, sheet=sheet_path)
    weeks = _weeks(results)
    request = TermRequest(
        weeks,
        work,
        {week: _weight(week, text) for week, text in _pairs("--weight", weights, "exam=3")},
        _pairs("--excuse", excused, '"week2=Student A"'),
        [_labels(text, [*weeks, "roster"]) for text in same],
        drop_lowest,
    )
    outputs = Outputs(course, [*work.paths(course), *(path for paths in weeks.values() for path in paths)])
    warnings = warnings_at_end()
    planned = plan_reports(outputs, output_paths, format_name, fills_sheet=bool(sheet_path))
    gradebook, sheet, rows = total_term(course, request)
    catalogue = load_catalogue(locale or course.locale) if sheet or format_name == "gradescope" else {}
    warnings += deliver_reports(outputs, planned, gradebook, sheet, rows, catalogue)


def _weeks(arguments: Sequence[str]) -> dict[str, list[Path]]:
    """`one/results.json` and `two/results.json` are named by their whole paths."""
    parts = [
        ("", "", each) if Path(each).exists() or "=" not in each else each.partition("=")
        for each in arguments
    ]
    stems = Counter(Path(file).stem for name, _, file in parts if not name)
    weeks: dict[str, list[Path]] = {}
    for name, _, file in parts:
        path = Path(file)
        name = name or (path.stem if stems[path.stem] == 1 else path.as_posix().removesuffix(path.suffix))
        weeks.setdefault(name.removesuffix(".json"), []).append(path)
    return weeks


def _pairs(flag: str, texts: Sequence[str], example: str) -> list[tuple[str, str]]:
    parts = [text.partition("=") for text in texts]
    if not all(week.strip() and value.strip() for week, _, value in parts):
        raise UsageError(f"Write {flag} with the week first, as in: {flag} {example}")
    return [(week.strip().removesuffix(".json"), value.strip()) for week, _, value in parts]


def _weight(week: str, text: str) -> Fraction:
    if (weight := read_number(text)) is None:
        raise UsageError(f"--weight {week}={text}: the weight must be a number, such as 2 or 0.5.")
    return weight


def _labels(text: str, weeks: Sequence[str]) -> list[str]:
    """An id may hold a comma too."""
    return re.split(rf"\s*,\s*(?=(?:{'|'.join(map(re.escape, weeks))}):)", text.strip())
