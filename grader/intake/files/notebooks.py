"""Takes a notebook in as the script of its code cells. What it saved of their output is dropped here."""

import re

from grader.base import MIB, File, Refused, say
from grader.base.notebook_scripts import MAX_NOTEBOOKS_MIB, looks_like_notebook
from grader.intake.files.screening import MAX_PROGRAM_MIB


def is_named_as_notebook(name: str) -> bool:
    """A browser or Notepad may have added an ending."""
    return ".ipynb" in name.lower() and bool(re.search(r"(?i)\.ipynb(\.(txt|json|py|ipynb))?$", name))


class NotebookReader:
    """Reads one student's notebooks within one budget."""

    def __init__(self) -> None:
        self._bytes_left = MAX_NOTEBOOKS_MIB * MIB

    def converted(self, file: File) -> File:
        """Under the same path, with the script's size and text. Any other file keeps its own."""
        is_named = is_named_as_notebook(file.name)
        is_too_large = file.size > self._bytes_left
        if file.refusal or not (is_named or (file.name.endswith(".py") and not is_too_large)):
            return file
        try:
            if is_too_large:
                raise Refused(
                    say(
                        "{file} is too large: the limit for notebooks is {size} MiB. "
                        "Clear its outputs, save it, and hand it in again.",
                        file=file.name,
                        size=MAX_NOTEBOOKS_MIB,
                    )
                )
            self._bytes_left -= file.size
            data = file.read()
            if file.name.lower().endswith(".ipynb") or looks_like_notebook(data):
                return _as_script(file, data)
        except Refused as refused:
            return File(file.path, refusal=refused.reason)
        return File(file.path, len(data), lambda: data)


def renamed_notebook(file: File) -> File | None:
    """Converted, if only its text shows that it is one. Raises `Refused`."""
    data = file.read() if file.size <= MAX_PROGRAM_MIB * MIB else b""
    return _as_script(file, data) if looks_like_notebook(data) else None


def _as_script(file: File, saved: bytes) -> File:
    from grader.base.notebooks import notebook_script

    script = notebook_script(saved, file.name)
    return File(file.path, len(script), lambda: script, notebook=file.read)


def text_cells(file: File) -> bytes:
    """What a converted notebook says beside its code, as Markdown without its pictures. Raises `Refused`."""
    if file.notebook is None:
        return b""
    from grader.base.notebooks import read_cells

    cells = [cell for cell in read_cells(file.notebook(), file.name) if cell.kind != "code"]
    text = "\n\n".join(f"<!-- cell {cell.number} -->\n{cell.source}" for cell in cells)
    return re.sub(r"(?<=;base64,)[\w+/=]+", "…", text).encode()
