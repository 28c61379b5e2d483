"""The files of one student that the screen can show: those that were graded, then the rest."""

import base64
from typing import NamedTuple

from grader.app.reviewing import Work, handle_of
from grader.base import to_utf8
from grader.base.notebook_scripts import shown_name

_MOST_FILES = 60
_SNIFFED = 4096
_PICTURES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpeg"}


class ShownFile(NamedTuple):
    path: str
    content: bytes
    """UTF-8, if it is text."""
    is_graded: bool
    is_text: bool = True
    is_source: bool = True

    @property
    def handle(self) -> str:
        return handle_of(f"{self.is_graded} {self.path}")

    @property
    def title(self) -> str:
        return shown_name(self.path, self.content)

    @property
    def picture(self) -> str:
        """An address that holds it, if it is a photo or a screenshot."""
        kind = next((kind for start, kind in _PICTURES.items() if self.content.startswith(start)), "")
        return kind and f"data:image/{kind};base64,{base64.b64encode(self.content).decode()}"


def files_of(work: Work, legacy_encoding: str) -> list[ShownFile]:
    program = work.result.program
    graded = [ShownFile(name, program.files[name], True) for name in program.source_names] if program else []
    # By content, since a notebook or `life (1).py` is graded under another name.
    shown = {file.content for file in graded}
    others = []
    for path, content, is_source in work.student.files[:_MOST_FILES]:
        is_text = is_source or not (b"\0" in content[:_SNIFFED] or content.startswith(b"%PDF"))
        text = to_utf8(content, legacy_encoding, path.endswith(".py"))[0] if is_text else content
        if text not in shown:
            others.append(ShownFile(path, text, False, is_text, is_source))
    # Where the teacher must choose, another exercise's program is the least likely.
    taken = {each.program.source for each in work.student.submissions.values() if each.program}
    return graded + sorted(others, key=lambda file: file.content in taken or not file.is_source)


def file_with(handle: str, files: list[ShownFile]) -> ShownFile | None:
    return next((file for file in files if file.handle == handle), None)
