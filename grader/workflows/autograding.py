"""Grades one submission inside a container of Gradescope's, whose student reads the result."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from grader.engine.assessing import assess
from grader.engine.engine import Engine
from grader.engine.local import LocalExecutor
from grader.engine.options import RunOptions
from grader.intake.folders import list_folder
from grader.intake.handins import Handin, Place
from grader.intake.matching import Matcher
from grader.judging.scoring import score_exercise
from grader.model.course import Course
from grader.model.errors import UsageError
from grader.model.exercise import Exercise
from grader.model.language import PYTHON, Language
from grader.model.program import Program
from grader.model.results import ExerciseResult, Gradebook, StudentResult, Verdict
from grader.model.run import Job, Limits
from grader.running.host import READING, WRITING
from grader.workflows.grading import results_of

NOBODY = 65534
PEEK = b"import sys\ntry:\n    open(sys.argv[1])\nexcept PermissionError:\n    print('refused')\n"


def needed_languages(course: Course) -> list[Language]:
    """Those that students may use, and those of the teacher's programs."""
    ids: set[str] = set()
    for exercise in course.exercises:
        is_about_functions = any(case.call for case in exercise.cases)
        ids.update(
            [PYTHON.id] if is_about_functions else exercise.languages or (x.id for x in course.languages)
        )
        own = (exercise.reference, exercise.checker.program if exercise.checker else None)
        ids.update(program.language.id for program in own if program)
    return [language for language in course.languages if language.id in ids]


@contextlib.contextmanager
def guarded_engine(course: Course, root: Path) -> Iterator[Engine]:
    """An engine whose students' programs have been seen to be kept from the answers under `root`."""
    closed = tuple(path for path in root.iterdir() if path.name != "tools")
    # One program at a time: a container's share of the processors is less than the count that it sees.
    with Engine(course, RunOptions(jobs=1, cache=False, private=closed)) as engine:
        lacks_landlock = {READING, WRITING}.intersection(engine.missing_protections)
        if sys.platform == "linux" and lacks_landlock and os.geteuid() == 0:
            for path in closed:
                path.chmod(path.stat().st_mode & 0o700)
            engine.run_students_on(LocalExecutor(engine.setting._replace(user=NOBODY), engine.toolchains, 1))
            engine.warnings.append(
                "Students' programs therefore run as `nobody`, with the course closed to them."
            )
        peek = Job(
            Program(PYTHON, "peek.py", {"peek.py": PEEK}),
            Limits(time=10),
            args=(str(course.root / "grader.yaml"),),
        )
        [run] = engine.for_students.run_all([peek])
        if run.stdout.strip() != b"refused":
            reason = run.failure or "programs could read the answers. It needs Landlock, or to be run as root"
            raise UsageError(f"Nothing was graded in this container: {reason}.")
        yield engine


def container_problems(engine: Engine) -> list[str]:
    """Why a right program might fail here, although the answers came from the teacher's computer."""
    problems = [engine.for_students.language_problem(each) for each in needed_languages(engine.course)]
    for exercise in engine.course.exercises:
        if exercise.reference:
            unruled = replace(exercise, forbid=(), require=(), languages=())
            [result] = assess(engine, [(unruled, exercise.reference)])
            failed = [case for case in result.cases if case.verdict is not Verdict.PASSED]
            problems += [
                f"{exercise.id}: the reference fails {case.name} here: {case.message} {case.error}".strip()
                for case in failed[:3]
            ]
    return list(filter(None, problems))


def grade_submission(engine: Engine, folder: Path) -> Gradebook:
    course = engine.course
    places = tuple(
        Place("student", "student", file) for file in list_folder(str(folder), course.legacy_encoding)
    )
    matcher = Matcher(course, course.exercises, takes_any_name=len(course.exercises) == 1)
    student = matcher.student(Handin("student", "student", places), {})
    work = [
        (exercise, found.program)
        for exercise in course.exercises
        if (found := student.submissions.get(exercise.id)) and found.program
    ]
    assessed = {(student.id, result.id): result for result in _assess_visible_first(engine, work)}
    results = results_of(student, course.exercises, assessed)
    return Gradebook(
        course.exercises,
        (StudentResult(student.id, student.name, tuple(results)),),
        course.title,
        missing_protections=engine.missing_protections,
    )


def _assess_visible_first(engine: Engine, work: list[tuple[Exercise, Program]]) -> Iterator[ExerciseResult]:
    """Without Landlock, a program could leave a hidden input in /tmp, and print it in a visible case."""

    def assess_part(hidden: bool) -> list[ExerciseResult]:
        parts = (tuple(case for case in exercise.cases if case.hidden is hidden) for exercise, _ in work)
        return assess(
            engine,
            [(replace(e, cases=cases, mistakes=()), p) for (e, p), cases in zip(work, parts, strict=True)],
        )

    for (exercise, _), visible, hidden in zip(work, assess_part(False), assess_part(True), strict=True):
        by_name = {case.name: case for case in visible.cases + hidden.cases}
        if by_name:
            cases = [by_name[case.name] for case in exercise.cases]
            yield score_exercise(exercise, cases, visible.notes + hidden.notes, visible.program)
        else:
            yield replace(visible, max_score=exercise.max_score)
