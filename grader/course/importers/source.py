"""What every importer reads from, and what it gives back."""

import contextlib
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from grader.base import Problem, counting_order, folded
from grader.base.yaml.nodes import Node
from grader.course.reading.cases import as_input, is_portable_path
from grader.course.reading.programs import ProgramFinder
from grader.course.storage import Storage, Unreadable, files_below
from grader.model import PYTHON, AnyCase, Case, Course, Exercise, Program, language_of


class NotImportable(Exception):
    """Says why an exercise could not be graded fairly here."""


@dataclass
class Conversion:
    """One exercise on its way in."""

    origin: str
    """Where it stands in the source."""
    exercise: Exercise
    solutions: dict[str, Program] = field(default_factory=dict)
    """Candidates for the reference by their names in the source, best first."""
    notes: list[str] = field(default_factory=list)
    """What was not carried over, or was changed."""
    refusal: str = ""
    """Why it is not imported at all."""
    has_comparison: bool = True
    """The source says how to compare output, so the course's defaults must not apply."""
    has_limits: bool = True
    """If the source sets none, the time limit must leave room for its solution."""
    trusts_solution: bool = False
    """A test that the solution fails is left out: it must depend on something that was not carried over."""
    case_count: int = 0
    """Known once the reference has run, since a test file stands for many cases."""


class ImportSource:
    """Its methods raise `NotImportable`."""

    def __init__(self, storage: Storage, name: str, course: Course, scope: str = "") -> None:
        self.storage = storage
        self.name = name
        self.course = course
        storage.legacy_encoding = course.legacy_encoding
        self.finder = ProgramFinder(storage, course.languages)
        folder, file = posixpath.split(scope)
        is_file = storage.listing(folder).get(file) is False
        found = [scope] if is_file else [join(scope, name) for name in files_below(storage, scope)]
        self.paths = sorted(found, key=counting_order)
        """The files to import from. Others may still be read, such as solutions kept elsewhere."""

    def folder_name(self, folder: str) -> str:
        return posixpath.basename(folder) or self.name

    def read(self, path: str) -> bytes:
        with _reading(path):
            return self.storage.read(path)

    def has(self, path: str) -> bool:
        folder, name = posixpath.split(path)
        return name in self.storage.listing(folder)

    def text(self, path: str) -> str:
        with _reading(path):
            return self.storage.read_text(path).text

    def settings(self, path: str, problems: list[Problem]) -> dict[str, Node]:
        """The top keys of a YAML file that may be absent. Mistakes in its values join `problems` later."""
        with _reading(path):
            top = self.storage.read_yaml(path, problems) if self.has(path) else None
        return top.entries() if top else {}

    def case(self, name: str, input_path: str, answer_paths: Iterable[str]) -> Case:
        """The input stays without a final line break if it has none: the answers were made from it so."""
        answer = next((self.text(path) for path in answer_paths if self.has(path)), None)
        return Case(name, as_input(self.text(input_path), adds_newline=False), answer)

    def program(self, path: str) -> Program:
        with _reading(path):
            return self.finder.read(path)

    def offer_solutions(self, conversion: Conversion, paths: Iterable[str]) -> None:
        """Python comes first: it needs no toolchain, and `audit` can mutate it."""
        found, foreign = {}, []
        for path in paths:
            if not any(
                language_of(name, self.course.languages) for name in (path, *self.storage.listing(path))
            ):
                foreign.append(posixpath.basename(path))
                continue
            try:
                found[path] = self.program(path)
            except NotImportable as error:
                conversion.notes.append(f"Solution left out: {error}.")
        if foreign:
            conversion.notes.append(
                f"Solutions left out, in languages that the course lacks: {', '.join(foreign)}."
            )
        conversion.solutions = dict(sorted(found.items(), key=lambda item: item[1].language.id != PYTHON.id))


@contextlib.contextmanager
def _reading(path: str) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        raise NotImportable(f"{path} {error}") from error


def join(*parts: str) -> str:
    return "/".join(filter(None, parts))


def exercise_id(name: str) -> str:
    """Short and plain, since students name their files after it."""
    slug = re.sub(r"\W+", "-", folded(name))[:48].strip("-")
    return slug if is_portable_path(slug) else f"task-{slug}".strip("-")


def as_group(cases: Sequence[AnyCase], group: str, points: Fraction) -> list[AnyCase]:
    """Cases that earn `points` between them, and only if all pass."""
    return [replace(case, group=group if cases[1:] else "", points=points / len(cases)) for case in cases]


def refuse_problems(problems: Sequence[Problem]) -> None:
    if errors := [str(problem) for problem in dict.fromkeys(problems) if not problem.is_warning]:
        raise NotImportable(" ".join(errors).removesuffix("."))
