"""The Nauka-Programowania collection: a JSON file for each chapter, and Python solutions."""

import json
import posixpath
import re
from typing import Any

from grader.course.importers.source import Conversion, ImportSource, NotImportable, exercise_id, join
from grader.course.reading.cases import as_input
from grader.model import Case, Exercise

FOLDER = "zbior_zadan_json"
_FILES_CHAPTER = "operacje_na_plikach"


def find(source: ImportSource) -> list[str]:
    paths = [path for path in source.paths if path.endswith(".json")]
    in_folder = [path for path in paths if posixpath.basename(posixpath.dirname(path)) == FOLDER]
    return in_folder or [path for path in paths if "/" not in path and '"exercises"' in source.text(path)]


def convert(source: ImportSource, path: str) -> list[Conversion]:
    try:
        chapter = json.loads(source.text(path))
        # A lone surrogate is valid JSON, but not text.
        json.dumps(chapter, ensure_ascii=False).encode()
        return [_convert(source, path, chapter, entry) for entry in chapter["exercises"]]
    except (ValueError, RecursionError) as error:
        raise NotImportable(f"it is not valid JSON: {error}") from error
    except (KeyError, TypeError, AttributeError) as error:
        raise NotImportable(f"it is not laid out as the collection's chapters are ({error!r})") from error


def _convert(source: ImportSource, path: str, chapter: dict[str, Any], entry: dict[str, Any]) -> Conversion:
    folder, name = posixpath.split(path.removesuffix(".json"))
    number = entry["id"].removeprefix("ZAD-")
    exercise = Exercise(
        exercise_id(f"{name.partition('_')[0]}-{number}"),
        tuple(
            Case(f"case-{place}", as_input(test["input"]), as_input(test["output"]))
            for place, test in enumerate(entry["testcases"], 1)
        ),
        title=_text(entry, "title"),
        statement=_statement(entry),
        constraints=_text(entry, "constraints"),
        notes=_text(entry, "notes"),
        chapter=_text(chapter, "chapter_title"),
        difficulty=_text(entry, "difficulty_display") or _text(entry, "difficulty"),
        tags=tuple(map(str, entry.get("tags") or ())),
    )
    conversion = Conversion(f"{path}, {entry['id']}", exercise, has_comparison=False)
    # The parts of an exercise (5A, 5B) share one solution.
    solution = join(posixpath.dirname(folder), "src/python", name, f"zad{re.sub('[^0-9]', '', number)}.py")
    if _FILES_CHAPTER in name:
        conversion.notes.append(
            "Its tests name files that the collection does not supply. Add them with `files`."
        )
        if source.has(solution):
            conversion.notes.append(
                f"Solution left out: {solution} works on files outside its folder, so it was not run."
            )
    elif source.has(solution):
        source.offer_solutions(conversion, [solution])
    return conversion


def _text(entry: dict[str, Any], key: str) -> str:
    return str(entry.get(key) or "")


def _statement(entry: dict[str, Any]) -> str:
    """The examples are not made into cases: some hold a call, or a description of the output."""
    parts = [_text(entry, "description")]
    for key, heading in (("input", "Wejście"), ("output", "Wyjście")):
        if entry.get(key):
            parts += [f"## {heading}", _text(entry, key)]
    for example in entry.get("examples") or ():
        parts.append("## Przykład")
        for key, heading in (("input", "Wejście"), ("output", "Wyjście")):
            if example.get(key):
                parts += [f"{heading}:", f"```\n{example[key]}\n```"]
    return "\n\n".join(parts) + "\n"
