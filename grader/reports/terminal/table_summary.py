"""Under the score table: averages, pass rates, shared mistakes and notes."""

from collections import Counter
from collections.abc import Mapping, Sequence

from grader.model import Gradebook, StudentResult
from grader.reports.common import (
    NoteGroup,
    PassRate,
    averages,
    grouped_notes,
    is_verbatim,
    mistake_text,
    percent,
    rates_by_exercise,
    shared_mistakes,
    some_of,
    summarise,
)
from grader.reports.terminal.style import Style
from grader.reports.terminal.text_layout import pad, width_of, wrap

_MOST_NAMES = 8
_MOST_MISTAKES = 6
_MOST_VARIANTS = 4
_MOST_COMMENTS = 5
_REST = "the HTML report has them all (-o report.html)"


def summary_lines(gradebook: Gradebook, labels: Mapping[str, str], style: Style) -> list[str]:
    summary = summarise(gradebook)
    rates = rates_by_exercise(summary)
    entries = _Entries(gradebook, labels, style)
    if len(gradebook.exercises) == 1:
        rate_lines = [line for cases in rates.values() for line in _numbered_rates(cases, style)]
    else:
        rate_lines = [line for id, cases in rates.items() for line in _grouped_rates(id, cases, style)]
    sections = {
        "Pass rate per case": rate_lines,
        "Shared mistakes": entries.mistakes(),
        "Notes": entries.notes(),
        "Comments": entries.comments(),
        "Needs your review (no score until then; use `grader review`)": entries.reviews(),
    }
    lines = ["", *wrap(averages(gradebook, summary), style.width)]
    for heading, section in sections.items():
        if section:
            lines += ["", style.paint(heading, "bold"), *section]
    return lines


def _numbered_rates(rates: Sequence[PassRate], style: Style) -> list[str]:
    """Also the key to the table's numbers. Read downwards, in as many columns as fit."""
    digits = len(str(len(rates)))
    starts = [f"  {number:>{digits}} {percent(rate):>4} " for number, rate in enumerate(rates, 1)]
    names = [style.safe_line(rate.case_name) for rate in rates]
    width = len(starts[0]) + max(map(width_of, names)) + 2
    if width > style.width:
        return [
            line for start, name in zip(starts, names, strict=True) for line in wrap(name, style.width, start)
        ]
    cells = [pad(start + name, width) for start, name in zip(starts, names, strict=True)]
    height = -(-len(cells) // (style.width // width))
    return ["".join(cells[row::height]).rstrip() for row in range(height)]


def _grouped_rates(exercise_id: str, rates: Sequence[PassRate], style: Style) -> list[str]:
    """The hardest first. Cases with one rate share it, and the easiest need no names."""
    groups: dict[str, list[str]] = {}
    for rate in sorted(rates, key=lambda rate: rate.rate or 0):
        groups.setdefault(percent(rate), []).append(rate.case_name)
    *harder, (top, easiest) = groups.items()
    parts = [f"{rate} {_run_together(names)}" for rate, names in harder]
    rest = f"the other {len(easiest)}" if harder else f"all {len(easiest)} cases"
    parts.append(f"{top} {rest if len(easiest) > 2 else _run_together(easiest)}")
    return wrap(style.safe_line(f"{exercise_id}: {'; '.join(parts)}"), style.width, "  ", "    ")


def _run_together(names: Sequence[str]) -> str:
    """`case-1, case-4, edge` becomes `case-1/4, edge`."""
    numbers: dict[str, list[str]] = {}
    for name in names:
        stem = name.rstrip("0123456789")
        is_numbered = stem != name and stem.endswith("-")
        numbers.setdefault(stem if is_numbered else f"{name}\n", []).append(name[len(stem) :] * is_numbered)
    return ", ".join(stem.removesuffix("\n") + "/".join(ends) for stem, ends in numbers.items())


class _Entries:
    """Lists whose items are a sentence, and under it the students whom it concerns."""

    def __init__(self, gradebook: Gradebook, labels: Mapping[str, str], style: Style) -> None:
        self.gradebook = gradebook
        self.labels = labels
        self.style = style

    def mistakes(self) -> list[str]:
        found = shared_mistakes(self.gradebook)
        lines = []
        for shared in found[:_MOST_MISTAKES]:
            lines += self._entry(shared.exercise_id, mistake_text(shared), shared.students, _MOST_NAMES)
        if len(found) > _MOST_MISTAKES:
            lines += self._item(f"Smaller groups: {len(found) - _MOST_MISTAKES}; {_REST}.")
        return lines

    def notes(self) -> list[str]:
        lines = [line for note in self.gradebook.notes for line in self._item(str(note))]
        variants: Counter[object] = Counter()
        for group in grouped_notes(self.gradebook, under_review=False):
            kind = _kind_of(group)
            variants[kind] += 1
            if variants[kind] <= _MOST_VARIANTS:
                lines += self._entry(group.exercise_id, str(group.note), group.students, _MOST_NAMES)
        if unshown := sum(max(count - _MOST_VARIANTS, 0) for count in variants.values()):
            lines += self._item(f"More notes like these: {unshown}; {_REST}.")
        return lines

    def comments(self) -> list[str]:
        """The most used first."""
        holders: dict[tuple[str, str], dict[str, StudentResult]] = {}
        for student in self.gradebook.students:
            for result in student.exercises:
                for comment in result.comments:
                    holders.setdefault((result.id, comment.text), {})[student.id] = student
        lines = []
        for (id, text), students in sorted(holders.items(), key=lambda each: -len(each[1]))[:_MOST_COMMENTS]:
            lines += self._entry(id, text, list(students.values()), _MOST_NAMES)
        if len(holders) > _MOST_COMMENTS:
            lines += self._item(f"More comments: {len(holders) - _MOST_COMMENTS}; {_REST}.")
        return lines

    def reviews(self) -> list[str]:
        """In full: each of these waits for the teacher."""
        return [
            line for group in grouped_notes(self.gradebook, under_review=True) for line in self._review(group)
        ]

    def _review(self, group: NoteGroup) -> list[str]:
        most = _MOST_NAMES if group.is_routine else len(group.students)
        return self._entry(group.exercise_id, str(group.note), group.students, most)

    def _entry(self, exercise_id: str, text: str, students: Sequence[StudentResult], most: int) -> list[str]:
        if exercise_id and len(self.gradebook.exercises) > 1:
            text = f"[{exercise_id}] {text}"
        names = some_of([self.labels[student.id] for student in students], most)
        if len(students) == 1:
            return self._item(f"{names}: {text}")
        is_everyone = len(students) == len(self.gradebook.students) > most
        who = f"all {len(students)} students" if is_everyone else f"{len(students)} students: {names}"
        return [*self._item(text), *(self.style.paint(s, "dim") for s in wrap(who, self.style.width, "    "))]

    def _item(self, text: str) -> list[str]:
        return wrap(self.style.safe(text), self.style.width, "  - ")


def _kind_of(group: NoteGroup) -> object:
    """Notes that differ only in a detail, such as a file's name, are of one kind."""
    return group.note if is_verbatim(group.note) else group.note.template
