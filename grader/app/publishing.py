"""Gets a course ready to leave the teacher's computer: for students, or for an autograder."""

from contextlib import AbstractContextManager
from dataclasses import replace

from grader.analysis.generation import with_generated_cases
from grader.app.engines import course_warnings, open_engine
from grader.app.preparing import prepare_exercises
from grader.engine import Engine, RunOptions, answer_exercises, with_listed_cases
from grader.gradebook import LateRule, read_decisions, with_decided_levels, without_dropped_cases
from grader.kinds import course_for_students, exercise_for_students, kinds_in
from grader.model import Course, Exercise, Program


def _native_engine(
    course: Course, options: RunOptions, warnings: list[str]
) -> AbstractContextManager[Engine]:
    """Only the teacher's programs run, and their answers must hold on students' own computers."""
    return open_engine(
        replace(course, runner="warm") if course.runner == "wasm" else course, options, warnings
    )


def _gives_away(starter: Program, reference: Program) -> bool:
    """A starter folder may have its main file ready, and leave the work in a module."""
    modules = (name for name in starter.source_names[1:] if name in reference.files)
    return starter.source == reference.source and all(
        starter.files[name] == reference.files[name] for name in modules
    )


def students_copy(course: Course, options: RunOptions, warnings: list[str]) -> Course:
    """With the visible cases' answers, and nothing else that is private."""
    warnings += course_warnings(course)
    with _native_engine(course, options, warnings) as engine:
        # Made only to be counted: there may be fewer than the generator's `count`.
        whole = [with_generated_cases(engine, exercise) for exercise in course.exercises]
        decisions = read_decisions(course)
        whole = [with_decided_levels(exercise, decisions) for exercise in whole]
        exercises = prepare_exercises(engine, whole, decisions, hidden=False)
    for exercise in exercises:
        if exercise.starter and exercise.reference and _gives_away(exercise.starter, exercise.reference):
            warnings.append(
                f"{exercise.id}: the starter file, which students get, is the same as the reference."
            )
        if exercise.interactor and not exercise.interactor.share:
            warnings.append(
                f"{exercise.id}: the interactor stays with you, and so do its cases. "
                "To hand it out, write `interactor: {file: NAME, share: true}`."
            )
    course = course_for_students(replace(course, exercises=exercises))
    for exercise in course.exercises:
        if exercise.is_marked_by_hand_alone:
            continue
        if not exercise.cases or any(kind.needs_teacher for kind in kinds_in(exercise)):
            warnings.append(
                f"{exercise.id} has no visible case, so students cannot check their programs on it."
            )
        elif exercise.withheld_checker:
            warnings.append(
                f"{exercise.id}: the checker stays with you, so students can confirm only the answers shown. "
                "To hand it out, write `checker: {file: NAME, share: true}`."
            )
    return course


def answered_copy(course: Course, options: RunOptions, warnings: list[str]) -> Course:
    """With every case and its answer."""
    warnings += course_warnings(course)
    decisions = read_decisions(course)
    if any(isinstance(each, LateRule) for each in decisions):
        warnings.append("The autograder applies no late rule. For that, grade Gradescope's export yourself.")
    with _native_engine(course, options, warnings) as engine:
        return replace(course, exercises=prepare_exercises(engine, course.exercises, decisions))


def with_one_example(course: Course, options: RunOptions, warnings: list[str]) -> Exercise:
    """The students' view of the only exercise, with just its first visible case."""
    (exercise,) = course.exercises
    if any(case.missing_answer and not case.ANSWERS for case in exercise.cases):
        with _native_engine(course, options, warnings) as engine:
            [exercise] = with_listed_cases(engine, [exercise])
    decisions = read_decisions(course)
    exercise = with_decided_levels(without_dropped_cases(exercise, decisions), decisions)
    exercise = replace(exercise, cases=exercise_for_students(exercise).cases[:1])
    if any(case.missing_answer for case in exercise.cases):
        with _native_engine(course, options, warnings) as engine:
            (exercise,) = answer_exercises(engine, [exercise])
    return exercise_for_students(exercise)
