"""Feedback that fits a sheet's cell: nothing about classmates, and of a hidden case only its verdict."""

from collections import Counter

from grader.base import Catalogue, Message, printable, say, verbatim
from grader.judging import format_points
from grader.kinds import result_for_students
from grader.model import Exercise, ExerciseResult, Gradebook, Status, StudentResult, Verdict
from grader.reports.common import MARKS, distinct_failures, review_sentences

_LONGEST_SENTENCE = 300


def feedback_summary(gradebook: Gradebook, student: StudentResult, catalogue: Catalogue) -> str:
    """Plain text for a sheet's cell: a line for each exercise."""
    lines = []
    for exercise, result in zip(gradebook.exercises, student.exercises, strict=True):
        sentences = _sentences(exercise, result_for_students(exercise, result))
        texts = (" ".join(printable(sentence.render(catalogue)).split()) for sentence in sentences)
        short = (t if len(t) <= _LONGEST_SENTENCE else t[:_LONGEST_SENTENCE] + "..." for t in texts)
        lines.append(f"{printable(exercise.title or exercise.id)}: {' '.join(short)}")
    return "\n".join(lines)


def _sentences(exercise: Exercise, result: ExerciseResult) -> list[Message]:
    if result.score is None:
        return review_sentences(result)
    points = format_points(result.score), format_points(result.max_score)
    sentences = [say("Points: {score} of {maximum}.", score=points[0], maximum=points[1])]
    if result.status is Status.MISSING:
        sentences.append(say("Nothing was handed in."))
    counts = Counter(case.verdict for case in result.cases if case.verdict is not Verdict.PASSED)
    for verdict, count in counts.most_common():
        sentences.append(say("Failed cases ({verdict}): {count}.", verdict=MARKS[verdict].label, count=count))
    visible = [failure for failure in distinct_failures(exercise, result) if not failure.case.hidden]
    for failure in visible[:1]:
        sentences += [verbatim(f"[{failure.case.name}]"), failure.result.message or verbatim("")]
        sentences += failure.result.advice[:1]
    return [*sentences, *result.notes]
