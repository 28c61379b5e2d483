"""Imports another tool's exercises. A solution becomes the reference only if it passes the source's tests."""

import posixpath
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from grader.app.engines import open_engine
from grader.base import CourseError, UsageError
from grader.course import FolderStorage, load_defaults
from grader.course.importers import Conversion, NotImportable, convert_source, name_in_the_way, place
from grader.engine import Engine, Progress, RunOptions, answer_exercises, assess, with_listed_cases
from grader.judging import format_points
from grader.kinds import layout_warning
from grader.model import PYTHON, CaseResult, Exercise, Limits, Program, Verdict, Whitespace
from grader.running.languages.installing import lack_of_packages

# Where the source has no time limit: the multiples of the course's that are tried, and the share of the
# limit that the solution may use.
_TIME_FACTORS = (1, 5, 30)
_SOLUTIONS_SHARE = 1 / 3


def import_exercises(
    source: Path,
    root: Path,
    options: RunOptions,
    warnings: list[str],
    format_name: str | None = None,
    with_solutions: bool = True,
    progress: Progress | None = None,
) -> list[Conversion]:
    """What became of each exercise in `source`."""
    if root.is_file():
        raise UsageError(f"{root} is a file. Name a folder for the course.")
    course, defaults = load_defaults(root)
    conversions = convert_source(source, course, format_name)
    before = FolderStorage(root)
    for conversion in conversions:
        if not conversion.refusal and (name := name_in_the_way(before, conversion.exercise.id)):
            conversion.refusal = f"{name} exists already"
    wanted = [conversion for conversion in conversions if not conversion.refusal]
    with open_engine(course, replace(options, cache=False), warnings, [source], with_solutions) as engine:
        for done, conversion in enumerate(wanted, 1):
            if not conversion.has_comparison:
                _choose_comparison(conversion, defaults)
            try:
                if with_solutions and conversion.exercise.cases and conversion.solutions:
                    _require_packages(engine, conversion.exercise)
                    _choose_reference(engine, conversion, defaults.limits)
                _settle_answers(engine, conversion)
                place(conversion, course, defaults)
            except NotImportable as error:
                conversion.refusal = str(error)
            if progress:
                progress(done, len(wanted))
    return conversions


def _choose_comparison(conversion: Conversion, defaults: Exercise) -> None:
    exercise = replace(conversion.exercise, compare=defaults.compare)
    if layout_warning(exercise):
        exercise = replace(exercise, compare=replace(exercise.compare, whitespace=Whitespace.TRAILING))
        conversion.notes.append("Its answers are indented or aligned, so `whitespace` is set to `trailing`.")
    conversion.exercise = exercise


def _require_packages(engine: Engine, exercise: Exercise) -> None:
    """Or the solution would fail tests that are sound."""
    if exercise.packages and (lack := lack_of_packages(exercise.packages, engine.toolchains.of(PYTHON))):
        raise NotImportable(f"{lack}\nThen import again, or add --no-solutions")


def _choose_reference(engine: Engine, conversion: Conversion, usual: Limits) -> None:
    names = list(conversion.solutions)
    for name in names:
        candidate = _named_for(conversion.exercise, conversion.solutions[name])
        exercise = replace(conversion.exercise, reference=candidate)
        try:
            if conversion.has_limits:
                limits, tried, failed = usual, exercise, _failed_tests(engine, exercise, candidate)
            else:
                limits, tried, failed = _with_time_enough(engine, exercise, candidate, usual)
        except CourseError as error:
            conversion.notes.append(f"Solution left out: {name}: {_on_one_line(error)}")
            continue
        if failed:
            count = sum(not case.missing_answer for case in tried.cases)
            fault = f"it fails {len(failed)} of {count} tests. {failed[0].name}: {failed[0].message}"
        else:
            fault = engine.toolchains.lack(candidate.language) or _fault(engine, tried)
        unfit = _unfit_tests(engine, tried) if fault and conversion.trusts_solution else {}
        if 0 < len(unfit) <= len(tried.cases) / 2:
            conversion.notes += unfit.values()
            exercise, tried = _without(exercise, unfit), _without(tried, unfit)
        elif fault:
            conversion.notes.append(f"Solution left out: {name}: {fault}")
            continue
        if limits != usual:
            longer = replace(exercise.limits, time=limits.time)
            cases = tuple(replace(case, limits=longer) for case in exercise.cases)
            exercise = replace(exercise, limits=longer, cases=cases)
            conversion.notes.append(f"Its solution is slow, so each test gets {limits.time:g} seconds.")
        conversion.exercise, conversion.case_count = exercise, len(tried.cases)
        if others := names[names.index(name) + 1 :]:
            spare = ", ".join(map(posixpath.basename, others))
            conversion.notes.append(f"The reference is {name}. Not needed, and not tried: {spare}.")
        return


def _unfit_tests(engine: Engine, exercise: Exercise) -> dict[str, str]:
    """A note on each test that the reference does not pass, by its name."""
    faults = ((case, _fault(engine, replace(exercise, cases=(case,)))) for case in exercise.cases)
    return {
        case.name: f"Test left out (points: {format_points(case.points)}): {fault}"
        for case, fault in faults
        if fault
    }


def _without(exercise: Exercise, names: Collection[str]) -> Exercise:
    return replace(exercise, cases=tuple(case for case in exercise.cases if case.name not in names))


def _named_for(exercise: Exercise, program: Program) -> Program:
    entry = exercise.id + posixpath.splitext(program.entry)[1]
    return (
        Program(program.language, entry, {entry: program.source}, notebook=program.notebook)
        if len(program.files) == 1
        else program
    )


def _with_time_enough(
    engine: Engine, exercise: Exercise, program: Program, usual: Limits
) -> tuple[Limits, Exercise, list[CaseResult]]:
    """The limits, the exercise with its tests listed under them, and those that `program` fails."""

    def under(whole: Exercise, seconds: float) -> Exercise:
        limits = replace(usual, time=seconds, processes=max(usual.processes, exercise.limits.processes))
        return replace(whole, cases=tuple(replace(case, limits=limits) for case in whole.cases))

    [listed] = with_listed_cases(engine, [under(exercise, usual.time * _TIME_FACTORS[-1])])
    for factor in _TIME_FACTORS:
        failed = _failed_tests(engine, under(listed, usual.time * factor * _SOLUTIONS_SHARE), program)
        if Verdict.TIME_LIMIT not in {case.verdict for case in failed}:
            break
    return replace(usual, time=usual.time * factor), under(listed, usual.time * factor), failed


def _failed_tests(engine: Engine, exercise: Exercise, program: Program) -> list[CaseResult]:
    answered = replace(exercise, cases=tuple(case for case in exercise.cases if not case.missing_answer))
    [result] = assess(engine, [(answered, program)])
    return [case for case in result.cases if case.verdict is not Verdict.PASSED]


def _fault(engine: Engine, exercise: Exercise) -> str:
    """The first reason why grading would refuse the exercise."""
    try:
        answer_exercises(engine, [replace(exercise, cases=tuple(replace(c, line=0) for c in exercise.cases))])
    except CourseError as error:
        return _on_one_line(error)
    return ""


def _on_one_line(error: CourseError) -> str:
    lines = [line.strip() for line in error.problems[0].text.split("\n")]
    # Of a traceback, the last line says the most.
    return " ".join(lines if len(lines) <= 3 else [lines[0], lines[-1]])


def _settle_answers(engine: Engine, conversion: Conversion) -> None:
    """Without a reference, only the cases with written answers can stay."""
    exercise = conversion.exercise
    if {case.output for case in exercise.cases} == {""} and not (exercise.checker or exercise.interactor):
        conversion.notes.append("Every answer is empty, so a program that does nothing would pass.")
    if exercise.reference:
        return
    if not all(case.ANSWERS for case in exercise.cases):
        conversion.notes.append(
            "Its tests are listed by running a solution, so it is a draft. "
            f"Add reference/{exercise.id}.py, then remove `draft: true`."
        )
        return
    kept = tuple(case for case in exercise.cases if not case.missing_answer)
    if lost := [case for case in exercise.cases if case.missing_answer]:
        names = ", ".join(case.name for case in lost)
        if not kept or any(case.group for case in lost):
            raise NotImportable(f"these tests have no answer, and no solution gives one: {names}")
        conversion.notes.append(
            f"Tests left out, since they have no answer and no solution gives one: {names}."
        )
    conversion.exercise = exercise = replace(exercise, cases=kept)
    if not (kept or exercise.rubric):
        conversion.notes.append("It has no tests, so it is a draft. Add cases, then remove `draft: true`.")
    can_check = exercise.checker and not engine.toolchains.lack(exercise.checker.program.language)
    if can_check and (fault := _fault(engine, exercise)):
        raise NotImportable(fault.removesuffix("."))
