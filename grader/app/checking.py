"""One student's program on one exercise, judged exactly as `grade` judges it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from grader.analysis.generation import add_counterexamples, with_generated_cases
from grader.app.engines import open_engine
from grader.app.preparing import prepare_exercises, with_recorded_mistakes
from grader.app.settling import settle
from grader.base import UsageError, listed, say
from grader.engine import Engine, RunOptions, assess, with_lost_output, with_undefined_behaviour_named
from grader.gradebook import read_decisions
from grader.intake import ExerciseNames, read_submission, stem
from grader.judging import score_exercise
from grader.kinds import (
    Trial,
    admit,
    answered,
    has_free_wording,
    kind_of,
    own_case,
    result_for_students,
    trial_of,
)
from grader.model import Case, Course, Exercise, ExerciseResult, Program, Submission, Verdict


@dataclass(frozen=True)
class CheckRequest:
    file: Path
    hidden: bool = False
    """Run the hidden cases too."""
    case_names: Sequence[str] = ()
    own_data: Mapping[str, str] | None = None
    """By key, such as `input`: run this in place of the cases."""
    counterexample: bool = False


class Checked(NamedTuple):
    exercise: Exercise
    """With the cases that were run."""
    result: ExerciseResult | None
    """`None` for own data that has no answer to compare with."""
    trial: Trial | None
    """Only for own data."""
    missing_protections: tuple[str, ...]


def check_file(course: Course, request: CheckRequest, options: RunOptions, warnings: list[str]) -> Checked:
    """Among several exercises, the file's name chooses."""
    exercises = {exercise.id: exercise for exercise in course.exercises}
    whole = exercises[exercise_for_file(request.file, list(exercises))]
    submission = read_submission(request.file, course, whole)
    program = submission.program
    assert program
    with open_engine(replace(course, exercises=(whole,)), options, warnings) as engine:
        unprotected = engine.backend.missing_protections
        if request.own_data is not None:
            return Checked(*_try_own_data(engine, whole, request, program), unprotected)
        exercise = _cases_to_run(engine, whole, request)
        result = _check_program(engine, exercise, program, submission)
        result = _explained(engine, exercise, result)
        if request.counterexample and not request.case_names:
            result = _with_counterexample(engine, whole, exercise, result)
        return Checked(exercise, result, None, unprotected)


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
            names=listed(exercise_ids, 30),
        )
    )


def _cases_to_run(engine: Engine, exercise: Exercise, request: CheckRequest) -> Exercise:
    """With their answers."""
    decisions = read_decisions(engine.course)
    (prepared,) = prepare_exercises(engine, [replace(exercise, mistakes=())], decisions, request.hidden)
    if not prepared.cases and not prepared.is_marked_by_hand_alone:
        raise UsageError(say("Every case of this exercise is hidden. Try your own data with --input."))
    if not request.case_names:
        return replace(prepared, mistakes=exercise.mistakes)
    # Known mistakes stay out: a case or two are too few to tell one from another.
    chosen = {_find_case(prepared.cases, name).name for name in request.case_names}
    return replace(prepared, cases=tuple(case for case in prepared.cases if case.name in chosen))


def _find_case(cases: Sequence[Case], name: str) -> Case:
    """A hidden case that is not among `cases` gets the same answer as one that does not exist."""
    for case in cases:
        if case.name == name:
            return case
    names = listed([case.name for case in cases], 30)
    raise UsageError(say("There is no case {name} to run. Cases: {names}", name=name, names=names))


def _check_program(
    engine: Engine, exercise: Exercise, program: Program, submission: Submission
) -> ExerciseResult:
    """The known mistakes are run only once there is a failure to compare them with."""
    plain = replace(exercise, mistakes=())
    (result,) = settle([(plain, submission)], assess(engine, [(plain, program)]), partial(assess, engine))
    result = replace(result, notes=(*submission.notes, *result.notes))
    if not (exercise.mistakes and _has_failed(result)) or result.score is None:
        return result
    return score_exercise(
        with_recorded_mistakes(engine, exercise), result.cases, result.notes, result.program
    )


def _explained(engine: Engine, exercise: Exercise, result: ExerciseResult) -> ExerciseResult:
    named = with_undefined_behaviour_named(engine, [exercise], [result])
    return with_lost_output(engine, [exercise], named)[0]


def _has_failed(result: ExerciseResult) -> bool:
    return any(case.verdict is not Verdict.PASSED for case in result.cases)


def _with_counterexample(
    engine: Engine, whole: Exercise, checked: Exercise, result: ExerciseResult
) -> ExerciseResult:
    """Adds a small failing input, where there is one that is no hidden case of `whole`."""
    if not (whole.generator and whole.reference and _has_failed(result)):
        return result
    (searched,) = add_counterexamples(engine, checked, [result])
    if not searched.counterexample or not checked.withheld_cases:
        return searched
    allowed = result_for_students(with_generated_cases(engine, whole), searched)
    return replace(result, counterexample=allowed.counterexample)


def _try_own_data(
    engine: Engine, whole: Exercise, request: CheckRequest, program: Program
) -> tuple[Exercise, ExerciseResult | None, Trial]:
    """Beside the reference's answer, where there is one."""
    allowed = [case for case in whole.cases if request.hidden or not case.hidden]
    model = _find_case(allowed, request.case_names[0]) if request.case_names else None
    case = own_case(whole, request.own_data or {}, model)
    # Known mistakes were recorded on other data.
    exercise = replace(whole, cases=(case,), mistakes=(), withheld_cases=0)
    admission = admit(exercise, program)
    if admission.result:
        return exercise, admission.result, Trial([], None, admission.result.notes)
    only_talks = whole.cases and all(kind_of(each).is_conversation for each in whole.cases)
    is_free = only_talks or (case.checks_output and has_free_wording(whole))
    programs = filter(None, (admission.program, None if is_free else exercise.reference))
    run, *reference_runs = engine.run_all([kind_of(case).job(exercise, case, each) for each in programs])
    trial = trial_of(exercise, case, run)
    if reference_runs and isinstance(complete := answered(exercise, case, reference_runs[0]), Case):
        exercise = replace(exercise, cases=(complete,))
        result = _explained(engine, exercise, *assess(engine, [(exercise, program)]))
        return exercise, result, Trial(trial.panels, None, result.notes)
    # Why the reference failed stays unsaid: its traceback would show its source.
    remark = (
        say("The reference solution gives no answer for this data. Check that it follows the statement.")
        if reference_runs
        else say("This exercise leaves the wording to you, so the answer is not checked.")
        if is_free
        else say("There is no reference solution here, so the answer is not checked.")
    )
    return exercise, None, trial._replace(notes=(*admission.notes, *trial.notes, remark))
