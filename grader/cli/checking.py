"""Carries out `grader check`: chooses what to run, and writes what came of it."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import click

from grader.cli.console import terminal_style, warn
from grader.course.loading import load_course
from grader.engine.engine import Engine
from grader.intake.single_program import read_program, require_file
from grader.judging.text_files import decode_text
from grader.model.errors import UsageError
from grader.model.exercise import Exercise
from grader.model.message import Catalogue, say
from grader.model.program import Program
from grader.model.results import ExerciseResult, Gradebook, StudentResult, Verdict
from grader.reports.check_report import CheckReport
from grader.reports.style import Style
from grader.workflows.checking import (
    check_program,
    exercise_for_file,
    find_case,
    prepare_check,
    with_counterexample,
)

EXIT_FAILING = 1
EXIT_NOT_JUDGED = 3


class Request(NamedTuple):
    file: Path
    exercise_id: str | None
    case_names: Sequence[str]
    typed: str | None
    watch: bool
    hidden: bool
    format_name: str | None
    output: Path | None


class _Output(NamedTuple):
    source: Path
    file: Path | None
    is_json: bool
    catalogue: Catalogue

    def report(self, exercise: Exercise) -> CheckReport:
        style = Style() if self.file else terminal_style()
        return CheckReport(exercise, self.source.name, self.catalogue, style)

    def write_json(self, engine: Engine, exercise: Exercise, result: ExerciseResult) -> None:
        from grader.reports.json_report import render_json

        student = StudentResult(self.source.stem, self.source.stem, (result,))
        book = Gradebook((exercise,), (student,), missing_protections=engine.missing_protections)
        self.write(render_json(book).rstrip())

    def write(self, text: str) -> None:
        if self.file is None:
            click.echo(text)
            return
        from grader.course.atomic_files import write_atomically

        write_atomically(self.file, f"{text}\n".encode())


def run_check(engine: Engine, request: Request, catalogue: Catalogue) -> int:
    """Returns the exit status."""
    file, outline = request.file, engine.course
    require_file(file)
    out = _Output(file, request.output, _wants_json(request.format_name, request.output, file), catalogue)
    course = load_course(outline.root, [request.exercise_id or exercise_for_file(file, outline.exercise_ids)])
    (exercise,) = course.exercises
    program = read_program(file, course, exercise)
    if request.typed is None:
        check = _case_check(engine, exercise, request.hidden, request.case_names, out)
    else:
        data = _own_data(request.typed, exercise, course.legacy_encoding)
        check = _own_data_check(engine, exercise, request.hidden, request.case_names, data, out)
    if request.watch:
        from grader.cli.watching import keep_checking

        _show_warnings(engine, catalogue)
        keep_checking(file, lambda: read_program(file, course, exercise), check, catalogue)
    status = check(program)
    _show_warnings(engine, catalogue)
    return status


def _show_warnings(engine: Engine, catalogue: Catalogue) -> None:
    for warning in dict.fromkeys(engine.warnings):
        warn(warning, catalogue)


def _wants_json(format_name: str | None, output: Path | None, source: Path) -> bool:
    if output is None:
        return format_name == "json"
    ending = output.suffix.lower()
    is_source = output.exists() and output.samefile(source)
    if is_source or (format_name is None and ending not in (".txt", ".json")):
        raise UsageError(say("The results cannot go to {file}. Name a .txt or .json file.", file=str(output)))
    return format_name == "json" if format_name else ending == ".json"


def _own_data(typed: str, exercise: Exercise, legacy_encoding: str) -> str:
    if typed == "-":
        return decode_text(sys.stdin.buffer.read(), legacy_encoding).text
    typed = decode_text(os.fsencode(typed), legacy_encoding).text
    # In a call, backslashes are Python's.
    if all(case.call is not None for case in exercise.cases):
        return typed
    return "\\".join(part.replace("\\n", "\n") for part in typed.split("\\\\"))


def _case_check(
    engine: Engine, whole: Exercise, hidden: bool, case_names: Sequence[str], out: _Output
) -> Callable[[Program], int]:
    exercise = prepare_check(engine, whole, hidden, case_names)

    def check(program: Program) -> int:
        result = check_program(engine, exercise, program)
        if out.is_json:
            out.write_json(engine, exercise, result)
        else:
            result = result if case_names else with_counterexample(engine, whole, exercise, result)
            out.write(out.report(exercise).of_cases(result))
        return _exit_status(result)

    return check


def _own_data_check(
    engine: Engine, exercise: Exercise, hidden: bool, case_names: Sequence[str], data: str, out: _Output
) -> Callable[[Program], int]:
    from grader.workflows.own_data import own_case, try_case

    allowed = [case for case in exercise.cases if hidden or not case.hidden]
    case = own_case(exercise, data, find_case(allowed, case_names[0]) if case_names else None)

    def check(program: Program) -> int:
        trial = try_case(engine, exercise, case, program)
        if not out.is_json:
            out.write(out.report(trial.exercise).of_trial(trial))
        elif trial.result:
            out.write_json(engine, trial.exercise, trial.result)
        else:
            raise UsageError(say("There is no answer to compare with, so there is no verdict for JSON."))
        if trial.problem:
            return EXIT_NOT_JUDGED if trial.problem.verdict is Verdict.GRADER_ERROR else EXIT_FAILING
        return _exit_status(trial.result) if trial.result else 0

    return check


def _exit_status(result: ExerciseResult) -> int:
    if result.score is None:
        return EXIT_NOT_JUDGED
    return 0 if all(case.verdict is Verdict.PASSED for case in result.cases) else EXIT_FAILING
