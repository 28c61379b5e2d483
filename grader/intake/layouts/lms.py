"""How each LMS says whose a file is. Each function gives the places of every file that it recognises."""

import re
from collections.abc import Collection, Iterator, Sequence

from grader.base import File, Refused, UsageError, say
from grader.intake.files.screening import require_program_size
from grader.intake.files.sources import text_of
from grader.intake.layouts.canvas import canvas_places
from grader.intake.layouts.gradescope_metadata import submitters
from grader.intake.layouts.handins import Place
from grader.model import Address

Found = Iterator[tuple[File, Place]]

GRADESCOPE_METADATA = "submission_metadata.yml"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def lms_places(files: Sequence[File], known_ids: Collection[str]) -> list[tuple[File, Place]]:
    """Empty where no LMS made these names."""
    for layout in (_moodle, _gradescope, _blackboard, _brightspace, _teams):
        if found := list(layout(files)):
            return found
    return list(canvas_places(files, known_ids))


def _matching(pattern: str, hint: str, files: Sequence[File]) -> Iterator[tuple[File, re.Match[str]]]:
    """`hint` saves a plain folder the time that it takes to compile the pattern."""
    for file in files:
        if hint in file.path and (match := re.fullmatch(pattern, file.path, re.DOTALL)):
            yield file, match


def _moodle(files: Sequence[File]) -> Found:
    pattern = r"([^/]*?)(?:_(\d+))?_assignsubmission_[a-z]+(?:_?/|_)(.*)"
    for file, match in _matching(pattern, "_assignsubmission_", files):
        name, id, path = match.groups()
        # Moodle splits a returned name at its underscores, and reads only the number.
        address = Address("Moodle", f"{name.replace('_', ' ')}_{id}") if id else None
        id = id or name  # The default group has no number.
        yield file, Place(id, name.strip() or id, file.moved(path), system="Moodle", address=address)


def _blackboard(files: Sequence[File]) -> Found:
    pattern = r"([^/]+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)"
    matches = list(_matching(pattern, "_attempt_", files))
    # Both the assignment and the user name may hold underscores; a receipt tells them apart.
    receipts = {match[1]: _receipt(file) for file, match in matches if match[3] is None}
    heads = sorted({match[1] for _, match in matches})
    shared = _shared_start(heads[0], heads[-1]) if heads else 0
    with_files = {match.group(1, 2) for _, match in matches if match[3]}
    for file, match in matches:
        head, time, path = match.groups()
        name, id = receipts.get(head) or (head[shared:], head[shared:])
        if path is None and (head, time) not in with_files:
            kept = File("receipt.txt", refusal=say("The attempt has no file, only Blackboard's receipt."))
        else:
            kept = file.moved(path or "")
        yield file, Place(id, name, kept, int(time.replace("-", "")), system="Blackboard")


def _shared_start(first: str, last: str) -> int:
    ends = [at + 1 for at, letter in enumerate(first) if letter == "_" and last.startswith(first[: at + 1])]
    return max(ends, default=0)


def _receipt(file: File) -> tuple[str, str] | None:
    """The name and the user name in `Name: Student A (a1)`."""
    try:
        require_program_size([file])
        match = re.match(
            r"[^:\n]+: *([^\n]*?) *\(([^()\n]+)\)[ \t]*$", text_of(file.read())[:500], re.MULTILINE
        )
    except Refused:
        return None
    return (match[1], match[2]) if match and f"_{match[2]}_attempt_" in file.path else None


def _brightspace(files: Sequence[File]) -> Found:
    pattern = r"(\d+)-(\d+) - ([^/]+?) - ((?:(?! - )[^/])*?\d{4}[^/]*?)(?:/| - )(.*)"
    matches = list(_matching(pattern, " - ", files))
    # One of the numbers is the assignment's. Taking that for the id would join namesakes.
    is_id_second = len({m[1] for _, m in matches}) == 1 and len({m[3] for _, m in matches}) > 1
    for file, match in matches:
        id, name, date, path = match.group(2 if is_id_second else 1, 3, 4, 5)
        attempt = _brightspace_time(date)
        # Where the order is unknown, the folders stay side by side, and differing files need review.
        path = path if attempt else f"{date}/{path}"
        yield file, Place(id, name, file.moved(path), attempt, system="Brightspace")


def _brightspace_time(text: str) -> int:
    """`Sep 24, 2024 926 PM` gives 202409242126, and a date in another form 0."""
    pattern = r"(\d\d? )?([a-z]{3})[a-z]*\.?( \d\d?)?,? (\d{4}) (\d\d?)\D?(\d\d)\s*([ap]m)?"
    match = re.fullmatch(pattern, text.strip().lower())
    if not match or match[2] not in _MONTHS or not (match[1] or match[3]):
        return 0
    hour = int(match[5]) % 12 + 12 * (match[7] == "pm") if match[7] else int(match[5])
    return int(f"{match[4]}{_MONTHS.index(match[2]) + 1:02}{int(match[1] or match[3]):02}{hour:02}{match[6]}")


def _teams(files: Sequence[File]) -> Found:
    pattern = r"(?i)((?:[^/]+/)?)([^/]+)/([^/]+)/(?:ver[sz]\w*|wersja|верс\w+) (\d{1,4})/(.+)"
    matches = list(
        _matching(pattern, " ", [file for file in files if file.name and file.path.count("/") > 2])
    )
    if not matches:
        return
    top = matches[0][1][1]
    # One student of a plain class may keep folders named Version 1 and Version 2.
    if 2 * len(matches) <= sum(bool(file.name) and file.path.startswith(top) for file in files):
        return
    latest: dict[tuple[str, ...], int] = {}
    for _, match in matches:
        latest[match.group(2, 3)] = max(int(match[4]), latest.get(match.group(2, 3), 0))
    for file, match in matches:
        attempt = int(match[4]) - latest[match.group(2, 3)]
        yield file, Place(match[2], match[2], file.moved(f"{match[3]}/{match[5]}"), attempt, system="Teams")
    yield from _teams_drafts([file for file in files if top and not file.path.startswith(top)], latest)


def _teams_drafts(files: Sequence[File], handed_in: Collection[tuple[str, ...]]) -> Found:
    """`Working files/<student>/<assignment>/` matters only for those who turned nothing in."""
    for file, match in _matching(r"[^/]+/([^/]+)/([^/]+)/(.*[^/])", "/", files):
        draft = File(match[3], refusal=say("{file} is a draft that was never turned in.", file=file.name))
        kept = File("") if match.group(1, 2) in handed_in else draft
        yield file, Place(match[1], match[1], kept, float("-inf"), system="Teams")


def _gradescope(files: Sequence[File]) -> Found:
    metadata = next((file for file in files if file.path == GRADESCOPE_METADATA), None)
    if metadata is None:
        return
    try:
        people = submitters(metadata.read())
    except Refused as refused:
        raise UsageError(refused.reason) from refused
    # Listed from the metadata, so that a submission without a folder is missing and not lost.
    for place in (person for group in people.values() for person in group):
        yield metadata, place
    for file, match in _matching(r"(submission_(\d+))/(.*)", "submission_", files):
        for place in people.get(match[1]) or [Place(match[2], match[1], file, system="Gradescope")]:
            yield file, place._replace(file=file.moved(match[3]))
