"""Reads the JSON of `grader grade`, of this release or an earlier one."""

import json
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from grader.base import UsageError
from grader.model import ExerciseResult, Status, StudentResult

_FORMAT = 1
_FINEST_SHARE = 10**6


class Week(NamedTuple):
    name: str
    students: list[StudentResult]
    """Each with one result, for the whole week."""
    max_score: Fraction
    exercise_ids: frozenset[str]


def read_week(name: str, paths: Sequence[Path]) -> Week:
    """Several files are several classes' results for one assignment."""
    parts = [_read(name, path) for path in paths]
    if len({part.max_score for part in parts}) > 1:
        raise UsageError(f"The files of {name} have different maximums, so they are not of one week.")
    return parts[0]._replace(students=[student for part in parts for student in part.students])


def _read(name: str, path: Path) -> Week:
    try:
        # As bytes, so that the UTF-16 of PowerShell's `>` is read too.
        report = json.loads(path.read_bytes())
        if report["format"] != _FORMAT:
            raise UsageError(f"{path} is in format {report['format']}. A newer grader may read it.")
        students = [_student(name, each) for each in report["students"]]
        ids = frozenset(each["id"] for each in report["students"][0]["exercises"])
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError) as error:
        raise UsageError(
            f"{path} is not a class's results in JSON. Write them with: grader grade -o {path.stem}.json"
        ) from error
    if len(maximums := {student.max_score for student in students}) > 1:
        raise UsageError(f"{path} has different maximums, as totals do. Give the weeks' own files instead.")
    return Week(name, students, maximums.pop(), ids)


def _student(week: str, stored: dict[str, Any]) -> StudentResult:
    score, statuses = stored["score"], {Status(each["status"]) for each in stored["exercises"]}
    if score is None:
        status = Status.NEEDS_REVIEW
    else:
        status = Status.MISSING if statuses == {Status.MISSING} and not score else Status.GRADED
    result = ExerciseResult(
        week, status, None if score is None else _exact(score), _exact(stored["max_score"])
    )
    return StudentResult(
        str(stored["id"]),
        str(stored["name"]),
        (result,),
        aliases=tuple(map(str, stored.get("aliases", ()))),
        is_excused=stored.get("excused") is True,
    )


def _exact(number: float) -> Fraction:
    """Three thirds make one again, so that a sum on the edge of a grade band stays on it."""
    return Fraction(number).limit_denominator(_FINEST_SHARE)
