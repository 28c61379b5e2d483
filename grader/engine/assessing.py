"""From programs to scored results."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from grader.base import Message, say, verbatim
from grader.engine.engine import Engine, Progress
from grader.judging import read_report, score_exercise
from grader.kinds import Admission, Task, admit, case_tasks, kind_of
from grader.model import CaseResult, Exercise, ExerciseResult, Program, Status, Verdict

NEWER_SYNTAX = "The rules could not be checked: the grader's own Python is too old to read this program."


def assess(
    engine: Engine, work: Sequence[tuple[Exercise, Program]], progress: Progress | None = None
) -> list[ExerciseResult]:
    """The exercises must have their answers."""
    admissions = [(exercise, admit_here(engine, exercise, program)) for exercise, program in work]
    lacks: dict[int, str] = {}

    def watched(number: int, task: Task[list[CaseResult]]) -> Task[list[CaseResult]]:
        run: Any = None
        try:
            while True:
                run = yield task.send(run)
                if run.lack:
                    lacks[number] = run.lack
        except StopIteration as end:
            return list(end.value)

    tasks = [
        watched(number, task)
        for number, (exercise, admission) in enumerate(admissions)
        if not admission.result
        for task in case_tasks(exercise, admission.program)
    ]
    results = (
        result for some in engine.perform(tasks, of_students=True, progress=progress) for result in some
    )
    return [
        admission.result
        or score_exercise(
            exercise,
            [next(results) for _ in exercise.cases],
            admission.notes,
            admission.program,
            _beyond_runner(lacks[number]) if number in lacks else None,
        )
        for number, (exercise, admission) in enumerate(admissions)
    ]


def _beyond_runner(lack: str) -> Message:
    return say(
        "The program needs {lack}, which Python on WebAssembly does not have, so it cannot be judged here.",
        lack=lack,
    )


def admit_here(engine: Engine, exercise: Exercise, program: Program) -> Admission:
    """Sets aside for review what only this computer's set-up keeps us from judging."""
    admission = admit(exercise, program)
    if admission.result is None:
        lack = engine.backend.lack(program.language)
        obstacle = str(_beyond_runner(lack)) if lack else engine.toolchains.lack(program.language)
    else:
        obstacle = NEWER_SYNTAX if has_newer_syntax(engine, exercise, admission) else ""
    if not obstacle:
        return admission
    notes = (*admission.notes, verbatim(obstacle))
    review = ExerciseResult(exercise.id, Status.NEEDS_REVIEW, None, exercise.case_points, notes=notes)
    return admission._replace(result=replace(review, program=admission.program))


def has_newer_syntax(engine: Engine, exercise: Exercise, admission: Admission) -> bool:
    """Rules are read by our own interpreter, which may be older than the one that runs the program."""
    refused = admission.result.cases if admission.result else ()
    if not (engine.toolchains.python and refused and refused[0].verdict is Verdict.COMPILE_ERROR):
        return False
    case = exercise.cases[0]
    [run] = engine.run_all([kind_of(case).job(exercise, case, admission.program)])
    error = read_report(run.report).error
    return error is None or error.phase != "compile"
