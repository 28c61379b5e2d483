"""Lets no guess about a student's files cost a point."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from grader.base import Message, advising_teacher, listed, say
from grader.model import Alternative, Exercise, ExerciseResult, Program, Status, Submission, Verdict

Assess = Callable[[list[tuple[Exercise, Program]]], Sequence[ExerciseResult]]


def settle(
    work: Sequence[tuple[Exercise, Submission]], results: Sequence[ExerciseResult], assess: Assess
) -> list[ExerciseResult]:
    """Tries the alternatives of those who lack full marks. `results` are those of the chosen programs."""
    losing = [at for at, result in enumerate(results) if _loses_points(result)]
    trials = [(work[at][0], other.program) for at in losing for other in work[at][1].alternatives]
    outcomes = iter(assess(trials) if trials else ())
    settled = list(results)
    for at in losing:
        submission = work[at][1]
        tried = [(other, next(outcomes)) for other in submission.alternatives]
        layouts = [outcome for other, outcome in tried if not other.file]
        if results[at].score is None:  # It may have deserved everything.
            layouts = [outcome for outcome in layouts if not _loses_points(outcome)]
        result = max([results[at], *layouts], key=_merit)
        better = None if result.score is None else _better_choice(result, tried)
        if _loses_points(result) and (doubt := better or submission.doubt):
            result = replace(result, status=Status.NEEDS_REVIEW, score=None, notes=(*result.notes, doubt))
        settled[at] = result
    return settled


def _loses_points(result: ExerciseResult) -> bool:
    return result.score is None or result.score < result.max_score


def _merit(result: ExerciseResult) -> tuple[Fraction, bool]:
    """A program that was built tells the student more than the errors of a wrong choice of files."""
    is_built = all(case.verdict is not Verdict.COMPILE_ERROR for case in result.cases)
    return result.score or Fraction(0), is_built


def _better_choice(
    result: ExerciseResult, tried: Sequence[tuple[Alternative, ExerciseResult]]
) -> Message | None:
    """Another file never counts by itself, or handing in many versions would pay."""
    others = [pair for pair in tried if pair[0].file]
    best, outcome = max(others, key=lambda pair: _merit(pair[1])[0], default=(None, result))
    if best is None or _merit(outcome)[0] <= _merit(result)[0]:
        unknown = [other.file or other.program.entry for other, outcome in tried if outcome.score is None]
        if not unknown:
            return None
        return say("This could be the program too, but could not be graded: {files}.", files=listed(unknown))
    return advising_teacher(
        say("{better} would score more than {taken}.", better=best.file, taken=best.instead_of),
        "Choose the one that counts in `grader review`, or under `files` in decisions.yaml.",
    )
