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
    PythonError,
    Report,
    decode_value,
    judge_files,
    literal,
    parse_literal,
    read_report,
    run_failure,
    table_excerpt,
    values_match,
)
from grader.kinds.function.case import FunctionCase
from grader.kinds.function.judging import call_output, judge_call, judge_call_output, judge_exception
from grader.kinds.function.keys import (
    check_case,
    imports_left_to_setup,
    read_call,
    read_raises,
    read_returns,
    warn_of_built_in_names,
)
from grader.kinds.function.raising import accident, is_of_expected_class
from grader.kinds.kind import CourseFiles, Kind, NoAnswer, Task, answer_text
from grader.kinds.panels import MOST_LINES, Panel, first_lines
from grader.kinds.picture.cases import PICTURE_KEYS
from grader.kinds.pictured import judge_picture
from grader.kinds.printed import needs_output, unless_not_printed, with_printed
from grader.kinds.wording.keys import WORDING_KEYS
from grader.model import PYTHON, Case, Comparison, Exercise, Job, Program, Run, Verdict

DEMO_NOTE = say(
    "The code below the functions stopped for want of input or a file. This was forgiven; "
    'move it under if __name__ == "__main__":'
)


class FunctionKind(Kind[FunctionCase]):
    case_type = FunctionCase
    keys: ClassVar = {
        "call": read_call,
        "returns": read_returns,
        "raises": read_raises,
        "raises_anywhere": Node.flag,
        "prints": Node.flag,
        "ignore_order": Node.flag,
        "arrays_as_lists": Node.flag,
        **WORDING_KEYS,
        **PICTURE_KEYS,
    }
    rival_keys = (
        ("returns", "raises", "Keep one."),
        ("call", "exit_status", "A function has none; use `raises`."),
    )
    language = PYTHON
    result_label = say("Your result")

    def read_exercise(self, exercise: Exercise, fields: Mapping[str, Node], course: CourseFiles) -> Exercise:
        """Students may rely on an import of `setup` if the reference does."""
        lines = [f"\n{name} = {name}" for name in imports_left_to_setup(exercise)]
        return replace(exercise, setup=exercise.setup + "".join(s for s in lines if s not in exercise.setup))

    def check_exercise(self, exercise: Exercise, top: Node, fields: Mapping[str, Node]) -> None:
        cases = [case for case in exercise.cases if isinstance(case, FunctionCase)]
        for item in fields["cases"].value:
            if isinstance(item, Node) and isinstance(item.value, dict) and "call" in item.value:
                check_case(item.value)
        if exercise.checker and sum(not case.prints for case in cases) == len(exercise.cases):
            fields["checker"].warn(
                "a checker judges what is printed, so function cases do not use it without `prints`. "
                "Let each `call` test the result itself, as in `12 % divisor(12) == 0`."
            )
        warn_of_built_in_names(exercise, cases, top)

    def job(self, exercise: Exercise, case: FunctionCase, program: Program) -> Job:
        job = super().job(exercise, case, program)
        request = (exercise.setup, case.call, *["prints"] * case.prints)
        return replace(
            job, harness="function", request=request, loading=(exercise.setup, ""), hidden=case.hidden
        )

    def judge(self, exercise: Exercise, case: FunctionCase, run: Run) -> Task[Judgement]:
        report = read_report(run.report)
        if report.pause and exercise.strict:
            report = report._replace(error=report.pause)
        finding = _cut_short(case, run, report) or judge_call(exercise, case, run, report)
        if case.prints and not finding:
            finding = yield from judge_call_output(exercise, case, run, report)
        finding = finding or judge_files(exercise, case, run) or judge_picture(exercise, case, run)
        if not report.pause or exercise.strict:
            return Judgement(finding)
        if not report.in_demo:
            return Judgement(finding, (LAST_INPUT_NOTE,))
        unfinished = finding and judge_exception(exercise, case, report.pause, report)
        if finding and unfinished and finding.verdict is not Verdict.GRADER_ERROR:
            # Both are told, since the call may lack what the rest of the file would have done.
            advice = (*finding.advice, unfinished.message, *unfinished.advice)
            finding = finding._replace(
                verdict=unfinished.verdict, signature=unfinished.signature, advice=advice
            )
        return Judgement(finding, (DEMO_NOTE,))

    def judge_job(self, exercise: Exercise, case: FunctionCase, job: Job, run: Run) -> Task[Judgement]:
        finding, notes = yield from self.judge(exercise, case, run)
        if not finding or (case.prints and case.returns is None and finding.actual):
            return Judgement(finding, notes)
        return Judgement(with_printed(finding, call_output(run)), notes)

    def judge_ending(self, exercise: Exercise, case: FunctionCase, run: Run) -> Judgement:
        return Judgement(_bad_ending(exercise, case, run, read_report(run.report)))

    def take_answer(self, exercise: Exercise, case: FunctionCase, run: Run) -> FunctionCase:
        report = read_report(run.report)
        error = report.error
        if error and is_of_expected_class(case, error) and accident(case, error, report.call_line):
            case = replace(case, raises_anywhere=True)  # The reference shows that this is what is meant.
        if report.pause and report.in_demo and case.missing_answer:
            # Only a written answer can show that the rest of the file was not needed.
            report = report._replace(error=report.pause)
        if problem := _bad_ending(exercise, case, run, report):
            raise NoAnswer.after(problem, _cure(exercise, case, report.error))
        if case.prints and needs_output(exercise, case):
            case = replace(case, output=answer_text(call_output(run), "The output"))
        if case.returns is None and not (case.prints or case.draws) and case.raises is None:
            if not report.has_value:
                raise NoAnswer("The program ended before the call returned.")
            case = replace(case, returns=_plain_literal(decode_value(report.value)))
        return _with_containers_settled(exercise, case, report)

    def like_written(self, exercise: Exercise, case: FunctionCase) -> FunctionCase:
        """Its output and its order count as in the written cases with the most functions in common."""
        called = _called_names(case)
        closeness = [
            (len(called & names) / (len(called | names) or 1), other.prints, other.ignore_order)
            for other in exercise.cases
            if isinstance(other, FunctionCase) and other.raises is None
            for names in [_called_names(other)]
        ]
        closest, prints, ignore_order = max(closeness, default=(0, False, False))
        prints = prints and (closest > 0 or all(each for _, each, _ in closeness))
        return replace(case, prints=prints, ignore_order=ignore_order)

    def expects_nothing(self, case: FunctionCase) -> bool:
        return case.answer.strip() in ("", "None") and not case.ignore_picture

    def doubts(self, runs: Sequence[tuple[FunctionCase, Run]]) -> list[tuple[Case, str]]:
        """One function that prints its result, among others that return theirs."""
        cause = (
            "the reference prints, but returns None, so a function that does nothing passes. "
            "Add `prints: true`, or return the answer."
        )
        runs = [(case, run) for case, run in runs if not (case.prints or case.draws)]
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
        if any(usual == case.output for case in cases):
            values["always prints the same"] = f"print(end={usual!r})"
        return {
            what: "".join(f"def {name}(*given, **named):\n    return ({value})\n" for name in names)
            for what, value in values.items()
        }

    def data_panels(self, exercise: Exercise, case: FunctionCase) -> list[Panel]:
        from grader.kinds.named_data import data_panels

        return data_panels(case.call, exercise.setup)

    def given_panels(self, case: FunctionCase) -> list[Panel]:
        return [Panel(say("Call"), first_lines(case.call)), *super().given_panels(case)]

    def answer_panels(self, case: FunctionCase) -> list[Panel]:
        answers = [(say("Returns"), case.returns), (say("Raises"), case.raises)]
        own = [Panel(label, first_lines(text)) for label, text in answers if text is not None]
        if re.match(r"(\w+\.)?(array|Index|Series|DataFrame)\(", case.returns or ""):
            own[0] = own[0]._replace(text=table_excerpt(parse_literal(case.returns or "")) or own[0].text)
        return own + super().answer_panels(case)

    def produced_panels(self, run: Run, most_lines: int = MOST_LINES) -> list[Panel]:
        printed = call_output(run)
        panels = super().produced_panels(replace(run, stdout=printed), most_lines)[not printed :]
        report = read_report(run.report)
        only_prints = printed and printed != run.stdout and report.value is None
        only_draws = any(panel.text.sketch for panel in panels) and report.value is None
        if report.has_value and not (only_prints or only_draws):
            value = decode_value(report.value)
            shown = table_excerpt(value) or first_lines(literal(value), most_lines)
            panels.insert(0, Panel(self.result_label, shown))
        return panels


def _cut_short(case: FunctionCase, run: Run, report: Report) -> Finding | None:
    """By anything but an exception, which may be the right answer."""
    if report.error and not (run.stop or run.failure):
        return None
    return unless_not_printed(run_failure(run, report, case.limits, case.exit_status), case, run)


def _bad_ending(exercise: Exercise, case: FunctionCase, run: Run, report: Report) -> Finding | None:
    finding = _cut_short(case, run, report)
    return judge_exception(exercise, case, report.error, report) if report.error and not finding else finding


def _cure(exercise: Exercise, case: FunctionCase, error: PythonError | None) -> str:
    """For the teacher, whose reference has raised `error`."""
    undefined = error and re.match(r"name '(\w+)' is not defined", error.message)
    if undefined and re.search(rf"\bimport\b.*(\b{undefined[1]}\b|\*)", exercise.setup):
        name = undefined[1]
        return (
            f"A program must import {name} itself. To spare students that, add '{name} = {name}' to `setup`."
        )
    if error and error.phase == "call" and error.line and not case.raises:
        return f"If that is the right answer, add 'raises: {error.type}' to the case."
    return ""


def _with_containers_settled(exercise: Exercise, case: FunctionCase, report: Report) -> FunctionCase:
    """The reference shows whether a list in `returns` means a list, or is how an array was written."""
    usual = case.expectation(exercise)
    if case.arrays_as_lists is not None or not _has_list_or_dict(usual.value):
        return case
    as_lists = not usual._replace(arrays_as_lists=False).is_met_by(decode_value(report.value))
    return case if as_lists == usual.arrays_as_lists else replace(case, arrays_as_lists=as_lists)


def _has_list_or_dict(value: object) -> bool:
    return isinstance(value, list | dict) or (isinstance(value, tuple) and any(map(_has_list_or_dict, value)))


def _called_names(case: FunctionCase) -> set[str]:
    return set(re.findall(r"(\w+)\(", case.call))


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
