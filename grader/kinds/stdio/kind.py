"""A program that reads its input and prints its answer."""

from collections.abc import Sequence
from dataclasses import replace

from grader.base import say
from grader.judging import (
    LAST_INPUT_NOTE,
    Finding,
    Judgement,
    as_shown,
    excerpt_of,
    judge_files,
    normal_form,
    output_text,
    text_difference,
    text_signature,
    texts_match,
)
from grader.kinds.kind import Kind, NoAnswer, Task, answer_text, running
from grader.kinds.stdio.checkers import checker_job, read_checker
from grader.kinds.stdio.endings import ending_of
from grader.model import Case, Comparison, Excerpt, Exercise, Run, Verdict

LAST_READ_NOTE = say("After the right answer, the program reads with no input left. This was forgiven.")


class StdioKind(Kind[Case]):
    case_type = Case

    def judge(self, exercise: Exercise, case: Case, run: Run) -> Task[Judgement]:
        failure, forgivable = ending_of(exercise, case, run)
        finding = (
            failure or (yield from _judge_output(exercise, case, run)) or judge_files(exercise, case, run)
        )
        if finding is None:
            return Judgement(None, (LAST_INPUT_NOTE if run.report else LAST_READ_NOTE,) if forgivable else ())
        if forgivable:
            finding = _after_last_input(finding, forgivable, run)
        if finding.actual is None and finding.verdict is not Verdict.COMPILE_ERROR:
            finding = _with_outputs(finding, case, run, exercise.compare)
        return Judgement(finding)

    def judge_ending(self, exercise: Exercise, case: Case, run: Run) -> Judgement:
        failure, forgivable = ending_of(exercise, case, run)
        if forgivable and run.stdout.strip():
            return Judgement(None, (forgivable.message,))
        return Judgement(failure or forgivable)

    def take_answer(self, exercise: Exercise, case: Case, run: Run) -> Case:
        failure, forgivable = ending_of(exercise, case, run)
        # Only a written answer can show that the output was complete before the input ran out.
        if problem := failure or (forgivable if case.missing_answer else None):
            raise NoAnswer.after(problem)
        return (
            case if case.output is not None else replace(case, output=answer_text(run.stdout, "The output"))
        )

    def trivial_programs(self, exercise: Exercise, cases: Sequence[Case], usual: str) -> dict[str, str]:
        sources = {"prints nothing": "", "echoes its input": "import sys\nprint(end=sys.stdin.read())"}
        if any(case.input.count("\n") > 1 for case in cases):
            sources["echoes all but the first line"] = "import sys\ninput()\nprint(end=sys.stdin.read())"
        return sources | {"always prints the same": f"print(end={usual!r})"}


def _judge_output(exercise: Exercise, case: Case, run: Run) -> Task[Finding | None]:
    output = output_text(run.stdout)
    if exercise.checker is None and not exercise.withheld_checker:
        return text_difference(case.output or "", output, exercise.compare)
    finding: Finding | None
    if not _is_text(run.stdout):
        finding = Finding(Verdict.WRONG_ANSWER, say("The output holds bytes that are not UTF-8 text."))
    elif checker := exercise.checker:
        finding = read_checker(checker, (yield from running(checker_job(checker, case, run))))
    elif texts_match(case.output or "", output, exercise.compare):
        finding = None
    else:
        message = say(
            "This answer differs from the example, but several answers are right. "
            "Only the teacher's checker can tell whether this is one of them."
        )
        finding = Finding(Verdict.GRADER_ERROR, message)
    return finding and finding._replace(
        signature=text_signature(normal_form(output, exercise.compare), exercise.compare)
    )


def _is_text(output: bytes) -> bool:
    try:
        output.decode()
    except UnicodeDecodeError:
        return False
    return True


def _after_last_input(wrong: Finding, ran_dry: Finding, run: Run) -> Finding:
    """The habit is not forgiven. Both faults are shown, as either may be the cause of the other."""
    if wrong.verdict is Verdict.GRADER_ERROR:
        return wrong if run.stdout.strip() else ran_dry
    if not run.stdout.strip():
        return ran_dry
    return ran_dry._replace(
        advice=(wrong.message, *wrong.advice),
        expected=wrong.expected,
        actual=wrong.actual,
        signature=f"{ran_dry.signature}\n{wrong.signature}",
    )


def _with_outputs(finding: Finding, case: Case, run: Run, comparison: Comparison) -> Finding:
    def unmarked(text: str) -> Excerpt:
        return excerpt_of(as_shown(text, comparison))

    return finding._replace(expected=unmarked(case.output or ""), actual=unmarked(output_text(run.stdout)))
