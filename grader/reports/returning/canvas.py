"""Canvas gives a returned file the name of the student's own, so feedback must open as that kind of file."""

import json
import posixpath
from collections.abc import Iterator, Sequence

from grader.base import Catalogue, printable
from grader.base.archives import zip_of
from grader.base.notebook_scripts import shown_name
from grader.model import Address, ExerciseResult, Gradebook, StudentResult
from grader.reports.terminal.feedback import plain_feedback

_COMMENT_SIGNS = {
    ".py": "#",
    **dict.fromkeys((".c", ".cpp", ".cc", ".cxx", ".java", ".js", ".mjs", ".cjs"), "//"),
}
_BEST_FIRST = (".html", ".zip", *_COMMENT_SIGNS, ".ipynb", ".txt")


def in_place_of_attachment(
    addresses: Sequence[Address],
    gradebook: Gradebook,
    student: StudentResult,
    page: bytes,
    catalogue: Catalogue,
) -> tuple[str, bytes]:
    """The name and the content of one student's file."""
    entries = {posixpath.basename(result.program.entry) for result in student.exercises if result.program}
    address = min(addresses, key=lambda each: (_rank(each.file), each.file not in entries))
    ending = _ending(address.file)
    # Not the student's own name for it: Canvas skips `linked.py` as a link.
    name = f"{address.prefix}_feedback{ending}"
    if ending in (".html", ".zip"):
        return name, page if ending == ".html" else zip_of({"feedback.html": page})
    sign = _COMMENT_SIGNS.get(ending, "")
    lines = [
        f"{sign} {line}".rstrip() if sign else line for line in plain_feedback(gradebook, student, catalogue)
    ]
    lines += [line for result in student.exercises for line in _sources(result, sign or "#")]
    text = "\n".join(lines) + "\n"
    if ending == ".ipynb":
        cell = {"cell_type": "raw", "metadata": {}, "source": text}
        text = json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [cell]})
    return name, text.encode(errors="backslashreplace")


def _ending(file: str) -> str:
    return posixpath.splitext(file)[1].lower()


def _rank(file: str) -> int:
    return (*_BEST_FIRST, _ending(file)).index(_ending(file))


def _sources(result: ExerciseResult, sign: str) -> Iterator[str]:
    """With each of the teacher's comments below its line."""
    program = result.program
    for name in program.source_names if program else ():
        assert program
        yield from ("", f"{sign} ===== {printable(shown_name(name, program.files[name]))} =====")
        source = program.files[name].decode(errors="replace").replace("\r\n", "\n").rstrip("\n")
        for number, line in enumerate(source.split("\n"), 1):
            yield line
            for comment in result.comments:
                if (comment.file or program.entry, comment.line) == (name, number) and not comment.is_stale:
                    yield from (f"{sign} ^^^ {part}" for part in printable(comment.text).splitlines())
