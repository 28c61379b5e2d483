"""A program run on data that the student typed, beside the reference's answer where there is one."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from grader.engine.assessing import assess
from grader.engine.engine import Engine
from grader.judging.admission import admit
from grader.judging.answers import take_answer
from grader.judging.diagnoses import describe_run
from grader.judging.endings import ending_of
from grader.judging.finding import Finding
from grader.judging.normal_form import output_text
from grader.judging.run_report import read_report
from grader.judging.value_decoding import decode_value
from grader.judging.values import literal
from grader.judging.visible_text import error_text
from grader.model.errors import UsageError
from grader.model.exercise import Case, Exercise
from grader.model.message import Message, say
from grader.model.program import Program
from grader.model.results import ExerciseResult
from grader.model.run import Run


class Trial(NamedTuple):
    exercise: Exercise
    """Its only case is the student's own."""
    result: ExerciseResult | None
    """`None` where there is no answer to compare with."""
    notes: tuple[Message, ...]
    output: str = ""
    """What the program printed, or the value of the call."""
    error_output: str = ""
    problem: Finding | None = None
    """Why the run did not end well, where there is no result to say so."""


def own_case(exercise: Exercise, data: str, model: Case | None) -> Case:
    """`data` is the input, or the call in an exercise of calls. `model` lends its arguments and files."""
    model = model or Case("", limits=exercise.limits)
    case = Case(
        "--input",
        limits=model.limits,
        args=model.args,
        files=model.files,
        output_files=dict.fromkeys(model.output_files),
    )
    if model.call is None and not all(other.call is not None for other in exercise.cases):
        text = data.replace("\r\n", "\n")
        return replace(case, input=text if text.endswith("\n") else f"{text}\n")
    try:
        compile(data, "--input", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise UsageError(say("In this exercise, --input takes a call in Python, such as: f(1, 2)")) from error
    return replace(case, call=data.strip())


def try_case(engine: Engine, exercise: Exercise, case: Case, program: Program) -> Trial:
    # Known mistakes were recorded on other data.
    exercise = replace(exercise, cases=(case,), mistakes=(), withheld_cases=0)
    admission = admit(exercise, program, engine.course.legacy_encoding)
    if admission.result:
        return Trial(exercise, admission.result, admission.result.notes)
    programs = [admission.program]
    if exercise.reference:
        programs.append(exercise.reference)
    run, *reference_runs = engine.run_all([exercise.job(each, case) for each in programs])
    answered = take_answer(exercise, case, reference_runs[0]) if reference_runs else None
    if isinstance(answered, Case):
        exercise = replace(exercise, cases=(answered,))
        (result,) = assess(engine, [(exercise, program)])
        return Trial(exercise, result, result.notes, _output(case, run), _error_output(run))
    # Why the reference failed stays unsaid: its traceback would show its source.
    remark = (
        say("The reference solution gives no answer for this data. Check that it follows the statement.")
        if reference_runs
        else say("There is no reference solution here, so the answer is not checked.")
    )
    problem, notes = _ending(exercise, case, run)
    return Trial(
        exercise, None, (*admission.notes, *notes, remark), _output(case, run), _error_output(run), problem
    )


def _ending(exercise: Exercise, case: Case, run: Run) -> tuple[Finding | None, list[Message]]:
    if case.call is not None:
        return describe_run(run, case.limits), []
    failure, forgivable = ending_of(exercise, case, run)
    if forgivable and run.stdout.strip():
        return None, [forgivable.message]
    return failure or forgivable, []


def _output(case: Case, run: Run) -> str:
    if case.call is None:
        return output_text(run.stdout)
    report = read_report(run.report)
    return literal(decode_value(report.value)) if report.has_value else ""


def _error_output(run: Run) -> str:
    """What the student printed to follow their program. After a failure, the problem tells more."""
    return "" if run.exit_status or run.build_failed else error_text(output_text(run.stderr))
