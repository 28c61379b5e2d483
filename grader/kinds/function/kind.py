"""A program that is loaded as a module, so that the teacher's call can use its functions."""

import contextlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

from grader.base import UsageError, say, snippet
from grader.base.yaml.nodes import Node
from grader.judging import (
    LAST_INPUT_NOTE,
    Finding,
    Judgement,
    Report,
    decode_value,
    judge_files,
    literal,
    parse_literal,
    read_report,
    run_failure,
    values_match,
)
from grader.kinds.function.case import FunctionCase
from grader.kinds.function.judging import judge_call, judge_exception
from grader.kinds.function.keys import read_call, read_raises, read_returns, warn_of_built_in_names
from grader.kinds.kind import Kind, NoAnswer, Task
from grader.kinds.panels import MOST_LINES, Panel, first_lines
from grader.model import PYTHON, Case, Comparison, Exercise, Job, Program, Run


class FunctionKind(Kind[FunctionCase]):
    case_type = FunctionCase
    keys: ClassVar = {"call": read_call, "returns": read_returns, "raises": read_raises}
    rival_keys = (
        ("returns", "raises", "Keep one."),
        ("call", "output", "What a function prints is ignored; use `returns`."),
        ("call", "output_file", "What a function prints is ignored; use `returns`."),
        ("call", "exit_status", "A function has none; use `raises`."),
    )
    language = PYTHON
    result_label = say("Your result")

    def check_exercise(self, exercise: Exercise, top: Node, fields: Mapping[str, Node]) -> None:
        cases = [case for case in exercise.cases if isinstance(case, FunctionCase)]
        if exercise.checker and len(cases) == len(exercise.cases):
            fields["checker"].warn(
                "a checker judges what is printed, so function cases do not use it. "
                "Let each `call` test the result itself, as in `12 % divisor(12) == 0`."
            )
        warn_of_built_in_names(exercise, cases, top)

    def job(self, exercise: Exercise, case: FunctionCase, program: Program) -> Job:
        job = super().job(exercise, case, program)
        return replace(job, harness="function", request=(exercise.setup, case.call))

    def judge(self, exercise: Exercise, case: FunctionCase, run: Run) -> Task[Judgement]:
        yield from ()  # One run is enough.
        report = read_report(run.report)
        if report.pause and exercise.strict:
            report = report._replace(error=report.pause)
        finding = _cut_short(case, run, report) or judge_call(exercise, case, run, report)
        return Judgement(
            finding or judge_files(exercise, case, run), (LAST_INPUT_NOTE,) if report.pause else ()
        )

    def judge_ending(self, exercise: Exercise, case: FunctionCase, run: Run) -> Judgement:
        report = read_report(run.report)
        finding = _cut_short(case, run, report)
        if report.error and not finding:
            finding = judge_exception(exercise, case, report.error, report.names)
        return Judgement(finding)

    def take_answer(self, exercise: Exercise, case: FunctionCase, run: Run) -> FunctionCase:
        report = read_report(run.report)
        if problem := self.judge_ending(exercise, case, run).finding:
            error = report.error
            may_be_meant = error and error.phase == "call" and error.line and not case.raises
            cure = f"If that is the right answer, add 'raises: {error and error.type}' to the case."
            raise NoAnswer.after(problem, cure if may_be_meant else "")
        if case.returns is not None or case.raises is not None:
            return case
        if not report.has_value:
            raise NoAnswer("The program ended before the call returned.")
        return replace(case, returns=_plain_literal(decode_value(report.value)))

    def expects_nothing(self, case: FunctionCase) -> bool:
        return case.returns == "None"

    def doubts(self, runs: Sequence[tuple[FunctionCase, Run]]) -> list[tuple[Case, str]]:
        """One function that prints its result, among others that return theirs."""
        cause = (
            "the reference prints, but returns None. What a function prints is ignored, so one that does "
            "nothing passes. Return the answer."
        )
        on_loading = {b"", *(run.stdout for case, run in runs if case.returns != "None")}
        return [
            (case, cause)
            for case, run in runs
            if case.returns == "None" and not case.output_files and run.stdout not in on_loading
        ]

    def typed_question(self, text: str) -> str:
        with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            if text.strip() and compile(text.strip(), "<call>", "exec", dont_inherit=True):
                return text.strip()
        raise UsageError(say("This is not a call in Python. Write one such as: f(1, 2)"))

    def needed_names(self, case: FunctionCase) -> set[str]:
        return set(re.findall(r"\w+", case.call))

    def trivial_programs(
        self, exercise: Exercise, cases: Sequence[FunctionCase], usual: str
    ) -> dict[str, str]:
        called = {name for case in cases for name in re.findall(r"(?<![\w.])(\w+)\(", case.call)}
        code = exercise.reference.source.decode(errors="replace") if exercise.reference else None
        names = sorted(name for name in called if code is None or re.search(rf"\bdef {name}\b", code))
        values = {
            "returns nothing": "None",
            "returns its first argument": "given[0]",
            "always returns the same": usual if any(usual == case.returns for case in cases) else "None",
        }
        return {
            what: "".join(f"def {name}(*given, **named):\n    return ({value})\n" for name in names)
            for what, value in values.items()
        }

    def given_panels(self, case: FunctionCase) -> list[Panel]:
        return [Panel(say("Call"), first_lines(case.call)), *super().given_panels(case)]

    def answer_panels(self, case: FunctionCase) -> list[Panel]:
        answers = [(say("Returns"), case.returns), (say("Raises"), case.raises)]
        own = [Panel(label, first_lines(text)) for label, text in answers if text is not None]
        return own + super().answer_panels(case)

    def produced_panels(self, run: Run, most_lines: int = MOST_LINES) -> list[Panel]:
        panels = super().produced_panels(run, most_lines)[not run.stdout :]
        report = read_report(run.report)
        if report.has_value:
            value = literal(decode_value(report.value))
            panels.insert(0, Panel(self.result_label, first_lines(value, most_lines)))
        return panels


def _cut_short(case: FunctionCase, run: Run, report: Report) -> Finding | None:
    """By anything but an exception, which may be the right answer."""
    if report.error and not (run.stop or run.failure):
        return None
    return run_failure(run, report, case.limits, case.exit_status)


def _plain_literal(value: object) -> str:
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
