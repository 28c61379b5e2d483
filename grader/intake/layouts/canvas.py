"""Canvas's `name[_LATE]_<user>_<attachment>_<file>`, where the name and the file may hold numbers too."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from grader.base import File, say
from grader.intake.layouts.handins import Place
from grader.model import Address, Lateness


class _Reading(NamedTuple):
    name: str
    is_late: bool
    user: str
    attachment: str
    """Empty for a text entry or a link."""
    path: str


def canvas_places(files: Sequence[File], known_ids: Collection[str]) -> Iterator[tuple[File, Place]]:
    readings = {file: found for file in files if file.path.count("_") > 1 and (found := _readings(file.path))}
    certain = [found[0] for found in readings.values() if len(found) == 1 and found[0].attachment]
    users = {*known_ids, *(reading.user for reading in certain)}
    usual = certain[len(certain) // 2] if certain else None
    chosen = {
        file: min(found, key=lambda reading: (reading.user not in users, _oddness(reading, usual)))
        for file, found in readings.items()
    }
    if chosen and _is_canvas(chosen.values(), files):
        for file, reading in chosen.items():
            note = say("Canvas marks this work as late.") if reading.is_late else None
            yield (
                file,
                Place(
                    reading.user,
                    reading.name,
                    file.moved(reading.path),
                    note=note,
                    system="Canvas",
                    address=_address(reading),
                    lateness=Lateness(None if reading.is_late else 0),
                ),
            )


def _address(reading: _Reading) -> Address | None:
    """Canvas takes the first two numbers in a name for the user's and the attachment's."""
    name = "anon" if reading.name == reading.user else re.sub(r"[\W\d_]", "", reading.name) or "student"
    return (
        Address("Canvas", f"{name}_{reading.user}_{reading.attachment}", reading.path)
        if reading.attachment
        else None
    )


def _readings(path: str) -> list[_Reading]:
    if match := re.fullmatch(r"(LATE_)?anon_([A-Za-z0-9]+)_(?:(\d+)_(.+)|((?:text|link)\.html))", path):
        return [_Reading(match[2], bool(match[1]), match[2], match[3] or "", match[4] or match[5])]
    match = re.fullmatch(r"([^/]+?)(_LATE)?_(\d+)_((?:text|link)\.html)", path)
    if match and not re.search(r"_\d+$", match[1]):
        return [_Reading(match[1], bool(match[2]), match[3], "", match[4])]
    found = []
    for match in re.finditer(r"(?=_([1-9]\d*)_([1-9]\d*)_(.+))", path):
        head = path[: match.start()]
        name = head.removesuffix("_LATE").removesuffix("_late")
        if head and "/" not in head:
            found.append(_Reading(name, name != head, match[1], match[2], match[3]))
        if name != head:
            return found[-1:]
    return found


def _oddness(reading: _Reading, usual: _Reading | None) -> int:
    """The numbers in one download are of about one length, and seldom short."""
    if usual is None:
        return -min(len(reading.user), len(reading.attachment), 3)
    return abs(len(reading.user) - len(usual.user)) + abs(len(reading.attachment) - len(usual.attachment))


def _is_canvas(readings: Collection[_Reading], files: Sequence[File]) -> bool:
    """A plain class may name its files `lab_1_2_a.py`, `lab_1_<id>_<name>.py` or `a_2024_10_15.py`."""
    attachments = [(reading.user, reading.attachment) for reading in readings if reading.attachment]
    people = {(reading.user, reading.name) for reading in readings}
    return (
        len(set(attachments)) == len(attachments)
        and len(people) == len(dict(people))
        and not (len(readings) > len(people) and all(len(user) == 1 for user, _ in people))
        and 2 * len(readings) >= len({file.path.partition("/")[0] for file in files})
    )
