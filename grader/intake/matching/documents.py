"""Work that is only read, for an exercise that has a rubric and no cases: an essay, a diagram."""

import hashlib
from collections.abc import Sequence

from grader.base import MIB, File, decode_text
from grader.intake.files.screening import MAX_PROGRAM_MIB
from grader.model import Language, Program

_DOCUMENT = Language("document", "Document", (".txt", ".md"), ())


def as_documents(files: Sequence[File], legacy_encoding: str) -> Program:
    """Held as a program, so that it is shown, commented on and fingerprinted as one. Raises `Refused`."""
    return Program(
        _DOCUMENT, files[0].path, {file.path: _text(file, legacy_encoding).encode() for file in files}
    )


def _text(file: File, legacy_encoding: str) -> str:
    """A line stands in for what is not text, and changes when the file does."""
    data = file.read() if file.size <= MAX_PROGRAM_MIB * MIB else b""
    if (
        data
        and not file.name.lower().endswith(".pdf")
        and "\0" not in (text := decode_text(data, legacy_encoding).text)
    ):
        return text
    return (
        f"[{file.size} B, SHA-256 {hashlib.sha256(data).hexdigest()[:16]}]\n"
        if data
        else f"[{file.size} B]\n"
    )
