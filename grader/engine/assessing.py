"""From programs to scored results."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from grader.engine.case_results import judge_each
from grader.engine.engine import Engine
from grader.judging.admission import Admission, admit
from grader.judging.run_report import read_report
from grader.judging.scoring import score_exercise
from grader.model.exercise import Exercise
from grader.model.message import verbatim
from grader.model.program import Program
from grader.model.results import ExerciseResult, Status, Verdict

NEWER_SYNTAX = "The rules could not be checked: the grader's own Python is too old to read this program."


def assess(
    engine: Engine,
    work: Sequence[tuple[Exercise, Program]],
    progress: Callable[[int, int], None] | None = None,
) -> list[ExerciseResult]:
    """The exercises must have their answers. `progress` gets the cases done, and their total."""
    admissions = [(exercise, admit_here(engine, exercise, program)) for exercise, program in work]
    to_run = [(exercise, admission.program) for exercise, admission in admissions if not admission.result]
    cases = [(exercise, case) for exercise, _ in to_run for case in exercise.cases]
    jobs = [exercise.job(program, case) for exercise, program in to_run for case in exercise.cases]
    judged = {}
    for number, case_result in judge_each(engine, cases, engine.for_students.run_each(jobs)):
        judged[number] = case_result
        if progress:
            progress(len(judged), len(jobs))
    in_order = (judged[number] for number in range(len(jobs)))
    return [
        admission.result
        or score_exercise(
            exercise, [next(in_order) for _ in exercise.cases], admission.notes, admission.program
        )
        for exercise, admission in admissions
    ]


def admit_here(engine: Engine, exercise: Exercise, program: Program) -> Admission:
    """Sets aside for review what only this computer's set-up keeps us from judging."""
    admission = admit(exercise, program, engine.course.legacy_encoding)
    if admission.result is None:
        obstacle = engine.missing_toolchain(program.language)
    else:
        obstacle = NEWER_SYNTAX if has_newer_syntax(engine, exercise, admission) else ""
    if not obstacle:
        return admission
    notes = (*admission.notes, verbatim(obstacle))
    review = ExerciseResult(exercise.id, Status.NEEDS_REVIEW, None, exercise.max_score, notes=notes)
    return admission._replace(result=replace(review, program=admission.program))


def has_newer_syntax(engine: Engine, exercise: Exercise, admission: Admission) -> bool:
    """Rules are read by our own interpreter, which may be older than the one that runs the program."""
    refused = admission.result.cases if admission.result else ()
    if not (engine.toolchains.python and refused and refused[0].verdict is Verdict.COMPILE_ERROR):
        return False
    case = exercise.cases[0]
    [run] = engine.run_all([exercise.job(admission.program, case)])
    error = read_report(run.report).error
    return error is None or error.phase != "compile"
