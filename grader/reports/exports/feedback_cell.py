"""Feedback that fits a sheet's cell: nothing about classmates, and of a hidden case only its verdict."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from grader.base import Catalogue, Figure, Message, printable, say, verbatim
from grader.judging import format_points
from grader.kinds import exercise_in_feedback, result_for_students
from grader.model import Exercise, ExerciseResult, Status, StudentResult, Verdict
from grader.reports.common import (
    MARKS,
    case_label,
    comment_sentences,
    distinct_failures,
    hidden_hints,
    is_changed_by_hand,
    mark_sentences,
)

MOST_HINTS = 3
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
    texts = [[text for each in line if (text := _short(each.render(catalogue)))] for line in lines]
    for line, result in zip(texts, student.exercises, strict=False):
        # The teacher's own words are never cut short.
        line += [_one_line(each.render(catalogue)) for each in comment_sentences(result)]
    return texts


def title_of(exercise: Exercise) -> str:
    return _short(exercise.title or exercise.id)


def course_phrases(exercises: Sequence[Exercise], catalogue: Catalogue) -> Iterator[str]:
    """The teacher's words that feedback may quote."""
    for exercise in exercises:
        yield from (_short(mistake.advice) for mistake in exercise.mistakes)
        for case in exercise.cases:
            name = _in_brackets(case.name)
            yield from map(_short, (str(name), name.render(catalogue), case.hint))


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())


def _short(text: str) -> str:
    text = _one_line(text)
    return text if len(text) <= LONGEST_SENTENCE else text[:LONGEST_SENTENCE] + "..."


def _points(score: Fraction | None, maximum: Fraction, in_sheet: InSheet) -> Message:
    return Message(
        POINTS.template,
        (("score", Figure(in_sheet(score or Fraction(0)))), ("maximum", Figure(in_sheet(maximum)))),
    )


def _in_brackets(case_name: str) -> Message:
    return Message("[{name}]", (("name", case_label(case_name)),))


def _sentences(exercise: Exercise, result: ExerciseResult, in_sheet: InSheet) -> list[Message]:
    view, result = exercise_in_feedback(exercise), result_for_students(exercise, result)
    sentences = [_points(result.score, result.max_score, in_sheet)]
    if result.status is Status.MISSING:
        sentences.append(say("Nothing was handed in."))
    counts = Counter(case.verdict for case in result.cases if case.verdict is not Verdict.PASSED)
    for verdict, count in counts.most_common():
        sentences.append(say("Failed cases ({verdict}): {count}.", verdict=MARKS[verdict].label, count=count))
    visible = [failure.result for failure in distinct_failures(view, result)]
    for case in (visible or [case for case in result.cases if case.message])[:1]:
        sentences += [_in_brackets(case.name), case.message or verbatim(""), *case.advice[:1]]
    sentences += hidden_hints(result)[:MOST_HINTS]
    sentences += mark_sentences(result, in_sheet)
    own = format_points(result.max_score)
    if in_sheet(result.max_score).replace(",", ".") != own and is_changed_by_hand(result):
        sentences.append(say("The figures that follow are before scaling, out of {maximum}.", maximum=own))
    return [*sentences, *result.notes]
