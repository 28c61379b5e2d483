"""One student's program on one exercise, judged exactly as `grade` judges it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from grader.engine.assessing import assess
from grader.engine.engine import Engine
from grader.intake.decisions import read_decisions
from grader.intake.names import ExerciseNames, stem
from grader.judging.scoring import score_exercise
from grader.model.errors import UsageError
from grader.model.exercise import Case, Exercise
from grader.model.message import say
from grader.model.program import Program
from grader.model.results import ExerciseResult, Verdict
from grader.model.student_view import result_for_students
from grader.workflows.preparing import prepare_exercises, with_recorded_mistakes

_MOST_LISTED = 30


def exercise_for_file(path: Path, exercise_ids: Sequence[str]) -> str:
    """The only exercise, or the one that the file or its folder is named after."""
    if len(exercise_ids) == 1:
        return exercise_ids[0]
    names = ExerciseNames(exercise_ids)
    file, folder = stem(path.name), path.absolute().parent
    # The folder of a whole course may be named after one of its exercises.
    folder_name = "" if (folder / "testcases").is_dir() else folder.name
    if found := names.same_as(file) or names.same_as(folder_name) or names.within(file):
        return found
    raise UsageError(
        say(
            "Which exercise is {file} for? Add -e and its name, such as: -e {first}\nExercises: {names}",
            file=path.name,
            first=exercise_ids[0],
            names=listed(exercise_ids),
        )
    )


def listed(names: Sequence[str]) -> str:
    return ", ".join(names[:_MOST_LISTED]) + ", ..." * (len(names) > _MOST_LISTED)


def prepare_check(engine: Engine, exercise: Exercise, hidden: bool, case_names: Sequence[str]) -> Exercise:
    """The cases to run, with their answers."""
    decisions = read_decisions(replace(engine.course, exercises=(exercise,)))
    (prepared,) = prepare_exercises(engine, [replace(exercise, mistakes=())], hidden, decisions)
    if not prepared.cases:
        raise UsageError(say("Every case of this exercise is hidden. Try your own data with --input."))
    if not case_names:
        return replace(prepared, mistakes=exercise.mistakes)
    # Known mistakes stay out: a case or two are too few to tell one from another.
    chosen = {find_case(prepared.cases, name).name for name in case_names}
    return replace(prepared, cases=tuple(case for case in prepared.cases if case.name in chosen))


def find_case(cases: Sequence[Case], name: str) -> Case:
    """A hidden case that is not among `cases` gets the same answer as one that does not exist."""
    for case in cases:
        if case.name == name:
            return case
    names = listed([case.name for case in cases])
    raise UsageError(say("There is no case {name} to run. Cases: {names}", name=name, names=names))


def check_program(engine: Engine, exercise: Exercise, program: Program) -> ExerciseResult:
    """The known mistakes are run only once there is a failure to compare them with."""
    (result,) = assess(engine, [(replace(exercise, mistakes=()), program)])
    if not (exercise.mistakes and _has_failed(result)):
        return result
    return score_exercise(
        with_recorded_mistakes(engine, exercise), result.cases, result.notes, result.program
    )


def _has_failed(result: ExerciseResult) -> bool:
    return any(case.verdict is not Verdict.PASSED for case in result.cases)


def with_counterexample(
    engine: Engine, whole: Exercise, checked: Exercise, result: ExerciseResult
) -> ExerciseResult:
    """Adds a small failing input, where there is one that is no hidden case of `whole`."""
    if not (whole.generator and whole.reference and _has_failed(result)):
        return result
    from grader.analysis.counterexamples import add_counterexamples
    from grader.analysis.generated_cases import with_generated_cases

    (searched,) = add_counterexamples(engine, checked, [result])
    if not searched.counterexample or not checked.withheld_cases:
        return searched
    allowed = result_for_students(with_generated_cases(engine, whole), searched)
    return replace(result, counterexample=allowed.counterexample)
