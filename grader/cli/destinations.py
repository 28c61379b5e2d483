"""Where `grade` will write, checked before anything is graded."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from grader.model.course import Course
from grader.model.errors import UsageError
from grader.reports.formats import format_for

FILLED_SHEET = "sheet"


class Destination(NamedTuple):
    path: Path | None
    """`None` is standard output."""
    format: str


def plan_destinations(outputs: Sequence[Path], format_name: str | None, has_sheet: bool) -> list[Destination]:
    """With a sheet, CSV means that sheet filled in."""
    if format_name and len(outputs) > 1:
        raise UsageError("With several -o, each file's extension gives its format. Leave out --format.")
    if format_name == "xlsx" and not outputs and sys.stdout.isatty():
        raise UsageError("An xlsx file cannot be shown here. Name a file, as in: -o grades.xlsx")
    files = [path for path in outputs if str(path) != "-"]
    planned = [Destination(path, format_name or format_for(path)) for path in files]
    if not outputs or len(files) < len(outputs):
        planned.append(Destination(None, format_name or "table"))
    return [
        Destination(path, FILLED_SHEET if has_sheet and name == "csv" else name) for path, name in planned
    ]


def require_writable(path: Path, course: Course, inputs: Sequence[Path], is_folder: bool = False) -> None:
    """Nothing that the grader reads may be written over, or into."""
    target = Path(os.path.realpath(path))
    own = ("testcases", "reference", "submissions", "grader.yaml", "decisions.yaml")
    for source in (*inputs, *(course.root / name for name in own)):
        if not source.exists():
            continue
        if target.exists() and target.samefile(source):
            raise UsageError(
                f"Cannot write {path}: the grader reads it, and never overwrites it. Choose another name."
            )
        if source.resolve() in target.parents and source.resolve() != course.root.resolve():
            raise UsageError(f"Cannot write {path}: the grader reads {source}. Choose a place outside it.")
    if target.exists() and target.is_dir() != is_folder:
        raise UsageError(f"Cannot write {path}: it is {'not ' * is_folder}a folder.")
    if is_folder or target.is_file() or not path.exists():
        folder = next(place for place in (target, *target.parents)[not is_folder :] if place.exists())
        if not folder.is_dir():
            raise UsageError(f"Cannot write {path}: {folder} is not a folder.")
        if not os.access(folder, os.W_OK | os.X_OK):
            raise UsageError(f"Cannot write {path}: you may not write in {folder}.")
