"""Feedback that fits a sheet's cell: nothing about classmates, and of a hidden case only its verdict."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from grader.base import Catalogue, Message, printable, say, verbatim
from grader.gradebook import tells_points
from grader.judging import format_points
from grader.kinds import result_for_students
from grader.model import Exercise, ExerciseResult, Status, StudentResult, Verdict
from grader.reports.common import MARKS, distinct_failures

LONGEST_SENTENCE = 300
POINTS = say("Points: {score} of {maximum}.", score="", maximum="")
TOTAL = say("Total")

InSheet = Callable[[Fraction], str]
"""Writes points as the sheet counts them."""


def feedback_lines(
    exercises: Sequence[Exercise], student: StudentResult, in_sheet: InSheet, catalogue: Catalogue
) -> list[list[str]]:
    """For a student who has a grade: each exercise's title and sentences, and the total of several."""
    lines = [
        [verbatim(f"{title_of(exercise)}:"), *_sentences(exercise, result, in_sheet)]
        for exercise, result in zip(exercises, student.exercises, strict=True)
    ]
    if len(lines) > 1:
        total = _points(student.score, student.max_score, in_sheet)
        lines.append([verbatim(f"{TOTAL.render(catalogue)}:"), total])
    if student.grade:
        lines[-1].insert(2, say("Overall grade: {grade}.", grade=student.grade))
    return [[text for each in line if (text := _short(each.render(catalogue)))] for line in lines]


def title_of(exercise: Exercise) -> str:
    return _short(exercise.title or exercise.id)


def course_phrases(exercises: Sequence[Exercise]) -> Iterator[str]:
    """The teacher's words that feedback may quote."""
    for exercise in exercises:
        yield from (_short(mistake.advice) for mistake in exercise.mistakes)
        for case in exercise.cases:
            yield from (_short(f"[{case.name}]"), _short(case.hint))


def _short(text: str) -> str:
    text = " ".join(printable(text).split())
    return text if len(text) <= LONGEST_SENTENCE else text[:LONGEST_SENTENCE] + "..."


def _points(score: Fraction | None, maximum: Fraction, in_sheet: InSheet) -> Message:
    return Message(
        POINTS.template, (("score", in_sheet(score or Fraction(0))), ("maximum", in_sheet(maximum)))
    )


def _sentences(exercise: Exercise, result: ExerciseResult, in_sheet: InSheet) -> list[Message]:
    result = result_for_students(exercise, result)
    sentences = [_points(result.score, result.max_score, in_sheet)]
    if result.status is Status.MISSING:
        sentences.append(say("Nothing was handed in."))
    counts = Counter(case.verdict for case in result.cases if case.verdict is not Verdict.PASSED)
    for verdict, count in counts.most_common():
        sentences.append(say("Failed cases ({verdict}): {count}.", verdict=MARKS[verdict].label, count=count))
    visible = [failure for failure in distinct_failures(exercise, result) if not failure.case.hidden]
    for failure in visible[:1]:
        sentences += [verbatim(f"[{failure.case.name}]"), failure.result.message or verbatim("")]
        sentences += failure.result.advice[:1]
    own = format_points(result.max_score)
    if in_sheet(result.max_score).replace(",", ".") != own and any(map(tells_points, result.notes)):
        sentences.append(say("The figures that follow are before scaling, out of {maximum}.", maximum=own))
    return [*sentences, *result.notes]
