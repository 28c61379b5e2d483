"""Takes a case's missing answers from the reference's run. Its sentences are for the teacher."""

from __future__ import annotations

from dataclasses import replace

from grader.judging.endings import ending_of
from grader.judging.finding import Finding
from grader.judging.run_report import read_report
from grader.model.exercise import Case, Exercise, Whitespace
from grader.model.run import Run


class NoAnswer(Exception):
    """Says why the run gives none."""


def take_answer(exercise: Exercise, case: Case, run: Run) -> Case | str:
    """The case with its gaps filled, or why the run cannot fill them. Written answers are kept."""
    try:
        case = _with_output(exercise, case, run) if case.call is None else _with_value(exercise, case, run)
        if None not in case.output_files.values():
            return case
        files = {name: _file(run, name) if text is None else text for name, text in case.output_files.items()}
        return replace(case, output_files=files)
    except NoAnswer as reason:
        return str(reason)


def layout_warning(exercise: Exercise) -> str | None:
    """Warns where the answers are indented or aligned, and the comparison would not notice."""
    if exercise.checker or exercise.compare.whitespace not in (Whitespace.NORMALIZE, Whitespace.ANY):
        return None
    for case in exercise.cases:
        for text in (case.output, *case.output_files.values()):
            lines = (line.rstrip() for line in (text or "").split("\n"))
            if any(line.startswith(" ") or "  " in line or "\t" in line for line in lines):
                return (
                    f"the answer of case '{case.name}' is indented or aligned, which "
                    f"'whitespace: {exercise.compare.whitespace.value}' ignores; "
                    "if the layout counts, set 'whitespace: trailing' under 'compare'"
                )
    return None


def silence_warning(exercise: Exercise) -> str | None:
    """Such a reference usually never calls its `main`, or prints what it should return."""
    if exercise.checker or not exercise.reference or not all(map(_expects_nothing, exercise.cases)):
        return None
    return (
        "the reference's answer is empty or None in every case, so a program that does nothing gets "
        "full marks. Check that the reference prints its answer, or in function cases returns it"
    )


def _expects_nothing(case: Case) -> bool:
    is_silent = case.returns == "None" if case.call else not (case.output or "").strip()
    return is_silent and not case.output_files and not case.exit_status


def _with_output(exercise: Exercise, case: Case, run: Run) -> Case:
    failure, forgivable = ending_of(exercise, case, run)
    # Only a written answer can show that the output was complete before the input ran out.
    if problem := failure or (None if case.is_answered else forgivable):
        raise _no_answer(problem)
    return case if case.output is not None else replace(case, output=_text(run.stdout, "The output"))


def _with_value(exercise: Exercise, case: Case, run: Run) -> Case:
    from grader.judging.diagnoses import run_failure
    from grader.judging.function_cases import judge_exception
    from grader.judging.value_decoding import decode_value

    report = read_report(run.report)
    if report.error and not (run.stop or run.failure):
        problem = judge_exception(exercise, case, report.error, report.names)
        if problem and report.error.phase == "call" and report.error.line and not case.raises:
            raise _no_answer(
                problem, f"If that is the right answer, add 'raises: {report.error.type}' to the case."
            )
    else:
        problem = run_failure(run, report, case.limits, case.exit_status)
    if problem:
        raise _no_answer(problem)
    if case.returns is not None or case.raises is not None:
        return case
    if not report.has_value:
        raise NoAnswer("The program ended before the call returned.")
    return replace(case, returns=_plain_literal(decode_value(report.value)))


def _plain_literal(value: object) -> str:
    from grader.judging.value_comparison import values_match
    from grader.judging.values import literal, parse_literal
    from grader.judging.visible_text import snippet
    from grader.model.exercise import Comparison

    text = literal(value)
    try:
        if values_match(parse_literal(text), value, Comparison()):
            return text
    except ValueError:
        pass
    raise NoAnswer(
        f"The call returned {snippet(text, 200)}, which is not plain data. "
        "End the call in an expression that gives some, such as list(...), str(...) or an attribute."
    )


def _file(run: Run, name: str) -> str:
    if name not in run.files:
        raise NoAnswer(f"The program did not write the file {name}.")
    return _text(run.files[name], f"The file {name}")


def _text(data: bytes, subject: str) -> str:
    try:
        return data.decode().replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise NoAnswer(
            f"{subject} is not UTF-8: line {line} holds the byte \\x{data[error.start]:02x}."
        ) from None


def _no_answer(problem: Finding, cure: str = "") -> NoAnswer:
    return NoAnswer("\n".join(filter(None, (str(problem.message), problem.error, cure))))
