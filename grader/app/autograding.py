"""Grades one submission inside a container of Gradescope's, whose student reads the result."""

import contextlib
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from grader.app.engines import open_engine
from grader.app.grading import assess_students, results_of
from grader.app.settling import Assess
from grader.base import UsageError
from grader.engine import Engine, RunOptions, assess, with_lost_output
from grader.intake import read_one_student
from grader.judging import score_exercise
from grader.kinds import allowed_languages
from grader.model import (
    PYTHON,
    Course,
    Exercise,
    ExerciseResult,
    Gradebook,
    Job,
    Language,
    Limits,
    Program,
    Student,
    StudentResult,
    Verdict,
)
from grader.running import READING, WRITING

NOBODY = 65534
PEEK = b"import sys\ntry:\n    open(sys.argv[1])\nexcept PermissionError:\n    print('refused')\n"


def needed_languages(course: Course) -> list[Language]:
    """Those that students may use, and those of the teacher's programs."""
    ids: set[str] = set()
    for exercise in course.exercises:
        ids.update(allowed_languages(exercise) or (each.id for each in course.languages))
        own = (
            exercise.reference,
            *(each.program for each in (exercise.checker, exercise.interactor) if each),
        )
        ids.update(program.language.id for program in own if program)
    return [language for language in course.languages if language.id in ids]


@contextlib.contextmanager
def _guarded_engine(course: Course, root: Path, warnings: list[str]) -> Iterator[Engine]:
    """An engine whose students' programs have been seen to be kept from the answers under `root`."""
    closed = tuple(path for path in root.iterdir() if path.name != "tools")
    # One program at a time: a container's share of the processors is less than the count that it sees.
    with open_engine(course, RunOptions(jobs=1, cache=False), warnings, closed) as engine:
        lacks_landlock = {READING, WRITING}.intersection(engine.backend.missing_protections)
        if sys.platform == "linux" and lacks_landlock and os.geteuid() == 0:
            for path in closed:
                path.chmod(path.stat().st_mode & 0o700)
            engine.run_students_as(NOBODY)
            warnings.append("Students' programs therefore run as `nobody`, with the course closed to them.")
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


def verify_container(course: Course, root: Path, warnings: list[str]) -> None:
    """Raises `UsageError` if a right program might fail here, unlike on the teacher's computer."""
    with _guarded_engine(course, root, warnings) as engine:
        problems = [engine.for_students.language_problem(each) for each in needed_languages(course)]
        for exercise in course.exercises:
            if exercise.reference:
                [result] = assess(engine, [(exercise.without_rules(), exercise.reference)])
                failed = [case for case in result.cases if case.verdict is not Verdict.PASSED]
                problems += [
                    f"{exercise.id}: the reference fails {case.name} here: {case.message} {case.error}"
                    for case in failed[:3]
                ]
    if any(problems):
        raise UsageError("\n".join(filter(None, problems)))


def grade_submission(course: Course, root: Path, warnings: list[str]) -> Gradebook:
    student = read_one_student(course, root / "submission")
    with _guarded_engine(course, root, warnings) as engine:
        finish = _visible_first(engine, student, course.exercises)
        assessed = assess_students([student], course.exercises, finish, finish)
    outcome = StudentResult(student.id, student.name, tuple(results_of(student, course.exercises, assessed)))
    return Gradebook(course.exercises, (outcome,), course.title, (), engine.backend.missing_protections)


def _visible_first(engine: Engine, student: Student, exercises: Sequence[Exercise]) -> Assess:
    """Runs the visible cases of all that may be graded, and returns what adds the hidden ones.

    Without Landlock, a program could leave a hidden input in /tmp, and print it in a visible case.
    """

    def assess_part(work: list[tuple[Exercise, Program]], hidden: bool) -> list[ExerciseResult]:
        parts = (tuple(case for case in exercise.cases if case.hidden is hidden) for exercise, _ in work)
        cut = [(replace(e, cases=cases, mistakes=()), p) for (e, p), cases in zip(work, parts, strict=True)]
        results = assess(engine, cut)
        return results if hidden else with_lost_output(engine, exercises, results, every_case=True)

    def finish(work: list[tuple[Exercise, Program]]) -> list[ExerciseResult]:
        return [
            _joined(exercise, visible[id(program)], hidden)
            for (exercise, program), hidden in zip(work, assess_part(work, True), strict=True)
        ]

    possible = [
        (exercise, program)
        for exercise in exercises
        if (found := student.submissions.get(exercise.id)) and found.program
        for program in (found.program, *(other.program for other in found.alternatives))
    ]
    visible = dict(zip((id(program) for _, program in possible), assess_part(possible, False), strict=True))
    return finish


def _joined(exercise: Exercise, visible: ExerciseResult, hidden: ExerciseResult) -> ExerciseResult:
    by_name = {case.name: case for case in visible.cases + hidden.cases}
    if not by_name:
        return replace(visible, max_score=exercise.case_points)
    cases = [by_name[case.name] for case in exercise.cases]
    return score_exercise(exercise, cases, visible.notes + hidden.notes, visible.program)
