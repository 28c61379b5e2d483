"""The files of one student that the screen can show: those that were graded, then the rest."""

from typing import NamedTuple

from grader.app.reviewing import Work, handle_of
from grader.base import to_utf8

_MOST_FILES = 60
_SNIFFED = 4096


class ShownFile(NamedTuple):
    path: str
    content: bytes
    """UTF-8, if it is text."""
    is_graded: bool
    is_text: bool = True

    @property
    def handle(self) -> str:
        return handle_of(f"{self.is_graded} {self.path}")


def files_of(work: Work, legacy_encoding: str) -> list[ShownFile]:
    program = work.result.program
    graded = [ShownFile(name, program.files[name], True) for name in program.source_names] if program else []
    unseen = {(file.path.rpartition("/")[2], file.content) for file in graded}
    others = []
    for path, content, is_source in work.student.files[:_MOST_FILES]:
        is_text = is_source or not (b"\0" in content[:_SNIFFED] or content.startswith(b"%PDF"))
        text = to_utf8(content, legacy_encoding, path.endswith(".py"))[0] if is_text else content
        if (twin := (path.rpartition("/")[2], text)) in unseen:
            unseen.remove(twin)
        else:
            others.append(ShownFile(path, text, False, is_text))
    return graded + others


def file_with(handle: str, files: list[ShownFile]) -> ShownFile | None:
    return next((file for file in files if file.handle == handle), None)
