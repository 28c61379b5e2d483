"""`test_*.py` or `*_test.py` beside a solution or in `tests/`, as GitHub Classroom and Gradescope have.

Each module that the files test is an exercise.
"""

import posixpath
import re
import sys
from collections.abc import Collection, Iterable
from dataclasses import replace

from grader.base import listed
from grader.course.importers.source import Conversion, ImportSource, NotImportable, join
from grader.course.importers.suites import holds_tests, statement_of, suite_conversion
from grader.model import PYTHON, Program, decoded_program

_TEST_FILE = r"test_(.+)\.py|(.+)_tests?\.py|tests?\.py"
_TEST_FOLDERS = ("test", "tests")
_SOLUTION_FOLDERS = ("solution", "solutions", "reference", "", "src")
_TOOLS = {"pytest", "gradescope_utils", "mock", "conftest", "run_tests", "setup", *_TEST_FOLDERS}
_PROJECT_FILES = r"(?i)(readme|licen[cs]e|requirements|pyproject|setup|pytest|tox|run_(tests|autograder))\b.*"
_CLASSROOM_SETTINGS = (".github/classroom/autograding.json", ".github/workflows/classroom.yml")
_ENVIRONMENTS = {"site-packages", "node_modules"}


def find(source: ImportSource) -> list[str]:
    return list(dict.fromkeys(_home(path) for path in source.paths if _is_test_file(source, path)))


def convert(source: ImportSource, home: str) -> list[Conversion]:
    start = len(home) + bool(home)
    others = tuple(f"{other}/" for other in find(source) if len(other) > len(home))
    paths = [p for p in source.paths if p.startswith(f"{home}/" * bool(home)) and not p.startswith(others)]
    assignment = _Assignment(source, home, [path[start:] for path in paths])
    by_module: dict[str, list[str]] = {}
    unclear: list[str] = []
    for test in assignment.tests:
        module = assignment.tested_by(test)
        (by_module.setdefault(module, []) if module else unclear).append(test)
    if not by_module and any(name.endswith(".in") for name in assignment.names):
        return []  # They only run a program on those files, which are the real tests.
    if unclear and len(by_module) != 1:
        raise NotImportable(
            f"it is not clear which module {unclear[0]} tests. Rename it test_NAME.py, for the module NAME"
        )
    conversions = [assignment.conversion(module, tests + unclear) for module, tests in by_module.items()]
    unused = [name for name in assignment.names if name not in assignment.used]
    unused += [f"the points in {name}" for name in _CLASSROOM_SETTINGS if source.has(join(home, name))]
    if unused:
        conversions[0].notes.append(f"Not carried over: {listed(unused, 20)}.")
    return conversions


def _is_test_file(source: ImportSource, path: str) -> bool:
    *folders, name = path.split("/")
    is_named = re.fullmatch(_TEST_FILE, name) and name != "run_tests.py" and _ENVIRONMENTS.isdisjoint(folders)
    return bool(is_named) and holds_tests(source.text(path))


def _home(path: str) -> str:
    folders = path.split("/")[:-1]
    depth = next((depth for depth, name in enumerate(folders) if name in _TEST_FOLDERS), None)
    return "/".join(folders[:depth])


def _modules_in(text: str) -> set[str]:
    """The dotted names that it may import, or run as a file."""
    found = set(re.findall(r"""(?:import_module|run_module|__import__)\(["']([\w.]+)""", text))
    found.update(re.findall(r"""(\w+)\.py["']""", text))
    for package, names in re.findall(r"(?m)^[ \t]*(?:from +([\w.]+) +)?import +(\([^)]*|.*)", text):
        imported = re.findall(r"(?:^|[(,])\s*([\w.]+)", names.partition("#")[0])
        found.update([package, *(f"{package}.{name}" for name in imported)] if package else imported)
    return {name.strip(".") for name in found} - {""}


class _Assignment:
    """Its names are relative to its folder."""

    def __init__(self, source: ImportSource, home: str, names: list[str]) -> None:
        self.source, self.home, self.names = source, home, names
        self.tests = [name for name in names if _is_test_file(source, join(home, name))]
        self.used: set[str] = set()

    def text(self, name: str) -> str:
        return self.source.text(join(self.home, name))

    def files_of(self, module: str, folders: Iterable[str] = _SOLUTION_FOLDERS) -> list[str]:
        stems = (join(folder, *module.split(".")) for folder in folders)
        return [
            name for stem in stems for name in (f"{stem}.py", f"{stem}/__init__.py") if name in self.names
        ]

    def tested_by(self, test: str) -> str | None:
        folder, name = posixpath.split(test)
        used = {
            module
            for module in _modules_in(self.text(test))
            if module.partition(".")[0] not in _TOOLS and not re.fullmatch(_TEST_FILE, f"{module}.py")
            if not (folder and self.files_of(module, [folder]))
        }
        present = {module for module in used if self.files_of(module)}
        absent = {module for module in used if "." not in module} - sys.stdlib_module_names
        subject = re.sub(r"^test_|(_tests?)?\.py$", "", name)
        for modules in (
            {module for module in present or absent if module.rpartition(".")[2] == subject},
            {subject} & absent,
            present,
            {module for module in present if not any(self._uses(other, module) for other in present)},
            {top for module in present if self.files_of(top := module.partition(".")[0])},
            set() if present else absent,
        ):
            if len(modules) == 1:
                return modules.pop()
        return None

    def _uses(self, user: str, module: str) -> bool:
        return user != module and module in _modules_in(self.text(self.files_of(user)[0]))

    def conversion(self, module: str, tests: list[str]) -> Conversion:
        stems = (f"{module}_solution", f"solution_{module}", "solution")
        candidates = [name for each in (*stems, module) for name in self.files_of(each)]
        solutions = {name: self._program(name, "." in module) for name in candidates}
        own = {join(posixpath.dirname(name), file) for name in solutions for file in solutions[name].files}
        support = self._support(tests, own, module)
        # As a package, a folder of tests keeps its place beside the program.
        folders = {name[: at.end()] for name in tests for at in re.finditer("/", name)}
        markers = {f"{folder}__init__.py": b"" for folder in sorted(folders)}
        conversion = suite_conversion(
            self.home or self.source.name,
            self.source.folder_name(self.home),
            module,
            self._read(tests),
            markers | self._read([*support, *(name for name in markers if name in self.names)]),
        )
        readme = [name for name in self.names if name.lower() == "readme.md"]
        conversion.exercise = replace(conversion.exercise, statement=statement_of(*map(self.text, readme)))
        conversion.solutions = solutions
        if support:
            conversion.notes.append(
                f"Students get these with the tests, so none should be a solution: {listed(support, 20)}."
            )
        self.used.update(tests, own, support, markers, readme)
        return conversion

    def _read(self, names: Iterable[str]) -> dict[str, bytes]:
        return {name: self.source.read(join(self.home, name)) for name in names}

    def _program(self, name: str, is_in_package: bool) -> Program:
        folder, entry = posixpath.split(name)
        if not (folder and (is_in_package or entry == "__init__.py")):
            return self.source.program(join(self.home, name))
        whole = self._read(
            each for each in self.names if each.startswith(f"{folder}/") and each.endswith(".py")
        )
        files = {each.removeprefix(f"{folder}/"): data for each, data in whole.items()}
        return decoded_program(PYTHON, entry, files, self.source.course.legacy_encoding)

    def _support(self, tests: list[str], own: Collection[str], module: str) -> list[str]:
        """The helpers and data."""
        folders = sorted({"", *(name[: at.start()] for name in tests for at in re.finditer("/", name))})
        code = [*tests, *self.files_of("conftest", folders)]
        for user in code:
            for helper in sorted(_modules_in(self.text(user)) - {module, "run_tests", "setup"}):
                found = self.files_of(helper, [posixpath.dirname(user), *folders])[:1]
                code += [name for name in found if name not in code and name not in own]
        text = "\n".join(map(self.text, [*code, *own]))
        data = [
            name
            for name in self.names
            if not name.endswith(".py") and not re.fullmatch(_PROJECT_FILES, name)
            if name.partition("/")[0] in _TEST_FOLDERS or _is_mentioned(name, text)
        ]
        return [*code[len(tests) :], *data]


def _is_mentioned(name: str, text: str) -> bool:
    """By its folder, or else by its name or ending: a test may work the rest out."""
    top, slash, _ = name.partition("/")
    part = top if slash else posixpath.splitext(name)[1] or name
    return bool(re.search(rf"""{re.escape(part)}["'/\\]""", text)) and _ENVIRONMENTS.isdisjoint(
        name.split("/")
    )
