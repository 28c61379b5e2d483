"""Imports another tool's exercises. A solution becomes the reference only if it passes the source's tests."""

import posixpath
from dataclasses import replace
from pathlib import Path

from grader.app.engines import open_engine
from grader.base import CourseError, UsageError
from grader.course import FolderStorage, load_defaults
from grader.course.importers import Conversion, NotImportable, convert_source, name_in_the_way, place
from grader.engine import Engine, Progress, RunOptions, answer_exercises, assess
from grader.kinds import layout_warning
from grader.model import Exercise, Program, Verdict, Whitespace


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
            if with_solutions and conversion.exercise.cases:
                _choose_reference(engine, conversion)
            try:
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


def _choose_reference(engine: Engine, conversion: Conversion) -> None:
    names = list(conversion.solutions)
    for name in names:
        candidate = _named_for(conversion.exercise, conversion.solutions[name])
        exercise = replace(conversion.exercise, reference=candidate)
        if fault := _failed_test(engine, exercise, candidate) or _fault(engine, exercise):
            conversion.notes.append(f"Solution left out: {name}: {fault}")
            continue
        conversion.exercise = exercise
        if others := names[names.index(name) + 1 :]:
            spare = ", ".join(map(posixpath.basename, others))
            conversion.notes.append(f"The reference is {name}. Not needed, and not tried: {spare}.")
        return


def _named_for(exercise: Exercise, program: Program) -> Program:
    entry = exercise.id + posixpath.splitext(program.entry)[1]
    return Program(program.language, entry, {entry: program.source}) if len(program.files) == 1 else program


def _failed_test(engine: Engine, exercise: Exercise, program: Program) -> str:
    answered = replace(exercise, cases=tuple(case for case in exercise.cases if not case.missing_answer))
    [result] = assess(engine, [(answered, program)])
    failed = [case for case in result.cases if case.verdict is not Verdict.PASSED]
    if not failed:
        return engine.toolchains.lack(program.language)
    return f"it fails {len(failed)} of {len(result.cases)} tests. {failed[0].name}: {failed[0].message}"


def _fault(engine: Engine, exercise: Exercise) -> str:
    """The first reason why grading would refuse the exercise, on one line."""
    try:
        answer_exercises(engine, [replace(exercise, cases=tuple(replace(c, line=0) for c in exercise.cases))])
    except CourseError as error:
        lines = [line.strip() for line in error.problems[0].text.split("\n")]
        # Of a traceback, the last line says the most.
        return " ".join(lines if len(lines) <= 3 else [lines[0], lines[-1]])
    return ""


def _settle_answers(engine: Engine, conversion: Conversion) -> None:
    """Without a reference, only the cases with written answers can stay."""
    exercise = conversion.exercise
    if {case.output for case in exercise.cases} == {""} and not exercise.checker:
        conversion.notes.append("Every answer is empty, so a program that does nothing would pass.")
    if exercise.reference:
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
    if not kept:
        conversion.notes.append("It has no tests, so it is a draft. Add cases, then remove `draft: true`.")
    can_check = exercise.checker and not engine.toolchains.lack(exercise.checker.program.language)
    if can_check and (fault := _fault(engine, exercise)):
        raise NotImportable(fault.removesuffix("."))
