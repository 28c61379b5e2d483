"""From the facts of one run to the verdict of its case. What explains a failure loads only on one."""

from __future__ import annotations

from fractions import Fraction

from grader.judging.comparison import texts_match
from grader.judging.endings import ending_of
from grader.judging.finding import Finding
from grader.judging.normal_form import as_shown, normal_form, output_text
from grader.judging.run_report import Report, read_report
from grader.model.exercise import Case, Comparison, Exercise
from grader.model.message import Message, say, verbatim
from grader.model.results import CaseResult, Excerpt, Verdict
from grader.model.run import Run

LAST_INPUT_NOTE = say(
    "After the right answer, the program calls input() with nothing left to read. This was forgiven."
)
LAST_READ_NOTE = say("After the right answer, the program reads with no input left. This was forgiven.")
DIGEST_LENGTH = 16


def judge_run(exercise: Exercise, case: Case, run: Run, checker_run: Run | None = None) -> CaseResult:
    """`case` has its answers. `checker_run` is the run of `checkers.checker_job`, if that gave a job."""
    notes: tuple[Message, ...] = ()
    if case.call is not None:
        report = read_report(run.report)
        finding = _judge_function(exercise, case, run, report) or _judge_files(exercise, case, run)
        notes = (LAST_INPUT_NOTE,) if report.pause else ()
    else:
        failure, forgivable = ending_of(exercise, case, run)
        finding = (
            failure or _judge_output(exercise, case, run, checker_run) or _judge_files(exercise, case, run)
        )
        if forgivable and finding is None:
            notes = (LAST_INPUT_NOTE if run.report else LAST_READ_NOTE,)
        elif forgivable and finding:
            finding = _after_last_input(finding, forgivable, run)
        if finding and finding.actual is None and finding.verdict is not Verdict.COMPILE_ERROR:
            finding = _with_outputs(finding, case, run, exercise.compare)
    if finding is None:
        return CaseResult(case.name, Verdict.PASSED, case.points, case.points, case.hidden, notes=notes)
    return failed_case(case, finding)


def failed_case(case: Case, finding: Finding) -> CaseResult:
    is_about_case = finding.verdict not in (
        Verdict.GRADER_ERROR,
        Verdict.COMPILE_ERROR,
        Verdict.RULE_VIOLATION,
    )
    return CaseResult(
        case.name,
        finding.verdict,
        case.points * finding.share if finding.share else Fraction(0),
        case.points,
        case.hidden,
        finding.message,
        (*finding.advice, verbatim(case.hint)) if case.hint and is_about_case else finding.advice,
        expected=finding.expected,
        actual=finding.actual,
        error=finding.error,
        answer_digest=_digest(finding),
    )


def _digest(finding: Finding) -> str:
    from hashlib import sha256

    text = f"{finding.verdict.value}\n{finding.signature}"
    return sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:DIGEST_LENGTH]


def _judge_function(exercise: Exercise, case: Case, run: Run, report: Report) -> Finding | None:
    from grader.judging.diagnoses import run_failure
    from grader.judging.function_cases import judge_call

    if report.pause and exercise.strict:
        report = report._replace(error=report.pause)
    if report.error and not (run.stop or run.failure):
        return judge_call(exercise, case, run, report)
    return run_failure(run, report, case.limits, case.exit_status) or judge_call(exercise, case, run, report)


def _judge_output(exercise: Exercise, case: Case, run: Run, checker_run: Run | None) -> Finding | None:
    if exercise.checker is None and not exercise.withheld_checker:
        return _judge_text(case.output or "", output_text(run.stdout), exercise.compare)
    from grader.judging.checkers import is_text, read_checker
    from grader.judging.differences import text_signature

    output = output_text(run.stdout)
    finding: Finding | None
    if not is_text(run.stdout):
        finding = Finding(Verdict.WRONG_ANSWER, say("The output holds bytes that are not UTF-8 text."))
    elif exercise.checker and checker_run:
        finding = read_checker(exercise.checker, checker_run)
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


def _judge_text(expected: str, actual: str, comparison: Comparison) -> Finding | None:
    if texts_match(expected, actual, comparison):
        return None
    from grader.judging.differences import text_difference

    return text_difference(expected, actual, comparison)


def _judge_files(exercise: Exercise, case: Case, run: Run) -> Finding | None:
    for name, expected in case.output_files.items():
        if name not in run.files:
            message = say("The program did not write the file {name}.", name=name)
            return Finding(Verdict.WRONG_ANSWER, message, signature=f"no file {name}")
        content = output_text(run.files[name])
        if finding := _judge_text(expected or "", content, exercise.compare):
            if content.strip():
                message = say("The file {name} is wrong. {difference}", name=name, difference=finding.message)
            else:
                message, finding = say("The file {name} is empty.", name=name), finding._replace(advice=())
            return finding._replace(message=message, signature=f"file {name}\n{finding.signature}")
    return None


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
    from grader.judging.excerpts import excerpt_of

    def unmarked(text: str) -> Excerpt:
        return excerpt_of(as_shown(text, comparison))

    return finding._replace(expected=unmarked(case.output or ""), actual=unmarked(output_text(run.stdout)))
