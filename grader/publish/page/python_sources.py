"""The grader's own modules that the browser needs, shipped as they are."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from importlib.util import resolve_name
from pathlib import Path

from grader.kinds import KINDS, kinds_in
from grader.model import Exercise
from grader.running import library_places
from grader.running.harness.loading import harness_folders

# Most of the size of what pytest imports.
_UNUSED_LEXERS = r"pygments/lexers/(?!(__init__|_mapping|diff|python)\.py)"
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


def runner_python(module: str, exercises: Sequence[Exercise]) -> dict[str, str]:
    """With the kinds' harnesses. One that needs libraries comes, with them, only if the course uses it."""
    libraries = {name for exercise in exercises for kind in kinds_in(exercise) for name in kind.libraries}
    unused = {
        type(kind).__module__.split(".")[2] for kind in KINDS if not libraries.issuperset(kind.libraries)
    }
    sources = sources_for(
        module, (folder for kind, folder in harness_folders().items() if kind not in unused)
    )
    for place in (Path(each) for each in library_places() if Path(each).stem in libraries):
        for path in sorted(place.rglob("*.py")) if place.is_dir() else [place]:
            if not re.match(_UNUSED_LEXERS, name := path.relative_to(place.parent).as_posix()):
                sources[name] = path.read_text(encoding="utf-8")
    return sources


def imported_names(source: str | bytes, package: str) -> Iterator[str]:
    """Wherever the import stands. `from a import b` gives `a` and `a.b`, since either may be the module."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            yield origin
            yield from (f"{origin}.{alias.name}" for alias in node.names)
