"""Loads the student's file, and the harness of a kind of case.

Such a harness is `kinds/NAME/harness/main.py`, and obeys the same rules as this package. It has:

- `prepare(*request)`, which may compile but runs nothing, and returns what `marshal` can keep;
- `run(code, prepared, reporter)`, which runs the program, writes its report and returns the exit status.

For a job with a `loading`, `run` calls `reporter.start_loading()`, then `finish_loading(prepare)`.
"""

from __future__ import annotations

import os
import sys

from .notebook_code import NOTEBOOK_HEADER, compile_notebook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

LENT_PACKAGES = "GRADER_LENT_PACKAGES"
KINDS_FOLDER = os.path.join(os.path.dirname(os.path.dirname(os.path.dirname(__file__))), "kinds")


def harness_folders() -> dict[str, str]:
    """By kind, of those that have one."""
    folders = {kind: os.path.join(KINDS_FOLDER, kind, "harness") for kind in sorted(os.listdir(KINDS_FOLDER))}
    return {kind: folder for kind, folder in folders.items() if os.path.isdir(folder)}


class LentPackages:
    """While a harness loads, it finds the grader's own copies of its libraries under any interpreter."""

    def __enter__(self) -> None:
        lent = filter(None, os.environ.get(LENT_PACKAGES, "").split(os.pathsep))
        self.places = {os.path.basename(place).removesuffix(".py"): place for place in lent}
        sys.meta_path.insert(0, self)

    def __exit__(self, *error: object) -> None:
        sys.meta_path.remove(self)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if place := self.places.get(name):
            file = place if place.endswith(".py") else os.path.join(place, "__init__.py")
            return sys.modules["_frozen_importlib_external"].spec_from_file_location(name, file)
        return None


def load_harness(kind: str) -> Any:
    """As a package of its own, since the program's interpreter need not have the grader."""
    name = f"_grader_{kind}"
    if name not in sys.modules:
        sys.modules[name] = type(sys)(name)
        sys.modules[name].__path__ = [os.path.join(KINDS_FOLDER, kind, "harness")]
        # A fork server is not confined, so it must import nothing from a student's directory.
        path, here = sys.path[:], os.getcwd()
        sys.path[:] = [folder for folder in path if folder not in ("", here)]
        try:
            with LentPackages():
                __import__(f"{name}.main")
        finally:
            sys.path[:] = path
    return sys.modules[name].main


def compile_file(path: str) -> CodeType | Exception:
    with open(path, "rb", buffering=0) as file:
        source = file.read()
    if source.startswith(NOTEBOOK_HEADER):
        return compile_notebook(source, path)
    try:
        return compile(source, path, "exec", dont_inherit=True)
    except Exception as error:
        return error.with_traceback(None)
