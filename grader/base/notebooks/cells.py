"""Reads the cells of a notebook in nbformat 3 or 4."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from grader.base.files import Refused
from grader.base.messages import say
from grader.base.text_files import DEFAULT_LEGACY_ENCODING, decode_text
from grader.base.visible_text import snippet


class Cell(NamedTuple):
    number: int
    """From 1, counting cells of every kind, as editors do."""
    kind: str
    """`code`, `markdown` or `raw`."""
    source: str
    """With `\\n` between lines."""
    metadata: Mapping[str, Any] = {}
    execution_count: int | None = None
    outputs: tuple[Any, ...] = ()


def read_cells(data: bytes, name: str) -> list[Cell]:
    """Raises `Refused`, naming the file, if it is damaged or not Python."""
    try:
        # A line break that an editor left inside a string is no reason to refuse.
        notebook = json.loads(decode_text(data, DEFAULT_LEGACY_ENCODING).text, strict=False)
        sheets = [notebook] if "cells" in notebook else notebook["worksheets"]
        saved = [cell for sheet in sheets for cell in sheet["cells"]]
        cells = [_cell(number, cell) for number, cell in enumerate(saved, 1)]
        language = _language(notebook.get("metadata") or {})
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Refused(
            say(
                "{file} is damaged, and cannot be read as a notebook. "
                "Open it in your editor, save it, and hand it in again.",
                file=name,
            )
        ) from None
    if "python" not in language.lower():
        raise Refused(
            say(
                "{file} is a notebook in {language}. Only notebooks in Python can be graded.",
                file=name,
                language=snippet(language),
            )
        )
    return cells


def _cell(number: int, saved: dict[str, Any]) -> Cell:
    kind, metadata = saved["cell_type"], saved.get("metadata") or {}
    source = "".join(saved.get("source", saved.get("input")) or "")
    count = saved.get("execution_count", saved.get("prompt_number"))
    # VS Code keeps a cell of another language, such as SQL, as a code cell.
    if kind == "code" and (metadata.get("vscode") or {}).get("languageId") in ("raw", "sql", "shellscript"):
        kind = "raw"
    return Cell(
        number,
        kind if kind in ("code", "raw") else "markdown",
        re.sub(r"\r\n?", "\n", source).encode(errors="replace").decode(),
        metadata,
        count if isinstance(count, int) else None,
        tuple(saved.get("outputs") or ()),
    )


def _language(metadata: dict[str, Any]) -> str:
    """Colab may name only the kernel, and VS Code says `plaintext` until one is chosen."""
    kernel, info = metadata.get("kernelspec") or {}, metadata.get("language_info") or {}
    named = (kernel.get("language"), info.get("name"), {"ir": "R"}.get(kernel.get("name", "")))
    return next((str(name) for name in named if name and name != "plaintext"), "python")
