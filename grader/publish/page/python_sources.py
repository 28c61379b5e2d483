"""The grader's own modules that the browser needs, shipped as they are."""

import ast
from collections.abc import Iterable, Iterator
from importlib.util import resolve_name
from pathlib import Path

_ROOT = Path(__file__).parents[3]


def sources_for(module: str, folders: Iterable[str] = ()) -> dict[str, str]:
    """`module`, all of ours that it may import, and the Python in `folders`, by path.

    A package that nothing imports by name goes without its `__init__.py`.
    """
    paths = [path for folder in folders for path in Path(folder).rglob("*.py")]
    waiting = [module]
    for name in waiting:
        base = _ROOT.joinpath(*name.split("."))
        for path in (base.with_suffix(".py"), base / "__init__.py"):
            if name.startswith("grader.") and path not in paths and path.is_file():
                paths.append(path)
                waiting += imported_names(path.read_bytes(), ".".join(path.parent.relative_to(_ROOT).parts))
    return {path.relative_to(_ROOT).as_posix(): path.read_text(encoding="utf-8") for path in sorted(paths)}


def imported_names(source: str | bytes, package: str) -> Iterator[str]:
    """Wherever the import stands. `from a import b` gives `a` and `a.b`, since either may be the module."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            yield origin
            yield from (f"{origin}.{alias.name}" for alias in node.names)
