"""What a notebook takes for granted, made harmless: `display`, `get_ipython`, IPython, Colab, otter."""

from __future__ import annotations

import builtins
import os
import sys

from .notebook_code import lines_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

JUPYTERS_DEPTH = 3000
"""A kernel's recursion limit."""


class Nothing:
    """Can be called and asked for anything, and does nothing."""

    __all__ = (
        *("display", "display_html", "display_markdown", "clear_output"),
        *("HTML", "Markdown", "Image", "Latex", "Math", "Audio", "Video", "SVG", "IFrame", "YouTubeVideo"),
    )

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return {"display": display, "upload": files_at_hand}.get(name, self)

    def __call__(self, *values: object, **options: object) -> Nothing:
        return self

    def __iter__(self) -> Iterator[object]:
        return iter(())

    def __repr__(self) -> str:
        return ""


def display(*values: object, **options: object) -> Nothing | None:
    return Nothing() if options.get("display_id") else None


def files_at_hand() -> dict[str, bytes]:
    """In place of Colab's `files.upload()`."""
    files = {}
    for name in sorted(os.listdir()):
        if os.path.isfile(name) and not name.startswith(".") and not name.endswith(".py"):
            with open(name, "rb") as file:
                files[name] = file.read()
    return files


def imitate_jupyter(directory: str) -> None:
    """Only the program's own files see the modules: a library that found IPython would rely on it."""
    real_import = builtins.__import__

    def import_(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        is_colab = name.startswith("google.colab") or (name == "google" and "colab" in (fromlist or ()))
        if (
            is_colab
            or name.partition(".")[0] == "IPython"
            or (name == "otter" and not os.path.exists("otter.py"))
        ):
            caller = sys._getframe(1)
            path = caller.f_code.co_filename
            if path.startswith(directory) and not (is_colab and is_tried(lines_of(path)[: caller.f_lineno])):
                return Nothing()
        return real_import(name, globals, locals, fromlist, level)

    # The usual `exit` closes the input, which later cells may need.
    vars(builtins).update(
        display=display, get_ipython=Nothing, exit=sys.exit, quit=sys.exit, __import__=import_
    )
    os.environ.setdefault("MPLBACKEND", "Agg")
    sys.setrecursionlimit(max(sys.getrecursionlimit(), JUPYTERS_DEPTH))


def is_tried(lines: list[str]) -> bool:
    """Whether the last line stands under `try`. Such a notebook has its own way to do without Colab."""
    heads = (line for line in reversed(lines) if line[:1] not in ("", " ", "\t", "#"))
    return next(heads, "").startswith("try")
