"""From programs to scored results."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from grader.engine.case_results import judge_each
from grader.engine.engine import Engine
from grader.judging.admission import Admission, admit
from grader.judging.scoring import score_exercise
from grader.model.exercise import Exercise
from grader.model.message import verbatim
from grader.model.program import Program
from grader.model.results import ExerciseResult, Status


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
    admission = admit(exercise, program, engine.course.legacy_encoding)
    if admission.result or not (missing := engine.missing_toolchain(program.language)):
        return admission
    notes = (*admission.notes, verbatim(missing))
    result = ExerciseResult(
        exercise.id, Status.NEEDS_REVIEW, None, exercise.max_score, (), notes, admission.program
    )
    return Admission(admission.program, admission.notes, result)
