"""Reads `tests` and `module`, and finds the files that each test file needs."""

import ast
import contextlib
import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from grader.base import parse_quietly, quoted
from grader.base.yaml.nodes import Node
from grader.kinds.kind import CourseFiles
from grader.kinds.suite.case import SuiteCase
from grader.model import Exercise

TEST_KEYS = ("file", "doctest", "support", "hidden", "points", "listed")
DOCTEST_ENDINGS = (".txt", ".md", ".rst")
_MOST_POINTS = 1_000_000
_DOCSTRING_TESTS = """\
import {module} as _program

globals().update((name, value) for name, value in vars(_program).items() if not name.startswith("__"))
__test__ = {examples!r}
"""


def read_module(exercise: Exercise, fields: Mapping[str, Node]) -> str:
    if node := fields.get("module"):
        name = node.text().removesuffix(".py")
        if not all(part.isidentifier() for part in name.split(".")):
            node.refuse("the name that the tests import, such as `bank`")
        return name
    stem = exercise.reference.entry.removesuffix(".py") if exercise.reference else exercise.id
    return stem.replace("/", ".").replace("-", "_")


def read_tests(exercise: Exercise, fields: Mapping[str, Node], course: CourseFiles) -> Iterator[SuiteCase]:
    node, module = fields["tests"], read_module(exercise, fields)
    for item in node.items() if isinstance(node.value, list) else [node]:
        keys = {"file": item} if isinstance(item.value, str) else item.fields(TEST_KEYS)
        if ("file" in keys) == ("doctest" in keys):
            item.fail("an entry of `tests` needs `file: NAME`, or else `doctest: reference`.")
            continue
        found = (
            _from_file(keys, module, course) if "file" in keys else _from_docstrings(keys, exercise, module)
        )
        if not found:
            continue
        whole = SuiteCase(
            next(iter(found)),
            hidden="hidden" in keys and keys["hidden"].flag(),
            limits=exercise.limits,
            files=found,
            line=item.line,
            test_file=next(iter(found)),
            module=module,
        )
        if "points" in keys:
            whole = replace(whole, points=keys["points"].number(0, _MOST_POINTS), shares_points=True)
        yield from map(partial(_listed_test, whole), keys["listed"].items()) if "listed" in keys else [whole]


def _listed_test(whole: SuiteCase, node: Node) -> SuiteCase:
    """As a bundle has them, since it has no reference to ask."""
    keys = node.fields(("test", "name", "points"))
    test = keys["test"].text() if "test" in keys else ""
    if not test:
        node.fail("a listed test needs `test`: its pytest node id, without the file.")
    points = keys["points"].number(0, _MOST_POINTS) if "points" in keys else Fraction(1)
    return replace(whole, name=keys["name"].text() if "name" in keys else test, test=test, points=points)


def _from_file(keys: Mapping[str, Node], module: str, course: CourseFiles) -> dict[str, bytes]:
    """The test file first. As in pytest, names start in the tests' folder, or above it if it is a package."""
    node = keys["file"]
    if not node.text().lower().endswith((".py", *DOCTEST_ENDINGS)):
        node.refuse(f"a file that ends in .py, or for doctest in {', '.join(DOCTEST_ENDINGS)}")
        return {}
    if not (found := course.named_by(node)):
        return {}
    folder = root = posixpath.dirname(next(iter(found)))
    own_name = module.partition(".")[0]
    while posixpath.basename(root) not in ("testcases", own_name):
        if not (marker := course.at(f"{root}/__init__.py", node)):
            break
        found |= marker | course.at(f"{root}/conftest.py", node)
        root = posixpath.dirname(root)
    for above in ("/".join(root.split("/")[:depth]) for depth in range(root.count("/") + 1, 0, -1)):
        if conftest := course.at(f"{above}/conftest.py", node):
            found[f"{root}/conftest.py"] = conftest.popitem()[1]
            break
    packages = folder[len(root) :].split("/")[1:]
    waiting = [*found.values()]
    for source in waiting:
        # A solution that lies beside its tests is not one of their helpers, nor are the other tests.
        for name in sorted(_imported_names(source, packages) - {own_name, *packages}):
            places = (f"{place}/{name}{end}" for place in (folder, root) for end in (".py", "/"))
            helper = next(filter(None, (course.at(place, node) for place in places)), {})
            waiting += [data for path, data in helper.items() if path not in found and path.endswith(".py")]
            found |= helper
    files = {path.removeprefix(f"{root}/"): course.in_utf8(path, data) for path, data in found.items()}
    support = keys.get("support")
    for item in [] if support is None else support.items() if isinstance(support.value, list) else [support]:
        inside = course.named_by(item)
        top = posixpath.dirname(posixpath.normpath(f"testcases/{item.text()}"))
        start = root if all(path.startswith(f"{root}/") for path in inside) else top
        files |= {path.removeprefix(f"{start}/"): data for path, data in inside.items()} | files
    if module.replace(".", "/") + ".py" in files:
        node.fail(f"{quoted(module)} is the student's module, so no test or support file can have its name.")
    first = next(iter(files))
    if first.lower().endswith(".md"):
        # Or doctest would take a closing fence for part of the expected output.
        files[first] = re.sub(rb"(?m)^[ \t]*```.*$", b"", files[first])
    return files


def _imported_names(source: bytes, packages: list[str]) -> set[str]:
    """A pattern, so that it serves doctest files too."""
    pattern = r"(?m)^(?:[ \t]|>>>)*(?:from[ \t]+(\w+)|import[ \t]+([\w \t,.]+))"
    text = source.decode(errors="replace")
    for package in ("", *packages):
        text = re.sub(rf"\bfrom {re.escape(package) or '[.]'} import\b", "import", text)
        text = re.sub(rf"\b(from|import) {re.escape(package)}[.]", r"\1 ", text)
    statements = re.findall(pattern, text)
    return {name for parts in statements for name in re.findall(r"(?:^|,)\s*(\w+)", "".join(parts))}


def _from_docstrings(keys: Mapping[str, Node], exercise: Exercise, module: str) -> dict[str, bytes]:
    node, examples = keys["doctest"], dict[str, str]()
    node.choice(["reference"])
    with contextlib.suppress(SyntaxError):
        examples = (
            dict(_docstrings(parse_quietly(exercise.reference.source), "")) if exercise.reference else {}
        )
    if not examples:
        node.fail("the reference has no docstring with a `>>>` example.")
        return {}
    source = _DOCSTRING_TESTS.format(
        module=module, examples={name or module: text for name, text in examples.items()}
    )
    return {f"{module.rpartition('.')[2]}_doctests.py": source.encode()}


def _docstrings(node: Any, name: str) -> Iterator[tuple[str, str]]:
    """Each from its first example on."""
    if ">>>" in (text := ast.get_docstring(node) or ""):
        yield name, text[text.rfind("\n", 0, text.index(">>>")) + 1 :] + "\n"
    for child in node.body if isinstance(node, ast.Module | ast.ClassDef) else ():
        if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield from _docstrings(child, f"{name}.{child.name}".lstrip("."))


def without_hidden_tests(source: bytes) -> bytes:
    """Empties what gradescope-utils' `@visibility` hides. Every other line keeps its number."""
    lines = source.splitlines(keepends=True)
    for node in ast.walk(parse_quietly(source)):
        for decorator in getattr(node, "decorator_list", ()):
            if re.search(r"\bvisibility\((?!'visible')", ast.unparse(decorator)):
                definition: Any = node
                first, last = definition.decorator_list[0].lineno - 1, definition.end_lineno
                lines[first:last] = [
                    lines[first].partition(b"@")[0] + b"pass\n",
                    *[b"\n"] * (last - first - 1),
                ]
    return b"".join(lines)
