"""A program's failures, the most helpful first: undefined behaviour, then the smallest. Each error once."""

from collections.abc import Sequence
from typing import NamedTuple

from grader.base import Message, say, verbatim
from grader.judging import has_undefined_behaviour
from grader.model import Case, CaseResult, Counterexample, Exercise, ExerciseResult, Verdict

NEVER_RAN = (Verdict.COMPILE_ERROR, Verdict.RULE_VIOLATION)


class Failure(NamedTuple):
    case: Case
    result: CaseResult
    repeats: list[CaseResult]
    """Larger cases that end in the same error."""


def distinct_failures(exercise: Exercise, result: ExerciseResult) -> list[Failure]:
    """Only of the cases that `exercise` holds, so the students' view of it gives no hidden one."""
    cases = {(case.name, case.hidden): case for case in exercise.cases}
    failed = [
        (cases[outcome.name, outcome.hidden], outcome)
        for outcome in result.cases
        if outcome.verdict is not Verdict.PASSED and (outcome.name, outcome.hidden) in cases
    ]
    found: dict[object, Failure] = {}
    for case, outcome in sorted(
        failed, key=lambda pair: (not has_undefined_behaviour(pair[1]), pair[0].size)
    ):
        kind = _kind(outcome)
        if kind in found:
            found[kind].repeats.append(outcome)
        else:
            found[kind] = Failure(case, outcome, [])
    return list(found.values())


def telling_counterexample(result: ExerciseResult, shown: Sequence[Failure]) -> Counterexample | None:
    """The counterexample, unless a failure that is shown is of the same kind, with no more data."""
    found = result.counterexample
    if found and any(
        _are_alike(failure.result, found.result) and failure.case.size <= found.case.size for failure in shown
    ):
        return None
    return found


def _are_alike(first: CaseResult, second: CaseResult) -> bool:
    return first.message == second.message or first.verdict is second.verdict is Verdict.WRONG_ANSWER


def review_sentences(result: ExerciseResult) -> list[Message]:
    """What a student reads while there is no score. The grader's own faults are not named."""
    is_ours = any(case.verdict is Verdict.GRADER_ERROR for case in result.cases)
    reasons = [] if is_ours else [note for note in result.notes if note not in result.general_notes]
    return [say("Your teacher will look at this work. It has no score yet."), *reasons]


def hidden_hints(result: ExerciseResult) -> list[Message]:
    """Each once. `result` is the students' view, which has them only if the teacher reveals them."""
    failed = (case for case in result.cases if case.hidden and case.verdict not in NEVER_RAN)
    return list(dict.fromkeys(hint for case in failed for hint in case.advice))


def is_verbatim(message: Message) -> bool:
    return message.template == verbatim("").template


def _kind(result: CaseResult) -> object:
    if result.verdict is Verdict.WRONG_ANSWER:
        return result.name
    lines = result.error.split("\n")
    places = [line for line in lines if line.startswith('  File "')]
    if not places:
        return result.verdict, result.message, result.error
    # An exception's own words often quote the data, so its class and its place identify it.
    after = lines[len(lines) - lines[::-1].index(places[-1]) :]
    name = next((line.partition(":")[0] for line in after if not line.startswith(" ")), "")
    return result.verdict, places[-1], name
