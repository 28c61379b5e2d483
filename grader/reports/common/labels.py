"""Names as a reader sees them: students told from each other, and unnamed cases in the reader's language."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from grader.base import Message, say, verbatim
from grader.model import StudentResult


def case_label(name: str) -> Message:
    """A name that the grader made up is translated; the teacher's own is not."""
    if not (found := re.fullmatch(r"(case|hidden|generated)-(\d+b*)", name)):
        return verbatim(name)
    return {
        "case": say("case-{number}", number=found[2]),
        "hidden": say("hidden-{number}", number=found[2]),
        "generated": say("generated-{number}", number=found[2]),
    }[found[1]]


def student_labels(students: Sequence[StudentResult]) -> dict[str, str]:
    """By student id. Names that read alike are followed by the id."""
    counts = Counter(_as_read(student.name) for student in students)
    labels = {}
    for student in students:
        is_clear = student.name.strip() and counts[_as_read(student.name)] == 1
        if is_clear:
            labels[student.id] = student.name
        elif student.id != student.name:
            labels[student.id] = f"{student.name} ({student.id})".strip()
        else:
            # Folders that differ only in spaces, or in how an accent is stored.
            labels[student.id] = ascii(student.id).replace("  ", r" \x20")
    return labels


def _as_read(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())
