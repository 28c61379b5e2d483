"""Sorts files by the teacher's own pattern, such as `{name}_{id}_{file}`."""

import re
from collections import Counter
from collections.abc import Sequence

from grader.base import File, UsageError
from grader.intake.files.names import EXTENSION, stem
from grader.intake.layouts.handins import Place
from grader.intake.layouts.sorting import Sorted, levels
from grader.model import Course

_PART = "[^/]+?"
_PLACEHOLDERS = {"id": _PART, "name": _PART, "class": _PART, "exercise": _PART, "file": ".+?"}


def sort_by_pattern(files: Sequence[File], course: Course, pattern: str) -> Sorted:
    loose = _compiled(pattern, _PLACEHOLDERS)
    # In `First_Last_123_task.py` only the digits show where the name ends.
    strict = _compiled(pattern, _PLACEHOLDERS | {"id": r"\d+"}) if "{name}" in pattern else loose
    for inside, outside in levels(files, course):
        matches = [(file, strict.fullmatch(file.path) or loose.fullmatch(file.path)) for file in inside]
        if places := _places([(file, match) for file, match in matches if match]):
            return Sorted(places, [file for file, match in matches if file.name and not match] + outside)
    example = next((f", such as {file.path}" for file in files if file.name), "")
    raise UsageError(f"The pattern {pattern} fits none of the files{example}.")


def _compiled(pattern: str, placeholders: dict[str, str]) -> re.Pattern[str]:
    """Matches a file, with or without its extension, or a folder and all that is below it."""
    expression = ""
    seen = set()
    for piece in re.split(r"(\{\w*\}|\*)", pattern.replace("\\", "/").rstrip("/")):
        key = piece[1:-1] if piece.startswith("{") and piece.endswith("}") else None
        if key is None:
            expression += "[^/]*" if piece == "*" else re.escape(piece)
        elif key not in placeholders:
            allowed = ", ".join(f"{{{key}}}" for key in placeholders)
            raise UsageError(f"A pattern cannot hold {piece}, only {allowed} and *.")
        else:
            expression += f"(?P={key})" if key in seen else f"(?P<{key}>{placeholders[key]})"
            seen.add(key)
    if not seen & {"id", "name"}:
        raise UsageError('A pattern needs {id} or {name}, as in: --pattern "{name}_{id}_{file}"')
    return re.compile(rf"{expression}(?:/(?P<below>.*)|(?:{EXTENSION})?)", re.IGNORECASE | re.DOTALL)


def _places(matches: Sequence[tuple[File, re.Match[str]]]) -> list[Place]:
    """Files that would get the same path keep their own folder, so that the teacher can name one."""
    places = [_place(file, match.groupdict()) for file, match in matches]
    uses = Counter((place.id, place.file.path) for place in places if place.file.name)
    clashing = {id for (id, _), count in uses.items() if count > 1}
    return [
        place._replace(file=file) if place.id in clashing and "/" in file.path else place
        for place, (file, _) in zip(places, matches, strict=True)
    ]


def _place(file: File, parts: dict[str, str | None]) -> Place:
    own_name, exercise, below = parts.get("file"), parts.get("exercise"), parts["below"]
    if below is None:
        name = own_name or exercise or file.name
        extension = file.name[len(stem(file.name)) :]
        below = name if name.endswith(extension) else name + extension
        folders = [exercise if own_name else None]
    else:
        folders = [exercise, own_name]
    path = "".join(f"{folder}/" for folder in folders if folder) + below
    id = (parts.get("id") or parts.get("name") or "").strip()
    prefix = f"{parts['class']}/" if parts.get("class") else ""
    return Place(prefix + id, prefix + (parts.get("name") or id).strip(), file.moved(path))
