"""Audits a course's exercises, with the class's own programs among the suspects."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass

from grader.analysis.audit import Findings, audit_exercise
from grader.app.classes import ClassRequest, students_so_far
from grader.app.engines import course_warnings, open_engine
from grader.base import UsageError
from grader.course import append_cases
from grader.engine import Progress, RunOptions, with_listed_cases
from grader.gradebook import read_decisions, without_dropped_cases
from grader.model import Course, Exercise


@dataclass(frozen=True)
class AuditRequest:
    work: ClassRequest
    seed: int
    seconds: float
    """For each exercise."""
    add: bool
    """Append the proposed cases to the YAML."""


def audit_course(
    course: Course,
    request: AuditRequest,
    options: RunOptions,
    warnings: list[str],
    progress_of: Callable[[Exercise], contextlib.AbstractContextManager[Progress]],
) -> list[Findings]:
    if request.add and not course.root.is_dir():
        raise UsageError("--add needs the course's folder, not a zip.")
    warnings += course_warnings(course)
    decisions = read_decisions(course)
    students = students_so_far(course, request.work, warnings)
    audits = []
    with open_engine(course, options, warnings, request.work.paths(course), for_strangers=True) as engine:
        for exercise in with_listed_cases(engine, course.exercises):
            with progress_of(exercise) as progress:
                counting = without_dropped_cases(exercise, decisions)
                audits.append(
                    audit_exercise(engine, counting, students, request.seed, request.seconds, progress)
                )
    for findings in audits if request.add else ():
        # Without their answers: the reference supplies those, and stays the one place to mend.
        append_cases(course.root, findings.exercise, [case.unanswered() for case, _ in findings.proposals])
    return audits
