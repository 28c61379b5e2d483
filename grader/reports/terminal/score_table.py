"""The score table for a terminal: students by cases, or by exercises where there are several."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from grader.judging import format_points
from grader.model import Exercise, ExerciseResult, Gradebook, Status, Verdict
from grader.reports.common import (
    MARKS,
    STATUS_WORDS,
    failure_kinds,
    mark_cell,
    some_of,
    student_labels,
    verdicts_in,
)
from grader.reports.terminal.style import PLAIN, Style
from grader.reports.terminal.table_summary import summary_lines
from grader.reports.terminal.text_layout import flow, pad, width_of, wrap

_NARROWEST_NAMES = 12
_WIDEST_NAMES = 24
_ROWS_PER_HEADING = 40
_CASES_PER_BLOCK = 10
_STATUS_SIGNS = {Status.MISSING: "-", Status.NEEDS_REVIEW: "?"}


class Column(NamedTuple):
    """Heading and cells are painted, and all `width` wide."""

    width: int
    heading: list[str]
    cells: list[str]
    gap: str = "  "


def render_table(gradebook: Gradebook, style: Style = PLAIN) -> str:
    labels = {id: style.safe_line(label) for id, label in student_labels(gradebook.students).items()}
    names = [labels[student.id] for student in gradebook.students]
    longest = max(len("Student"), *map(width_of, names))
    totals = _total_columns(gradebook, style)
    room = style.width - _width(totals)
    remarks: list[str] = []
    if len(gradebook.exercises) == 1:
        exercise = gradebook.exercises[0]
        title = exercise.title or exercise.id
        marks = _mark_columns(gradebook, style)
        room_for_cases = room - min(longest, _WIDEST_NAMES) - _width(marks)
        columns = [*_case_columns(gradebook, exercise, room_for_cases, style), *marks]
    else:
        title = gradebook.title
        columns, remarks = _exercise_columns(gradebook, room - min(longest, _WIDEST_NAMES), style)
    if any(result.left_out == "dropped" for each in gradebook.students for result in each.exercises):
        remarks.append("( ) dropped")
    # Names are wrapped, never cut, so they can give way to the marks.
    name_width = min(longest, room - _width(columns))
    if name_width < min(longest, _NARROWEST_NAMES):
        name_width = min(longest, max(room // 3, 8))
    lines = (
        [*(style.paint(line, "bold") for line in wrap(style.safe(title), style.width)), ""] if title else []
    )
    for panel in _panels(columns, room - name_width):
        lines += [*_rows(names, name_width, [*totals, *panel], style), ""]
    lines += _legend(gradebook, style)
    lines += [line for remark in remarks for line in wrap(style.safe_line(remark), style.width)]
    lines += summary_lines(gradebook, labels, style)
    return "\n".join(lines) + "\n"


def _width(columns: Sequence[Column]) -> int:
    return sum(len(column.gap) + column.width for column in columns)


def _panels(columns: Sequence[Column], room: int) -> Iterator[list[Column]]:
    """Columns that do not fit go on in a further table."""
    panel: list[Column] = []
    for column in columns:
        if panel and _width([*panel, column]) > room:
            yield panel
            panel = []
        panel.append(column)
    yield panel


def _rows(names: Sequence[str], name_width: int, columns: Sequence[Column], style: Style) -> list[str]:
    depth = max(len(column.heading) for column in columns)
    heading = []
    for level in range(-depth, 0):
        words = (c.gap + (c.heading[level] if -level <= len(c.heading) else " " * c.width) for c in columns)
        line = pad("Student" if level == -1 else "", name_width) + "".join(words)
        heading.append(style.paint(line.rstrip(), "bold"))
    heading.append(style.paint(style.symbol("─", "-") * (name_width + _width(columns)), "dim"))
    lines = []
    for row, name in enumerate(names):
        if row % _ROWS_PER_HEADING == 0 and (row == 0 or len(names) - row > _ROWS_PER_HEADING // 4):
            lines += ["", *heading] if row else heading
        first, *rest = [name] if width_of(name) <= name_width else flow(name.split(" "), name_width, "", "  ")
        cells = "".join(column.gap + column.cells[row] for column in columns)
        lines += [(pad(first, name_width) + cells).rstrip(), *rest]
    return lines


def _total_columns(gradebook: Gradebook, style: Style) -> list[Column]:
    students = gradebook.students
    scores = [_fraction(student.score, student.max_score) for student in students]
    width = max(len("Score"), *map(len, scores))
    cells = [
        style.paint(score.rjust(width), "green" if student.score == student.max_score else "")
        for student, score in zip(students, scores, strict=True)
    ]
    columns = [Column(width, ["Score".rjust(width)], cells)]
    if any(student.grade for student in students):
        grades = [style.safe_line(student.grade or "") for student in students]
        width = max(len("Grade"), *map(width_of, grades))
        columns.append(Column(width, [pad("Grade", width)], [pad(grade, width) for grade in grades]))
    return columns


def _fraction(score: Fraction | None, maximum: Fraction) -> str:
    return f"{'?' if score is None else format_points(score)}/{format_points(maximum)}"


def _case_columns(gradebook: Gradebook, exercise: Exercise, room: int, style: Style) -> list[Column]:
    """Blocks of ten cases, numbered as in the list of pass rates, and spaced as widely as they can be."""
    count = len(exercise.cases)
    digits = len(str(count))
    pitch = next((pitch for pitch in (max(digits, 2) + 1, 2) if count * pitch + 1 <= room), 1)
    signs = {verdict: style.sign(MARKS[verdict]) for verdict in Verdict}
    results = [student.exercises[0] for student in gradebook.students]
    marks = [{case.name: signs[case.verdict] for case in result.cases} for result in results]
    size = _CASES_PER_BLOCK if pitch == 1 else max(count, 1)
    columns = []
    for start in range(0, count, size):
        names = [case.name for case in exercise.cases[start : start + size]]
        width = len(names) * pitch
        space = " " * (pitch - 1)
        cells = []
        for result, row in zip(results, marks, strict=True):
            if row or start:
                cells.append("".join(space + row.get(name, " ") for name in names))
            else:
                cells.append(pad(space + _status(STATUS_WORDS.get(result.status, ""), result, style), width))
        heading = _case_numbers(range(start + 1, start + len(names) + 1), pitch)
        columns.append(Column(width, heading, cells, " "))
    return columns


def _mark_columns(gradebook: Gradebook, style: Style) -> list[Column]:
    results = [student.exercises[0] for student in gradebook.students]
    columns = []
    for at, first in enumerate(results[0].marks):
        cells = [mark_cell(result.marks[at], result) for result in results]
        if at == 0 and not gradebook.exercises[0].cases:
            cells = [c or STATUS_WORDS.get(each.status, "") for c, each in zip(cells, results, strict=True)]
        heading = [*flow(style.safe_line(first.item).split(), 12), f"of {format_points(first.max_score)}"]
        width = max(map(width_of, heading + cells))
        painted = [style.paint(pad(cell, width), "yellow" if "?" in cell else "") for cell in cells]
        columns.append(Column(width, [pad(line, width) for line in heading], painted))
    return columns


def _case_numbers(numbers: range, pitch: int) -> list[str]:
    """Numbers that would touch each other are written downwards."""
    digits = len(str(numbers[-1]))
    if digits < pitch:
        return ["".join(f"{number:>{pitch}}" for number in numbers)]
    padded = [f"{number:>{digits}}" for number in numbers]
    return ["".join(f"{number[place]:>{pitch}}" for number in padded) for place in range(digits)]


def _status(word: str, result: ExerciseResult, style: Style) -> str:
    return style.paint(word, "yellow" if result.score is None else "dim")


def _exercise_columns(gradebook: Gradebook, room: int, style: Style) -> tuple[list[Column], list[str]]:
    """The columns, and the lines that explain how they were shortened where room is short."""
    indexes = range(len(gradebook.exercises))
    columns = [_exercise_column(gradebook, index, STATUS_WORDS, style) for index in indexes]
    if _width(columns) <= room:
        return columns, []
    columns = [_exercise_column(gradebook, index, _STATUS_SIGNS, style) for index in indexes]
    key = "- missing   ? needs review"
    if _width(columns) <= room:
        return columns, [key]
    students = gradebook.students
    unused = [i for i in indexes if all(each.exercises[i].status is Status.MISSING for each in students)]
    ids = some_of([gradebook.exercises[index].id for index in unused], 20)
    return [columns[i] for i in indexes if i not in unused], [
        key,
        *[f"Nobody handed in: {ids}"] * bool(unused),
    ]


def _exercise_column(gradebook: Gradebook, index: int, words: Mapping[Status, str], style: Style) -> Column:
    """The points, then a sign for each kind of verdict that cost some."""
    exercise = gradebook.exercises[index]
    results = [student.exercises[index] for student in gradebook.students]
    maximum = format_points(exercise.max_score)
    scores = [format_points(result.score or Fraction(0)) for result in results]
    digits = max(map(len, scores))
    cells = []
    for result, score in zip(results, scores, strict=True):
        if result.left_out:
            word = f"({score})" if result.left_out == "dropped" else result.left_out
            cells.append((style.paint(word, "dim"), len(word)))
        elif result.status is Status.GRADED:
            verdicts = failure_kinds(result) or [Verdict.PASSED] * bool(result.cases)
            signs = "".join(style.sign(MARKS[verdict]) for verdict in verdicts)
            cells.append((f"{score:>{digits}} {signs}", digits + 1 + len(verdicts)))
        else:
            word = words[result.status].rjust(digits)
            cells.append((_status(word, result, style), len(word)))
    heading = [*_split_id(style.safe_line(exercise.id)), f"of {maximum}"]
    width = max(*map(width_of, heading), *(used for _, used in cells))
    return Column(
        width, [pad(line, width) for line in heading], [text + " " * (width - used) for text, used in cells]
    )


def _split_id(exercise_id: str) -> list[str]:
    """Short lines, broken after hyphens and underscores where there are any."""
    parts = exercise_id.replace("-", "-\n").replace("_", "_\n").split("\n")
    lines = [""]
    for part in parts:
        if lines[-1] and width_of(lines[-1] + part) > 5:
            lines.append("")
        lines[-1] += part
    return [piece for line in lines for piece in flow([line], 14)]


def _legend(gradebook: Gradebook, style: Style) -> list[str]:
    lines, used = [""], 0
    for verdict in verdicts_in(gradebook):
        label = f" {MARKS[verdict].label}"
        if used + 1 + len(label) > style.width:
            lines.append("")
            used = 0
        lines[-1] += f"{style.sign(MARKS[verdict])}{label}   "
        used += len(label) + 4
    return [line.rstrip() for line in lines if line]
