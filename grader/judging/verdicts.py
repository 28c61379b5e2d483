"""From what was found wrong with a run, if anything, to the result of its case."""

from fractions import Fraction
from hashlib import sha256
from typing import NamedTuple

from grader.base import Message, say, verbatim
from grader.judging.finding import Finding
from grader.judging.text.differences import text_difference, text_signature
from grader.judging.text.excerpts import excerpt_of
from grader.judging.text.normal_form import normal_form, output_text
from grader.model import Case, CaseResult, Comparison, Exercise, Run, Verdict

BOM = "\ufeff"
DIGEST_LENGTH = 16
LAST_INPUT_NOTE = say(
    "After the right answer, the program calls input() with nothing left to read. This was forgiven."
)


class Judgement(NamedTuple):
    finding: Finding | None
    """`None` if nothing is wrong."""
    notes: tuple[Message, ...] = ()
    """What was forgiven. They count only where nothing is wrong."""


def case_result(case: Case, judgement: Judgement) -> CaseResult:
    finding, notes = judgement
    if finding:
        return failed_case(case, finding)
    return CaseResult(case.name, Verdict.PASSED, case.points, case.points, case.hidden, notes=notes)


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
        printed=finding.printed,
        error=finding.error,
        answer_digest=_digest(finding),
    )


def _digest(finding: Finding) -> str:
    text = f"{finding.verdict.value}\n{finding.signature}"
    return sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:DIGEST_LENGTH]


def output_difference(case: Case, expected: str, actual: str, comparison: Comparison) -> Finding | None:
    if not case.ignore_order:
        return text_difference(expected, actual, comparison)
    from grader.judging.any_order import lines_difference

    return lines_difference(expected, actual, comparison)


def judge_files(exercise: Exercise, case: Case, run: Run) -> Finding | None:
    for name, expected in case.output_files.items():
        if name not in run.files:
            message = say("The program did not write the file {name}.", name=name)
            missing = Finding(Verdict.WRONG_ANSWER, message, signature=f"no file {name}")
            return missing._replace(expected=excerpt_of(expected or ""), actual=excerpt_of(""))
        # Excel wants a byte order mark, and no editor shows it.
        saved = output_text(run.files[name])
        content = saved.removeprefix(BOM)
        if finding := output_difference(case, (expected or "").removeprefix(BOM), content, exercise.compare):
            signature = text_signature(normal_form(saved, exercise.compare), exercise.compare)
            signature = finding.signature if case.ignore_order else signature
            if content.strip():
                message = say("The file {name} is wrong. {difference}", name=name, difference=finding.message)
            else:
                message, finding = say("The file {name} is empty.", name=name), finding._replace(advice=())
            return finding._replace(message=message, signature=f"file {name}\n{signature}")
    return None
