"""What the teacher reads under the scores, in the terminal, in Markdown and in HTML."""

from collections.abc import Sequence
from typing import NamedTuple

from grader.base import Message, verbatim
from grader.judging import format_points
from grader.model import Gradebook, Status, StudentResult
from grader.reports.common.class_summary import ClassSummary, PassRate
from grader.reports.common.marking import unmarked_sentence
from grader.reports.common.mistake_groups import SharedMistake
from grader.reports.common.notes import notes_as_read


class NoteGroup(NamedTuple):
    exercise_id: str
    """Empty for a note about students' files as a whole."""
    note: Message
    students: list[StudentResult]
    is_routine: bool = False
    """Their names need not be listed."""


def grouped_notes(gradebook: Gradebook, under_review: bool) -> list[NoteGroup]:
    """Each note once, with those who have it. Advice is left out where the shared mistakes give it."""
    groups = []
    for index, exercise in enumerate(gradebook.exercises):
        holders: dict[Message, list[StudentResult]] = {}
        for student in gradebook.students:
            result = student.exercises[index]
            if result.left_out:
                continue  # Its cell says so.
            if (result.status is Status.NEEDS_REVIEW and not result.is_only_unmarked) == under_review:
                for note in notes_as_read(result) or [verbatim("No reason was recorded.")] * under_review:
                    holders.setdefault(note, []).append(student)
        advice = {verbatim(mistake.advice) for mistake in exercise.mistakes}
        groups += [
            NoteGroup(exercise.id, note, students)
            for note, students in holders.items()
            if note not in advice or len(students) == 1
        ]
        if under_review and (waiting := [s for s in gradebook.students if s.exercises[index].unmarked]):
            sentence = unmarked_sentence([student.exercises[index] for student in waiting])
            groups.append(NoteGroup(exercise.id, verbatim(sentence), waiting, is_routine=True))
    general: dict[Message, list[StudentResult]] = {}
    for student in () if under_review else gradebook.students:
        for note in (note for result in student.exercises for note in result.general_notes):
            general.setdefault(note, []).append(student)
    return groups + [NoteGroup("", note, students) for note, students in general.items()]


def missing_work(gradebook: Gradebook) -> tuple[int, int]:
    """How many works are missing, and how many students lack one or more."""
    counts = [sum(r.status is Status.MISSING for r in student.exercises) for student in gradebook.students]
    return sum(counts), sum(map(bool, counts))


def hardest_first(summary: ClassSummary) -> list[PassRate]:
    """Only the cases that somebody's program ran on."""
    return sorted(
        (rate for rate in summary.pass_rates if rate.total), key=lambda rate: rate.passed / rate.total
    )


def averages(gradebook: Gradebook, summary: ClassSummary) -> str:
    """Says whom the figures leave out, so that the mean cannot be misread."""
    if summary.mean is None or summary.median is None:
        return "Nobody has a score yet."
    figures = f"Mean {format_points(summary.mean)}, median {format_points(summary.median)}"
    text = f"{figures}, out of {format_points(summary.out_of)}"
    text += f" ({summary.counted} student{'s' * (summary.counted != 1)})."
    waiting, absent = left_out(gradebook, summary)
    others = [f"{waiting} under review"] * bool(waiting) + [f"{absent} with nothing handed in"] * bool(absent)
    return f"{text} Not counted: {', '.join(others)}." if others else text


def left_out(gradebook: Gradebook, summary: ClassSummary) -> tuple[int, int]:
    """How many are under review, and how many handed in nothing."""
    waiting = sum(student.score is None for student in gradebook.students)
    return waiting, len(gradebook.students) - summary.counted - waiting


def rates_by_exercise(summary: ClassSummary) -> dict[str, list[PassRate]]:
    """Only of the exercises that somebody's program ran on."""
    rates: dict[str, list[PassRate]] = {}
    for rate in summary.pass_rates:
        rates.setdefault(rate.exercise_id, []).append(rate)
    return {id: cases for id, cases in rates.items() if any(case.total for case in cases)}


def percent(rate: PassRate) -> str:
    """Never rounds to 100% while somebody fails, nor to 0% while somebody passes."""
    if not rate.total:
        return "-"
    rounded = (200 * rate.passed + rate.total) // (2 * rate.total)
    return f"{min(max(rounded, 1), 99) if 0 < rate.passed < rate.total else rounded}%"


def mistake_text(shared: SharedMistake) -> str:
    if shared.mistake:
        return f"{shared.mistake}: {shared.description}"
    return f"The same failure on {some_of(shared.case_names, 3)}: {shared.description}"


def some_of(names: Sequence[str], most: int) -> str:
    if len(names) <= most + 1:
        return ", ".join(names)
    return f"{', '.join(names[:most])} and {len(names) - most} more"
