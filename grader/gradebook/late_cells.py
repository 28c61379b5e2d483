"""How late a sheet says that work is: Moodle's `Status`, and Gradescope's `Lateness (H:M:S)`."""

import re

from grader.base import folded
from grader.model import Lateness

IN_TIME = Lateness(0)
# English, Polish and German, without diacritics.
_LATE = r"\blate\b|pozn|po terminie|po czasie|\bspater|verspatet"
_OVERDUE = r"overdue|w przeslaniu|zalegl|uberfallig"
_SECONDS_IN = {
    "year|rok|lat|jahr": 365 * 86400,
    "day|dzie|dni|tag": 86400,
    "hour|godz|stund|std": 3600,
    "min": 60,
    "sec|sek": 1,
}


def status_parts(status: str) -> list[str]:
    return [part.strip() for part in re.split(r" [-–] | {3}|\n", status)]


def lateness_in_status(status: str) -> Lateness:
    for part in map(folded, status_parts(status)):
        if re.search(_OVERDUE, part):
            # Nothing had come when the sheet was made, so any work came later still.
            return Lateness()
        if re.search(_LATE, part):
            return Lateness(_seconds(part))
    return IN_TIME


def _seconds(text: str) -> int | None:
    """Only if every number in it is a whole count of a known unit."""
    total = 0
    for number, unit in re.findall(r"(\d{1,6})\s*([a-z]*)", text):
        size = next((size for start, size in _SECONDS_IN.items() if re.match(start, unit)), None)
        if size is None:
            return None
        total += int(number) * size
    return total or None


def lateness_in_clock(cell: str) -> Lateness | None:
    if match := re.fullmatch(r"(\d{1,6}):(\d\d):(\d\d)", cell):
        return Lateness(int(match[1]) * 3600 + int(match[2]) * 60 + int(match[3]))
    return Lateness() if cell else None
