"""The sign and the name of each verdict. No report tells verdicts apart by colour alone."""

from collections import Counter
from typing import NamedTuple

from grader.base import Message, say
from grader.model import ExerciseResult, Gradebook, Status, Verdict


class Mark(NamedTuple):
    symbol: str
    letter: str
    look: str
    label: Message


MARKS = {
    Verdict.PASSED: Mark("✓", "+", "green", say("passed")),
    Verdict.WRONG_ANSWER: Mark("✗", "x", "red", say("wrong answer")),
    Verdict.RUNTIME_ERROR: Mark("E", "E", "red", say("runtime error")),
    Verdict.TIME_LIMIT: Mark("T", "T", "yellow", say("time limit")),
    Verdict.MEMORY_LIMIT: Mark("M", "M", "yellow", say("memory limit")),
    Verdict.OUTPUT_LIMIT: Mark("O", "O", "yellow", say("output limit")),
    Verdict.COMPILE_ERROR: Mark("C", "C", "red", say("does not compile")),
    Verdict.RULE_VIOLATION: Mark("R", "R", "red", say("breaks a rule")),
    Verdict.GRADER_ERROR: Mark("!", "!", "bold", say("could not be judged")),
}
STATUS_WORDS = {Status.MISSING: "missing", Status.NEEDS_REVIEW: "review"}


def failure_kinds(result: ExerciseResult) -> list[Verdict]:
    """The kinds of failure, the most frequent first."""
    counts = Counter(case.verdict for case in result.cases if case.verdict is not Verdict.PASSED)
    return [verdict for verdict, _ in counts.most_common()]


def verdicts_in(gradebook: Gradebook) -> list[Verdict]:
    """Those that a legend must explain."""
    results = (result for student in gradebook.students for result in student.exercises)
    seen = {case.verdict for result in results for case in result.cases}
    return [verdict for verdict in Verdict if verdict in seen]
