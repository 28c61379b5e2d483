"""Similar pairs for a terminal and for other programs."""

import json
from collections.abc import Sequence

from grader.analysis.similarity import Leads, first_pairs, join_groups
from grader.model import Student, name_with_id
from grader.reports.terminal.style import Style
from grader.reports.terminal.text_layout import pad, width_of, wrap

CAUTION = "These are leads, not proof: honest programs can be alike. No grade was changed."
NAMES_IN_A_TERMINAL = 12


def render_similarity_json(leads: Leads) -> str:
    pairs = [
        {"a": a.student.id, "b": b.student.id, "exercise": exercise, "similarity": similarity}
        for exercise, a, b, similarity in leads.pairs
    ]
    return json.dumps({"format": 1, "pairs": pairs}, indent=1) + "\n"


def render_similarity_table(leads: Leads, top: int, style: Style) -> str:
    rows = [("Similarity", "Exercise", "Student", "Student")]
    for exercise, a, b, similarity in first_pairs(leads.pairs, top):
        names = map(style.safe_line, (exercise, label(a.student), label(b.student)))
        rows.append((f"{similarity:>10.0%}", next(names), next(names), next(names)))
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
    header, *body = ("  ".join(map(pad, row, widths)).rstrip() for row in rows)
    lines = [style.paint(header, "bold"), *body, ""] if body else []
    paragraphs = [leads_summary(leads, top), *remarks(leads, NAMES_IN_A_TERMINAL)]
    if body:
        paragraphs += [CAUTION, "To see the passages side by side: add -o similar.html"]
    for paragraph in paragraphs:
        lines += wrap(style.safe_line(paragraph), style.width, rest="  ")
    return "\n".join(lines) + "\n"


def label(student: Student) -> str:
    return name_with_id(student.name, student.id)


def leads_summary(leads: Leads, top: int) -> str:
    text = (
        f"Programs compared: {leads.compared}. "
        f"Pairs at least {leads.least_similarity:.0%} alike: {len(leads.pairs) or 'none'}."
    )
    return text + (f" Shown: {top}; --top shows more." if len(leads.pairs) > top else "")


def remarks(leads: Leads, most_names: int | None = None) -> list[str]:
    def names(students: Sequence[Student]) -> str:
        shown = students[:most_names]
        rest = f" and {len(students) - len(shown)} more" if len(shown) < len(students) else ""
        return ", ".join(map(label, shown)) + rest

    groups = [
        f"{exercise}: pairs join a group of {len(students)}: {names(students)}."
        for exercise, students in join_groups(leads.pairs).members
    ]
    return groups + [
        f"{exercise}: {why.value}: {names(students)}." for exercise, why, students in leads.skipped
    ]
