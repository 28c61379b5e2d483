"""Finds the main file among several."""

import re
from collections.abc import Callable, Sequence

from grader.intake.files.sources import SourceFile
from grader.intake.matching.assembling import assemble
from grader.intake.matching.inventory import Inventory
from grader.kinds import kind_of
from grader.model import Exercise

_MOST_COMPARED = 20
_TOOL_FILES = r"tests?|tests?_.*|.*(_tests?|Tests?|\.test|\.spec|\.config)|setup|conftest|__init__"
_READS_INPUT = r"\binput\s*\(|\b(?:sys|process)\.stdin\b|\bscanf\b|\bcin\b|\bSystem\.in\b"
_TESTS = r"unittest|pytest|subprocess|child_process|\bdef test_|@Test"
_OLD_FOLDERS = r"(?i)(?<![a-z])(old|star[aey]|backup|bak|copy|kopi[ae]|archi|prev|poprzedni|build|dist)"


def is_tool_file(source: SourceFile) -> bool:
    """Beginners call their program `test.py` too, but then it reads input and tests nothing."""
    return bool(re.fullmatch(_TOOL_FILES, source.stem)) and (
        holds_tests(source) or not re.search(_READS_INPUT, source.text)
    )


def holds_tests(source: SourceFile) -> bool:
    return bool(re.search(_TESTS, source.text))


def is_untouched(source: SourceFile, inventory: Inventory, exercises: Sequence[Exercise]) -> bool:
    """Empty, or just as the teacher or the editor made it, and no driver for the student's own module."""
    text = source.text
    if not text.strip() or ("print_hi('PyCharm')" in text and "input" not in text and text.count("def ") < 2):
        return True
    words = source.data.split()
    return any(each.starter and words == each.starter.source.split() for each in exercises) and not any(
        other.defines & source.uses - source.defines for other in inventory.sources
    )


def likeliest(candidates: Sequence[SourceFile], inventory: Inventory, exercise: Exercise) -> list[SourceFile]:
    """Those that could be the main file. More than one is left when only a person can tell."""
    found = list(candidates)
    if len(found) == 1:
        return found

    def keep(test: Callable[[SourceFile], object]) -> None:
        if len(found) > 1:
            found[:] = [source for source in found if test(source)] or found

    keep(lambda source: not exercise.languages or source.language.id in exercise.languages)
    keep(lambda source: not is_tool_file(source))
    keep(lambda source: not source.is_pasted)
    if called := _needed_names(exercise):
        keep(lambda source: called & set(re.findall(r"(?m)^(?:def|class) (\w+)", source.text)))
    else:
        keep(lambda source: source.can_start)
    if 1 < len(found) <= _MOST_COMPARED:
        assemblies = {
            source: assemble(source, inventory.sources, inventory.others, exercise) for source in found
        }
        keep(
            lambda source: (
                not any(source.file.path in a.used for s, a in assemblies.items() if s is not source)
            )
        )
        programs = {
            source: (source.language, sorted(a.program.files.values())) for source, a in assemblies.items()
        }
        plainest = sorted(found, key=lambda source: len(source.file.path))
        keep(lambda source: source is next(s for s in plainest if programs[s] == programs[source]))
    # `task.py` itself wins over `old/task.py`, but not over `task (1).py` or `fixed/task.py`.
    if all(s.stem == exercise.id and re.search(_OLD_FOLDERS, s.file.folder or "old") for s in found):
        keep(lambda source: not source.file.folder)
    return found


def true_entry(
    named: SourceFile, unnamed: Sequence[SourceFile], inventory: Inventory, exercise: Exercise
) -> SourceFile:
    """Where the file named after the exercise is only a module, the one program that uses it."""
    if not 0 < len(unnamed) <= _MOST_COMPARED or not _is_module(named) or _needed_names(exercise):
        return named
    found = [
        source
        for source in unnamed
        if source.can_start
        and named.file.path in assemble(source, inventory.sources, inventory.others, exercise).used
    ]
    return found[0] if len(found) == 1 else named


def _is_module(source: SourceFile) -> bool:
    is_silent = source.language.id == "python" and not re.search("print|write|__main__", source.text)
    return is_silent or not source.can_start


def _needed_names(exercise: Exercise) -> set[str]:
    return {name for case in exercise.cases for name in kind_of(case).needed_names(case)}
