"""Gathers the parts of an assignment, and makes an exercise of them, with its data and packages."""

import json
import posixpath
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from typing import Any

from grader.base import MIB, Refused, listed
from grader.base.notebook_scripts import MAX_NOTEBOOKS_MIB
from grader.base.notebooks import Cell, read_cells, script_of
from grader.course.importers.notebooks.calls import imported_modules, python_of
from grader.course.importers.source import Conversion, ImportSource, NotImportable, exercise_id, join
from grader.course.importers.suites import statement_of
from grader.course.storage import Unreadable, files_below
from grader.kinds.function.case import FunctionCase
from grader.model import DISTRIBUTIONS, PYTHON, Exercise, Program, RubricItem

_LONGEST_DESCRIPTION = 200
_NOT_PACKAGES = {"IPython", "google", "nbgrader", "nose", "otter"}
_NOSE_TOOLS = b'''\
"""The assertions of nose, which no longer runs on today's Python."""

import re
import unittest

_case = unittest.TestCase()
for _name in dir(_case):
    if _name.startswith("assert"):
        globals()[re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), _name)] = getattr(_case, _name)
assert_equals = eq_ = _case.assertEqual
assert_almost_equals, ok_ = _case.assertAlmostEqual, _case.assertTrue
'''


def notebook_data(source: ImportSource, path: str) -> bytes:
    try:
        return source.storage.read(path, MAX_NOTEBOOKS_MIB * MIB)
    except Unreadable as error:
        raise NotImportable(f"{path} {error}") from error


def notebooks_with(source: ImportSource, pattern: bytes) -> list[str]:
    paths = (path for path in source.paths if path.lower().endswith(".ipynb"))
    return [path for path in paths if re.search(pattern, notebook_data(source, path))]


def cells_of(source: ImportSource, path: str) -> list[Cell]:
    try:
        return read_cells(notebook_data(source, path), path)
    except Refused as refused:
        raise NotImportable(str(refused).partition(". ")[0]) from None


def points_of(value: object) -> Fraction:
    """Old notebooks have them as text."""
    try:
        if (points := Fraction(str(value))) >= 0:
            return points
    except (ValueError, ZeroDivisionError):
        pass
    raise NotImportable(f"{value!r} is not a number of points")


def without_regions(text: str, begin: str, end: str, stub: str = "") -> str:
    """Each stretch from a line that matches `begin` to one that matches `end` becomes the `stub`."""
    lines, is_inside = [], False
    for line in text.split("\n"):
        if not is_inside and re.search(begin, line):
            is_inside = True
            lines += [line[: len(line) - len(line.lstrip())] + part for part in stub.splitlines()]
        elif is_inside:
            is_inside = not re.search(end, line)
        else:
            lines.append(line)
    if is_inside:
        raise NotImportable(f"a cell lacks its line with {end}")
    return "\n".join(lines)


class Assignment:
    def __init__(self, source: ImportSource, origin: str, folder: str, name: str) -> None:
        self.source, self.origin, self.folder, self.id = source, origin, folder, exercise_id(name)
        self.cases: list[FunctionCase] = []
        self.rubric: list[RubricItem] = []
        self.solution: list[Cell] = []
        self.starter: list[Cell] = []
        self.notes: list[str] = []
        self.files: list[str] = []
        """Named by the source, beside those that the code mentions."""
        self.private_files: list[str] = []
        """Only hidden cases get them."""
        self.stand_ins: dict[str, bytes] = {}

    @contextmanager
    def reading_test(self, name: str) -> Iterator[None]:
        try:
            yield
        except NotImportable as error:
            self.notes.append(f"Test left out: {name}: {error}.")

    def mark_by_hand(self, name: str, points: Fraction, question: str) -> None:
        words = " ".join(re.sub(r"<[^>]*>|[#*`]|---+", "", question).split())
        self.rubric.append(
            RubricItem(name, points, words[:_LONGEST_DESCRIPTION] + "…" * bool(words[_LONGEST_DESCRIPTION:]))
        )

    def conversion(self) -> Conversion:
        if not (self.cases or self.rubric):
            raise NotImportable(" ".join(["it has no tests and nothing to mark.", *self.notes]).rstrip("."))
        code = [python_of(cell.source) for cell in (*self.solution, *self.starter) if cell.kind == "code"]
        code += [case.call for case in self.cases]
        private = self._read(self.private_files)
        files = {name: data for name, data in self._data(code).items() if name not in private}
        if files:
            self.notes.append(f"Students get these with the tests: {listed(files, 20)}.")
        modules = {name for each in code for name in imported_modules(each)}
        if any(re.search(r"%matplotlib|\.(plot|hist|boxplot)[.(]", each) for each in code):
            modules.add("matplotlib")  # pandas imports it only once it draws.
        modules -= {name.partition("/")[0].removesuffix(".py") for name in (*files, *private)}
        files |= self.stand_ins
        if "nose" in modules:
            files |= {"nose/__init__.py": b"", "nose/tools.py": _NOSE_TOOLS}
        modules -= {*sys.stdlib_module_names, *_NOT_PACKAGES}
        texts = (
            cell.source
            for cell in self.starter
            if cell.kind == "markdown" and not cell.metadata.get("answer")
        )
        exercise = Exercise(
            self.id,
            tuple(replace(case, files=files | private if case.hidden else files) for case in self.cases),
            statement=statement_of(*(re.sub(r"!\[[^\]]*\]\([^)]*\)|<img[^>]*>", "", text) for text in texts)),
            packages=tuple(sorted({DISTRIBUTIONS.get(name, name) for name in modules})),
            rubric=tuple(self.rubric),
            starter=self.program(self.starter) if self.starter else None,
        )
        if exercise.packages:
            names = listed(exercise.packages, 20)
            self.notes.append(f"`packages` has what it imports. Check that pip knows these by name: {names}.")
        solutions = {self.origin: self.program(self.solution)} if self.solution else {}
        return Conversion(
            self.origin,
            exercise,
            solutions,
            self.notes,
            has_comparison=False,
            has_limits=False,
            trusts_solution=True,
        )

    def program(self, cells: Sequence[Cell]) -> Program:
        cells = [cell._replace(number=n, execution_count=None) for n, cell in enumerate(cells, 1)]
        entry = f"{self.id}.py"
        return Program(PYTHON, entry, {entry: script_of(cells, self.id)}, notebook=_saved(cells))

    def _data(self, code: list[str]) -> dict[str, bytes]:
        """The files and modules that are named or mentioned. The modules' own code joins `code`."""
        files = self._read(self.files)
        beside = [name for name in self.source.storage.listing(self.folder) if not name.startswith(".")]
        code += [data.decode(errors="replace") for name, data in files.items() if name.endswith(".py")]
        for text in code:
            modules = imported_modules(text) - {self.id}
            wanted = (
                name for name in beside if name.removesuffix(".py") in modules or _is_mentioned(name, text)
            )
            found = {name: data for name, data in self._read(wanted).items() if name not in files}
            code += [data.decode(errors="replace") for name, data in found.items() if name.endswith(".py")]
            files |= found
        return files

    def _read(self, names: Iterable[str]) -> dict[str, bytes]:
        files = {}
        for name in map(posixpath.normpath, names):
            path = join(self.folder, name)
            if name.startswith(("..", "/")) or not self.source.has(path):
                self.notes.append(f"Not carried over, as it is not in the notebook's folder: {name}.")
                continue
            below = [f"{name}/{each}" for each in files_below(self.source.storage, path)]
            is_folder = self.source.storage.listing(posixpath.dirname(path))[posixpath.basename(path)]
            for each in below if is_folder else [name]:
                if not each.endswith(".ipynb"):
                    files[each] = self.source.read(join(self.folder, each))
        return files


def _is_mentioned(name: str, code: str) -> bool:
    """In a string: by its name, or by its ending where the name is worked out."""
    ending = re.escape(posixpath.splitext(name)[1]) or "(?!)"
    return bool(re.search(rf"""["'](\./)?{re.escape(name)}["'/\\]|["'}}*]{ending}["']""", code))


def _saved(cells: Sequence[Cell]) -> bytes:
    """Without outputs or metadata, which may hold answers."""
    saved: list[dict[str, Any]] = [
        {"cell_type": cell.kind, "metadata": {}, "source": cell.source.splitlines(keepends=True)}
        | ({"execution_count": None, "outputs": []} if cell.kind == "code" else {})
        for cell in cells
    ]
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    notebook = {"cells": saved, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 4}
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()
