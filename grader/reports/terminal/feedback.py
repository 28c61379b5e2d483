"""One student's feedback as plain text, for an LMS that cannot carry a page."""

from collections.abc import Iterator
from fractions import Fraction

from grader.base import Catalogue, Message, say, verbatim
from grader.judging import format_points
from grader.kinds import exercise_in_feedback, result_for_students
from grader.model import Exercise, ExerciseResult, Gradebook, StudentResult
from grader.reports.common import comment_sentences, hidden_hints, mark_sentences, review_sentences
from grader.reports.terminal.check import CheckReport
from grader.reports.terminal.style import Style
from grader.reports.terminal.text_layout import wrap

_STYLE = Style(symbols=False, width=100)


def plain_feedback(gradebook: Gradebook, student: StudentResult, catalogue: Catalogue) -> Iterator[str]:
    def lines(*sentences: Message) -> Iterator[str]:
        for sentence in sentences:
            yield from wrap(_STYLE.safe(sentence.render(catalogue)), _STYLE.width, "")

    for exercise, whole in zip(gradebook.exercises, student.exercises, strict=True):
        view, result = exercise_in_feedback(exercise), result_for_students(exercise, whole)
        yield from lines(*_summary(view, result))
        if result.program and result.cases and result.score is not None:
            yield ""
            yield from (
                CheckReport(view, result.program.entry, catalogue, _STYLE).of_failures(result).split("\n")
            )
        yield ""
    if student.grade:
        yield from lines(say("Overall grade: {grade}.", grade=student.grade))


def _summary(exercise: Exercise, result: ExerciseResult) -> Iterator[Message]:
    yield verbatim(exercise.title or exercise.id)
    if result.score is None:
        yield from review_sentences(result)
    else:
        yield _points(result.score, result.max_score)
        yield from (*result.notes, *hidden_hints(result))
    yield from (*mark_sentences(result), *comment_sentences(result))


def _points(score: Fraction, maximum: Fraction) -> Message:
    return say("Points: {score} of {maximum}.", score=format_points(score), maximum=format_points(maximum))
