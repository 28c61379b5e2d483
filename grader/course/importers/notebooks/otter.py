"""An otter assignment: its master notebook, or else the tests that were generated from one."""

import json
import posixpath
import re
from dataclasses import replace
from typing import Any

from grader.course.importers.notebooks.assignment import Assignment, cells_of, notebook_data, notebooks_with
from grader.course.importers.notebooks.calls import Context, python_of
from grader.course.importers.notebooks.otter_master import convert_master, with_settings
from grader.course.importers.notebooks.otter_tests import add_question, read_test_file
from grader.course.importers.source import Conversion, ImportSource, NotImportable, join

_MASTER = rb'(?i)("|\\n)#\s+BEGIN\s+QUESTION'
_HOLDS_TESTS = rb'"OK_FORMAT":\s*(true|false)|"otter":\s*\{\s*"tests":\s*\{\s*"'
_TEST_FILE = r"""(?m)^OK_FORMAT\b|^from otter\.test_files import|^test = \{[\s\S]*["']suites["']"""
_SETTINGS = "otter_config.json"


def find(source: ImportSource) -> list[str]:
    """Notebooks; and folders that have `tests/` but not just one notebook."""
    if masters := notebooks_with(source, _MASTER):
        return masters
    found = notebooks_with(source, _HOLDS_TESTS)
    tests = (path for path in source.paths if re.search(r"(^|/)tests/[^/]+\.py$", path))
    for home in dict.fromkeys(
        "/".join(p.split("/")[:-2]) for p in tests if re.search(_TEST_FILE, source.text(p))
    ):
        notebooks = [join(home, name) for name in source.storage.listing(home) if name.endswith(".ipynb")]
        if not set(notebooks) & set(found):
            found.append(notebooks[0] if len(notebooks) == 1 else home)
    return [origin for origin in found if _twin(origin, "student", "autograder") not in found]


def convert(source: ImportSource, origin: str) -> list[Conversion]:
    try:
        is_master = origin.endswith(".ipynb") and re.search(_MASTER, notebook_data(source, origin))
        return [convert_master(source, origin) if is_master else _convert_generated(source, origin)]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise NotImportable(f"its tests or settings are not laid out as otter's are ({error!r})") from error


def _twin(origin: str, own: str, other: str) -> str | None:
    """`otter assign` writes two folders side by side."""
    twin, count = re.subn(rf"(^|/){own}(/[^/]+\.ipynb)?$", rf"\1{other}\2", origin)
    return twin if count else None


def _convert_generated(source: ImportSource, origin: str) -> Conversion:
    notebook = origin if origin.endswith(".ipynb") else ""
    home = posixpath.dirname(origin) if notebook else origin
    settings = json.loads(source.text(join(home, _SETTINGS))) if source.has(join(home, _SETTINGS)) else {}
    name = posixpath.basename(notebook)[:-6] or settings.get("assignment_name") or source.folder_name(home)
    is_packed = not notebook and source.has(join(home, "files"))
    assignment = Assignment(source, origin or source.name, join(home, "files" * is_packed), name)
    context = Context()
    if is_packed:
        assignment.files = list(source.storage.listing(assignment.folder))
    if notebook:
        _read_notebook(assignment, context, notebook)
    for test in _test_files(source, home, notebook):
        add_question(assignment, context, *read_test_file(test, context))
    conversion = with_settings(assignment, settings)
    # Only what lies in `autograder/` is known to be a solution.
    return replace(conversion, trusts_solution=source.folder_name(home) == "autograder")


def _read_notebook(assignment: Assignment, context: Context, path: str) -> None:
    source = assignment.source
    assignment.solution = cells_of(source, path)
    if (twin := _twin(path, "autograder", "student")) and source.has(twin):
        assignment.starter = cells_of(source, twin)
    for cell in assignment.starter:
        if cell.kind == "code":
            context.add_cell("", python_of(cell.source))
    assignment.solution = [
        cell._replace(source=re.sub(r"(?m)^.*# SEED[ \t]*$", "", cell.source)) for cell in assignment.solution
    ]
    if any("<!-- BEGIN QUESTION -->" in cell.source for cell in assignment.solution):
        assignment.notes.append(
            "Only the master notebook says what is marked by hand. Add a `rubric` for that."
        )


def _test_files(source: ImportSource, home: str, notebook: str) -> list[Any]:
    saved = json.loads(notebook_data(source, notebook)) if notebook else {}
    if within := saved.get("metadata", {}).get("otter", {}).get("tests"):
        return list(within.values())
    names = sorted(name for name in source.storage.listing(join(home, "tests")) if name.endswith(".py"))
    texts = (source.text(join(home, "tests", name)) for name in names)
    return [text for text in texts if re.search(_TEST_FILE, text)]
