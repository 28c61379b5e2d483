"""Grades a class: from the students' programs to the gradebook."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from grader.analysis.generation import add_counterexamples
from grader.app.classes import ClassRequest, ClassWork, read_class
from grader.app.engines import course_warnings, open_engine
from grader.app.preparing import prepare_exercises
from grader.app.settling import Assess, settle
from grader.base import verbatim
from grader.engine import (
    Engine,
    Progress,
    RunOptions,
    assess,
    with_lost_output,
    with_undefined_behaviour_named,
)
from grader.gradebook import Decision, Rulings, doubts_about
from grader.kinds import silence_warning
from grader.model import Course, Exercise, ExerciseResult, Gradebook, Status, Student, StudentResult

Assessed = dict[tuple[str, str], ExerciseResult]
"""By the student's id and the exercise's."""


class Graded(NamedTuple):
    gradebook: Gradebook
    work: ClassWork
    undecided: Gradebook
    """As the runs left it, for `decided`. Only a choice of file or a dropped case needs new runs."""


def grade_class(
    course: Course,
    request: ClassRequest,
    options: RunOptions,
    warnings: list[str],
    *,
    counterexamples: bool = False,
    progress: Progress | None = None,
    decisions: list[Decision] | None = None,
    earlier: Graded | None = None,
) -> Graded:
    """Reads the class, answers the cases, runs every program, and applies the teacher's decisions.

    `decisions` stand in for the saved ones. Whatever is just as it was in `earlier` is not run again.
    """
    warnings += course_warnings(course)
    with open_engine(course, options, warnings, request.paths(course), for_strangers=True) as engine:
        work = read_class(course, request, decisions=decisions)
        students = work.intake.students
        exercises = prepare_exercises(engine, work.intake.exercises, work.decisions)
        rulings = Rulings(work.decisions, students, exercises)
        warnings += map(str, doubts_about(work.decisions))
        known = _unchanged(earlier, students, exercises) if earlier else {}
        new = [student for student in students if student.id not in known]
        assessed = assess_students(
            new, exercises, partial(assess, engine, progress=progress), partial(assess, engine)
        )
        explained = with_undefined_behaviour_named(engine, exercises, list(assessed.values()))
        explained = with_lost_output(engine, exercises, explained)
        assessed = dict(zip(assessed, explained, strict=True))
        if counterexamples:
            _add_counterexamples(engine, exercises, assessed)
    rows = work.intake.roster_rows
    results = tuple(
        StudentResult(
            each.id,
            each.name,
            known[each.id].exercises if each.id in known else tuple(results_of(each, exercises, assessed)),
            aliases=each.aliases,
            is_excused=bool(work.sheet and each.id in rows and work.sheet.is_excused(rows[each.id])),
        )
        for each in students
    )
    doubts = [verbatim(f"{e.id}: {text}.") for e in exercises if (text := silence_warning(e))]
    with_work = [rows[each.id] for each in results if each.id in rows and each.status is not Status.MISSING]
    notes = (
        *doubts,
        *work.intake.notes,
        *map(verbatim, work.sheet.remarks(with_work) if work.sheet else ()),
    )
    undecided = Gradebook(exercises, results, course.title, notes, engine.backend.missing_protections)
    return Graded(decided(course, undecided, rulings), work, undecided)


def _unchanged(
    earlier: Graded, students: Sequence[Student], exercises: Sequence[Exercise]
) -> dict[str, StudentResult]:
    before = {student.id: student for student in earlier.work.intake.students}
    same = {student.id for student in students if before.get(student.id) == student}
    results = earlier.undecided.students if earlier.undecided.exercises == exercises else ()
    return {result.id: result for result in results if result.id in same}


def decided(course: Course, undecided: Gradebook, rulings: Rulings) -> Gradebook:
    """Runs nothing. `rulings` are made with the exercises of `undecided`."""
    students = tuple(decided_student(course, student, rulings) for student in undecided.students)
    notes = (*undecided.notes, *rulings.notes, *(verbatim(str(each)) for each in rulings.unapplied))
    return replace(undecided, exercises=tuple(rulings.exercises.values()), students=students, notes=notes)


def decided_student(course: Course, undecided: StudentResult, rulings: Rulings) -> StudentResult:
    """One row of `decided`, which is all that a saved mark changes."""
    results = tuple(rulings.applied(undecided.id, result) for result in undecided.exercises)
    return with_grade(replace(undecided, exercises=results), course)


def assess_students(
    students: Sequence[Student], exercises: Sequence[Exercise], assess_chosen: Assess, assess_others: Assess
) -> Assessed:
    work = {
        (student.id, exercise.id): (exercise, submission)
        for student in students
        for exercise in exercises
        if (submission := student.submissions.get(exercise.id)) and submission.program
    }
    results = assess_chosen([(exercise, each.program) for exercise, each in work.values() if each.program])
    return dict(zip(work, settle(list(work.values()), results, assess_others), strict=True))


def _add_counterexamples(engine: Engine, exercises: Sequence[Exercise], assessed: Assessed) -> None:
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
            result = ExerciseResult(exercise.id, Status.MISSING, Fraction(0), exercise.case_points)
        elif submission.program is None:
            result = ExerciseResult(exercise.id, Status.NEEDS_REVIEW, None, exercise.case_points)
        else:
            result = assessed[student.id, exercise.id]
        notes = (*(submission.notes if submission else ()), *(student.notes if exercise is first else ()))
        notes = tuple(note for note in notes if note not in result.notes)
        if notes:
            general = student.notes if exercise is first and len(exercises) > 1 else ()
            result = replace(result, notes=(*notes, *result.notes), general_notes=general)
        results.append(result)
    return results


def with_grade(student: StudentResult, course: Course) -> StudentResult:
    if not course.grade_bands or student.status is not Status.GRADED or student.score is None:
        return student
    earned = (
        grade for grade, least in course.grade_bands if 100 * student.score >= least * student.max_score
    )
    return replace(student, grade=next(earned, None))
