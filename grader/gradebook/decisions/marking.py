"""Adds marks and comments to a result, and notices when the work is no longer what they were made on."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from grader.base import quoted, say, suggestion
from grader.gradebook.decisions.entries import Comment, LevelPoints, Mark, WorkDecision
from grader.judging import format_points
from grader.model import (
    CommentResult,
    Exercise,
    ExerciseResult,
    Level,
    MarkResult,
    Program,
    RubricItem,
    Status,
)


def fingerprint_of(program: Program | None) -> str:
    """For a decision's `work`. Stored, so it must never change.

    An LMS renames a file that is sent again, and git changes line ends: neither is a change of the work.
    """
    contents = [*program.files.values(), *filter(None, [program.text_cells])] if program else []
    digests = sorted(hashlib.sha256(content.replace(b"\r\n", b"\n")).digest() for content in contents)
    return hashlib.sha256(b"".join(digests)).hexdigest()[:8]


def is_stale(decision: WorkDecision, program: Program | None) -> bool:
    return bool(decision.work) and decision.work != fingerprint_of(program)


def with_level(exercise: Exercise, change: LevelPoints) -> Exercise:
    """A level keeps its place and a new one comes last, so that the review screen's keys stay put."""

    def changed(item: RubricItem) -> RubricItem:
        levels = {level.name: level for level in item.levels}
        points = change.score.of(item.points)
        levels[change.level] = replace(levels.get(change.level, Level(change.level, points)), points=points)
        return replace(item, levels=tuple(levels.values()))

    return replace(
        exercise, rubric=tuple(changed(i) if i.name == change.item else i for i in exercise.rubric)
    )


def fault_in(decision: Mark | LevelPoints, exercise: Exercise) -> str | None:
    """Why it does not fit the rubric."""
    item = next((item for item in exercise.rubric if item.name == decision.item), None)
    if item is None:
        names = [item.name for item in exercise.rubric]
        return f"the `rubric` in {exercise.file} has no item {_unknown(decision.item, names)}"
    if decision.score is None:
        names = [level.name for level in item.levels]
        is_known = decision.level in names
        return None if is_known else f"{quoted(item.name)} has no level {_unknown(decision.level, names)}"
    if decision.score.of(item.points) > item.points:
        return (
            f"the score is above the maximum of {quoted(item.name)}, which is {format_points(item.points)}."
        )
    return None


def _unknown(name: str, names: Sequence[str]) -> str:
    advice = suggestion(name, names) or (f" It has: {', '.join(names)}." if names else "")
    return f"{quoted(name)}.{advice}"


def with_marks(exercise: Exercise, result: ExerciseResult, marks: Sequence[Mark]) -> ExerciseResult:
    """`result` holds the cases' points alone."""
    if not exercise.rubric:
        return result
    work = fingerprint_of(result.program) if any(mark.work for mark in marks) else ""
    # Of marks that agree, one that was made on this very work is enough.
    by_item = {
        mark.item: mark for mark in sorted(marks, key=lambda mark: (mark.work in ("", work), mark.reason))
    }
    given = tuple(_marked(item, by_item.get(item.name), work) for item in exercise.rubric)
    # Where nothing is run, whatever the teacher could read is good enough to mark.
    earned = result.score if exercise.cases else Fraction(0)
    is_missing = result.status is Status.MISSING
    result = replace(result, max_score=exercise.max_score, marks=given, case_score=earned)
    if is_missing and not marks:
        return result
    notes = list(result.notes)
    if stale := [mark.item for mark in given if mark.is_stale]:
        notes.append(say("The work has changed since it was marked for: {items}.", items=", ".join(stale)))
    if stale or earned is None or (not is_missing and any(mark.score is None for mark in given)):
        return replace(result, status=Status.NEEDS_REVIEW, score=None, notes=tuple(notes))
    return replace(result, status=Status.GRADED, score=earned + sum(mark.score or 0 for mark in given))


def _marked(item: RubricItem, mark: Mark | None, work: str) -> MarkResult:
    if mark is None:
        return MarkResult(item.name, None, item.points)
    levels = {level.name: level.points for level in item.levels}
    score = levels[mark.level] if mark.score is None else mark.score.of(item.points)
    return MarkResult(item.name, score, item.points, mark.level, mark.reason, mark.work not in ("", work))


def with_comments(result: ExerciseResult, comments: Sequence[Comment]) -> ExerciseResult:
    if not comments:
        return result
    work = fingerprint_of(result.program)
    placed = tuple(dict.fromkeys(_placed(comment, result.program, work) for comment in comments))
    notes = [say("The work has changed since a comment was written.")] * any(each.is_stale for each in placed)
    return replace(result, comments=placed, notes=(*result.notes, *notes))


def _placed(comment: Comment, program: Program | None, work: str) -> CommentResult:
    file = comment.file or (program.entry if program and comment.line else "")
    return CommentResult(comment.text, file, comment.line, comment.work not in ("", work))


def misplacement(comment: Comment, program: Program | None) -> str | None:
    """Why a comment on this very work cannot stand at its line."""
    if program is None or is_stale(comment, program):
        return None
    file = comment.file or program.entry
    if file not in program.files:
        return f"the work has no file {_unknown(file, list(program.files))}"
    if comment.line and comment.line > (count := len(program.files[file].splitlines())):
        return f"{file} ends at line {count}."
    return None
