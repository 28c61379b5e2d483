"""The scores as Markdown, for a wiki, an issue or a CI summary."""

import re
from collections.abc import Mapping, Sequence

from tabulate import tabulate

from grader.base import printable
from grader.judging import format_points
from grader.model import Exercise, ExerciseResult, Gradebook, Status, StudentResult
from grader.reports.common import (
    MARKS,
    STATUS_WORDS,
    averages,
    comment_sentence,
    failure_kinds,
    grouped_notes,
    mark_cell,
    mistake_text,
    percent,
    rates_by_exercise,
    shared_mistakes,
    student_labels,
    summarise,
    verdicts_in,
)

# An underscore inside a word, and a dot or hyphen that starts no list, mean nothing.
_MARKUP = re.compile(
    r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])|^[-+]|(?<=\d)[.)](?= )|:(?=//)|(?<=www)\.|@"
)


def render_markdown(gradebook: Gradebook) -> str:
    labels = student_labels(gradebook.students)
    summary = summarise(gradebook)
    rates = [
        [_text(id), _text(rate.case_name), percent(rate)]
        for id, cases in rates_by_exercise(summary).items()
        for rate in cases
    ]
    mistakes = [
        _item(shared.exercise_id, mistake_text(shared), shared.students, labels)
        for shared in shared_mistakes(gradebook)
    ]
    notes = [f"- {_text(str(note))}" for note in gradebook.notes] + _notes(gradebook, labels, False)
    sections = {
        "Pass rate per case": _table(["Exercise", "Case", "Passed"], rates) if rates else "",
        "Shared mistakes": "\n".join(mistakes),
        "Notes": "\n".join(notes),
        "Comments": "\n".join(
            _item(result.id, str(comment_sentence(comment, result.program)), [student], labels)
            for student in gradebook.students
            for result in student.exercises
            for comment in result.comments
        ),
        "Needs your review, in `grader review`": "\n".join(_notes(gradebook, labels, True)),
    }
    parts = [
        f"# {_text(gradebook.title or 'Scores')}",
        _scores(gradebook, labels),
        ", ".join(f"{MARKS[verdict].symbol} {MARKS[verdict].label}" for verdict in verdicts_in(gradebook)),
        averages(gradebook, summary),
        *(f"## {heading}\n\n{body}" for heading, body in sections.items() if body),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text.strip().replace("\n", " ")))


def _table(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    # Without `disable_numparse`, the student 007 would become 7.
    return tabulate(rows, headers, tablefmt="github", disable_numparse=True)


def _scores(gradebook: Gradebook, labels: Mapping[str, str]) -> str:
    only = gradebook.exercises[0] if len(gradebook.exercises) == 1 else None
    columns = [case.name for case in only.cases] if only else [each.id for each in gradebook.exercises]
    columns += [mark.item for mark in gradebook.students[0].exercises[0].marks] if only else []
    has_grades = any(student.grade for student in gradebook.students)
    rows = []
    for student in gradebook.students:
        score = "?" if student.score is None else format_points(student.score)
        total = [f"{score}/{format_points(student.max_score)}", *[_text(student.grade or "")] * has_grades]
        cells = _case_cells(only, student.exercises[0]) if only else map(_exercise_cell, student.exercises)
        rows.append([_text(labels[student.id]), *total, *cells])
    return _table(["Student", "Score", *["Grade"] * has_grades, *map(_text, columns)], rows)


def _case_cells(exercise: Exercise, result: ExerciseResult) -> list[str]:
    symbols = {case.name: MARKS[case.verdict].symbol for case in result.cases}
    cells = [symbols.get(case.name, "") for case in exercise.cases]
    cells = cells if symbols else [STATUS_WORDS.get(result.status, ""), *cells[1:]][: len(cells)]
    return [*cells, *(mark_cell(mark, result) for mark in result.marks)]


def _exercise_cell(result: ExerciseResult) -> str:
    if result.left_out:
        return result.left_out
    if result.status is not Status.GRADED or result.score is None:
        return STATUS_WORDS[result.status]
    signs = "".join(MARKS[verdict].symbol for verdict in failure_kinds(result))
    return f"{format_points(result.score)}/{format_points(result.max_score)} {signs}".rstrip()


def _notes(gradebook: Gradebook, labels: Mapping[str, str], under_review: bool) -> list[str]:
    groups = grouped_notes(gradebook, under_review)
    return [_item(group.exercise_id, str(group.note), group.students, labels) for group in groups]


def _item(exercise_id: str, text: str, students: Sequence[StudentResult], labels: Mapping[str, str]) -> str:
    names = ", ".join(labels[student.id] for student in students)
    where = f"{_text(exercise_id)}: " if exercise_id else ""
    return f"- {where}{_text(text)} ({_text(names)})"
