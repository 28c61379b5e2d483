"""From the verdicts of the cases to the points of an exercise."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from grader.base import Figure, Message, say, verbatim
from grader.judging.advice.excuses import computers_lack
from grader.model import CaseResult, Exercise, ExerciseResult, Mistake, Program, Status, Verdict


def score_exercise(
    exercise: Exercise,
    cases: Sequence[CaseResult],
    notes: Iterable[Message] = (),
    program: Program | None = None,
    runners_lack: Message | None = None,
) -> ExerciseResult:
    """`runners_lack` is what the program had to do without, which matters only if it fails."""
    all_notes = [*notes, *(note for case in cases for note in case.notes)]
    scored = tuple(cases)
    mistake = None
    lack = None
    faults = [case for case in cases if case.verdict is Verdict.GRADER_ERROR]
    if faults:
        all_notes += [case.message for case in faults if case.message]
    elif runners_lack and any(case.verdict is not Verdict.PASSED for case in cases):
        all_notes.append(lack := runners_lack)
    elif program and (lack := computers_lack(exercise, program, cases)):
        all_notes.insert(0, lack)
    elif any(case.verdict is not Verdict.PASSED for case in cases):
        scored = _with_groups_applied(exercise, cases)
        if scored != tuple(cases):
            all_notes.append(say("Cases that form a group earn their points only when all of them pass."))
        if mistake := _matching_mistake(exercise.mistakes, cases):
            all_notes.append(verbatim(mistake.advice))
    return ExerciseResult(
        exercise.id,
        Status.NEEDS_REVIEW if faults or lack else Status.GRADED,
        None if faults or lack else sum((case.score for case in scored), Fraction(0)),
        sum((case.max_score for case in scored), Fraction(0)),
        scored,
        tuple(dict.fromkeys(all_notes)),
        program,
        mistake.name if mistake else "",
    )


def format_points(points: Fraction) -> Figure:
    """Such as `3`, `2.5` or `1.33`: at most two decimals, halves rounded up."""
    if points.denominator == 1:
        return Figure(points.numerator)
    whole, hundredths = divmod(int(abs(points) * 100 + Fraction(1, 2)), 100)
    sign = "-" if points < 0 and (whole or hundredths) else ""
    return Figure(f"{sign}{whole}.{hundredths:02}".rstrip("0").rstrip("."))


def _with_groups_applied(exercise: Exercise, cases: Sequence[CaseResult]) -> tuple[CaseResult, ...]:
    groups = {case.name: case.group for case in exercise.cases if case.group}
    failed = {groups[c.name] for c in cases if c.name in groups and c.verdict is not Verdict.PASSED}
    return tuple(replace(c, score=Fraction(0)) if groups.get(c.name) in failed else c for c in cases)


def _matching_mistake(mistakes: Sequence[Mistake], cases: Sequence[CaseResult]) -> Mistake | None:
    """The mistake that fails the same cases in the same way, judged on the cases that were run.

    A program that fails further cases matches too, if it repeats two or more different wrong answers
    of the mistake: one alone may be chance.
    """
    digests = {case.name: case.answer_digest for case in cases}
    failures = sum(map(bool, digests.values()))
    best, most_shared = None, 0
    for mistake in mistakes:
        answers = {name: digest for name, digest in mistake.answers.items() if digest and name in digests}
        repeats_all = all(digests[name] == digest for name, digest in answers.items())
        is_telling = len(answers) == failures or len(set(answers.values())) > 1
        if repeats_all and is_telling and len(answers) > most_shared:
            best, most_shared = mistake, len(answers)
    return best
