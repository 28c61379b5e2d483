"""A rubric, marks and comments in words, for reports that have no room for a table."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction

from grader.base import Figure, Message, say, verbatim
from grader.base.notebook_scripts import cell_at, line_in_cell, shown_name
from grader.judging import format_points
from grader.model import CommentResult, Exercise, ExerciseResult, MarkResult, Program, RubricItem, Status


def points_by_hand(exercise: Exercise) -> list[Message]:
    points = format_points(exercise.rubric_points)
    return [say("Points that the teacher marks by hand: {points}", points=points)] * bool(exercise.rubric)


def rubric_sentences(exercise: Exercise) -> list[Message]:
    return [*points_by_hand(exercise), *(verbatim(_item_text(item)) for item in exercise.rubric)]


def _item_text(item: RubricItem) -> str:
    levels = "; ".join(_described(each.name, each.points, each.description) for each in item.levels)
    return _described(item.name, item.points, item.description) + (f" [{levels}]" if levels else "")


def _described(name: str, points: Fraction, description: str) -> str:
    return f"{name} ({format_points(points)})" + (f": {' '.join(description.split())}" if description else "")


def mark_sentences(
    result: ExerciseResult, written: Callable[[Fraction], str] = format_points
) -> list[Message]:
    """The marks that were given, each with its reason."""
    sentences = []
    for mark in result.marks:
        if mark.score is not None:
            item = f"{mark.item} ({mark.level})" if mark.level else mark.item
            score, maximum = Figure(written(mark.score)), Figure(written(mark.max_score))
            sentences.append(
                say("Mark for {item}: {score} of {maximum}.", item=item, score=score, maximum=maximum)
            )
            sentences += [say("Reason: {reason}", reason=mark.reason)] * bool(mark.reason)
    return sentences


def comment_sentence(comment: CommentResult, program: Program | None) -> Message:
    if comment.is_stale:
        return say("Comment on an earlier version: {text}", text=comment.text)
    if not comment.file:
        return say("The teacher's comment: {text}", text=comment.text)
    source = program.files.get(comment.file, b"") if program else b""
    file = shown_name(comment.file, source)
    if comment.line and (cell := cell_at(source, comment.line)):
        line = line_in_cell(comment.line - cell.start, cell.number)
        return say(
            "The teacher's comment on {file}, line {line}: {text}", file=file, line=line, text=comment.text
        )
    place = f"{file}:{comment.line}" if comment.line and file == comment.file else file
    return say("The teacher's comment on {place}: {text}", place=place, text=comment.text)


def comment_sentences(result: ExerciseResult) -> list[Message]:
    return [comment_sentence(each, result.program) for each in result.comments]


def notes_and_comments(result: ExerciseResult) -> list[str]:
    """For the teacher's exports."""
    waiting = [f"Not marked yet: {', '.join(result.unmarked)}."] * bool(result.unmarked)
    return [*waiting, *map(str, result.notes), *map(str, comment_sentences(result))]


def mark_cell(mark: MarkResult, result: ExerciseResult) -> str:
    """For a table. `?` stands where the teacher is waited for."""
    if mark.score is None:
        return "?" if result.status is Status.NEEDS_REVIEW else ""
    return format_points(mark.score) + "?" * mark.is_stale


def unmarked_sentence(results: Sequence[ExerciseResult]) -> str:
    """One sentence, however many wait."""
    counts = Counter(item for result in results for item in result.unmarked)
    items = (item if count == len(results) else f"{item} in {count}" for item, count in counts.items())
    works = "1 work is" if len(results) == 1 else f"{len(results)} works are"
    return f"{works} not marked yet ({', '.join(items)}). To mark, run `grader review` in place of `grade`."
