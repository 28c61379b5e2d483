"""What a program would earn with one line changed. Only a copy in memory is changed."""

from dataclasses import replace
from typing import NamedTuple

from grader.app.engines import open_engine
from grader.app.reviewing.review import Review, Work
from grader.base import UsageError
from grader.engine import assess
from grader.model import ExerciseResult


class Repair(NamedTuple):
    file: str
    line: int
    text: str


def try_repair(review: Review, work: Work, repair: Repair) -> ExerciseResult:
    """The cases' points alone. The copy runs as any student's program does."""
    program = work.result.program
    lines = program.files.get(repair.file, b"").splitlines(keepends=True) if program else []
    if program is None or not 0 < repair.line <= len(lines):
        raise UsageError("Choose a line of the program that was graded.")
    old = lines[repair.line - 1]
    lines[repair.line - 1] = repair.text.encode(errors="replace") + old[len(old.rstrip(b"\r\n")) :]
    copy = replace(
        program,
        files={**program.files, repair.file: b"".join(lines)},
        misencoded={name: how for name, how in program.misencoded.items() if name != repair.file},
    )
    private = review.request.paths(review.course)
    with open_engine(review.course, review.options, review.warnings, private, for_strangers=True) as engine:
        [result] = assess(engine, [(work.exercise, copy)])
    return result
