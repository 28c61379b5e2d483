"""Grades a class: from the students' programs to the gradebook."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from grader.engine.assessing import assess
from grader.engine.engine import Engine
from grader.intake.decisions import Decision
from grader.judging.answers import silence_warning
from grader.model.course import Course
from grader.model.exercise import Exercise
from grader.model.message import Message, verbatim
from grader.model.results import ExerciseResult, Gradebook, Status, StudentResult
from grader.model.submission import Student
from grader.workflows.deciding import Rulings
from grader.workflows.preparing import prepare_exercises

Assessed = dict[tuple[str, str], ExerciseResult]
"""By the student's id and the exercise's."""


def grade_class(
    engine: Engine,
    course: Course,
    students: Sequence[Student],
    *,
    notes: Sequence[Message] = (),
    decisions: Sequence[Decision] = (),
    counterexamples: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Gradebook:
    """Grades `course.exercises`. `notes` are about the class as a whole."""
    engine.warn_of_missing_protections()
    exercises = prepare_exercises(engine, course.exercises, decisions=decisions)
    rulings = Rulings(decisions, students, exercises)
    work = {
        (student.id, exercise.id): (exercise, submission.program)
        for student in students
        for exercise in exercises
        if (submission := student.submissions.get(exercise.id)) and submission.program
    }
    assessed = dict(zip(work, assess(engine, list(work.values()), progress), strict=True))
    if counterexamples:
        _add_counterexamples(engine, exercises, assessed)
    results = []
    for student in students:
        own = tuple(rulings.applied(student, result) for result in results_of(student, exercises, assessed))
        results.append(_with_grade(StudentResult(student.id, student.name, own), course))
    doubts = [verbatim(f"{e.id}: {text}.") for e in exercises if (text := silence_warning(e))]
    notes = (*doubts, *notes, *rulings.notes)
    return Gradebook(exercises, tuple(results), course.title, notes, engine.missing_protections)


def _add_counterexamples(engine: Engine, exercises: Sequence[Exercise], assessed: Assessed) -> None:
    from grader.analysis.counterexamples import add_counterexamples

    for exercise in exercises:
        keys = [key for key in assessed if key[1] == exercise.id]
        assessed.update(
            zip(keys, add_counterexamples(engine, exercise, [assessed[key] for key in keys]), strict=True)
        )


def results_of(student: Student, exercises: Sequence[Exercise], assessed: Assessed) -> list[ExerciseResult]:
    """Notes about the student's files as a whole go with the first exercise that they handed in."""
    first = next((exercise for exercise in exercises if exercise.id in student.submissions), exercises[0])
    results = []
    for exercise in exercises:
        submission = student.submissions.get(exercise.id)
        if submission is None:
            result = ExerciseResult(exercise.id, Status.MISSING, Fraction(0), exercise.max_score)
        elif submission.program is None:
            result = ExerciseResult(exercise.id, Status.NEEDS_REVIEW, None, exercise.max_score)
        else:
            result = assessed[student.id, exercise.id]
        notes = (*(submission.notes if submission else ()), *(student.notes if exercise is first else ()))
        results.append(replace(result, notes=(*notes, *result.notes)) if notes else result)
    return results


def _with_grade(student: StudentResult, course: Course) -> StudentResult:
    if not course.grade_bands or student.status is not Status.GRADED or student.score is None:
        return student
    earned = (
        grade for grade, least in course.grade_bands if 100 * student.score >= least * student.max_score
    )
    return replace(student, grade=next(earned, None))
