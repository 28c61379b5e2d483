"""The grader's own modules that the browser needs, shipped as they are."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from importlib.util import resolve_name
from pathlib import Path

_ROOT = Path(__file__).parents[3]


def sources_for(module: str) -> dict[str, str]:
    """`module` and all of ours that it may import, by path. Packages go without their `__init__.py`."""
    sources: dict[str, str] = {}
    waiting = [module]
    for name in waiting:
        path = name.replace(".", "/") + ".py"
        if name.startswith("grader.") and path not in sources and (_ROOT / path).is_file():
            sources[path] = (_ROOT / path).read_text(encoding="utf-8")
            waiting += imported_names(sources[path], name.rpartition(".")[0])
    return dict(sorted(sources.items()))


def imported_names(source: str | bytes, package: str) -> Iterator[str]:
    """Wherever the import stands. `from a import b` gives `a` and `a.b`, since either may be the module."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            yield origin
            yield from (f"{origin}.{alias.name}" for alias in node.names)
