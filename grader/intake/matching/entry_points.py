"""Finds the main file among several: by the teacher's word, or else by a guess that grading checks."""

import posixpath
import re
from collections.abc import Callable, Sequence

from grader.base import Message, say
from grader.intake.files.names import earlier_stems, stem
from grader.intake.files.sources import SourceFile
from grader.intake.matching.inventory import Inventory
from grader.intake.matching.parts import Parts
from grader.kinds import kind_of
from grader.model import Exercise

MOST_COMPARED = 20
_TOOL_FILES = r"tests?|tests?_.*|.*(_tests?|Tests?|\.test|\.spec|\.config)|setup|conftest|__init__"
_READS_INPUT = r"\binput\s*\(|\b(?:sys|process)\.stdin\b|\bscanf\b|\bcin\b|\bSystem\.in\b"
_TESTS = r"unittest|pytest|subprocess|child_process|\bdef test_|@Test"


def is_tool_file(source: SourceFile) -> bool:
    """Beginners call their program `test.py` too, but then it reads input and tests nothing."""
    return bool(re.fullmatch(_TOOL_FILES, source.stem)) and (holds_tests(source) or not _reads_input(source))


def holds_tests(source: SourceFile) -> bool:
    return bool(re.search(_TESTS, source.text))


def is_untouched(source: SourceFile, inventory: Inventory, exercises: Sequence[Exercise]) -> bool:
    """Empty, or just as the teacher or the editor made it, and no driver for the student's own module."""
    text = source.text
    if not text.strip() or ("print_hi('PyCharm')" in text and "input" not in text and text.count("def ") < 2):
        return True
    words = source.data.split()
    is_starter = any(each.starter and words == each.starter.source.split() for each in exercises)
    return is_starter and len(_own_paths(source, inventory)) == 1


def is_called(source: SourceFile, path: str) -> bool:
    """Whether it is the file that the teacher calls so. Its language is the student's choice."""
    return stem(posixpath.basename(path)).casefold() in earlier_stems(source.stem.casefold())


def teachers_start(
    candidates: Sequence[SourceFile], named: Sequence[SourceFile], inventory: Inventory, exercise: Exercise
) -> list[SourceFile]:
    """Those called as `entry`, the reference or `submit` say. `named` bear the exercise's own name."""
    if exercise.entry:
        found = [source for source in candidates if is_called(source, exercise.entry)]
        in_place = [source for source in found if source.file.path.endswith(exercise.entry)]
        return in_place if in_place and "/" in exercise.entry else found
    if exercise.submit:
        candidates = [s for s in candidates if any(is_called(s, name) for name in exercise.submit)]
        named = [source for source in named if source in candidates]
    reference = exercise.reference
    if reference and len(reference.files) > 1:
        found = [source for source in candidates if is_called(source, reference.entry)]
        paths = {source.file.path for source in named}
        if found := [source for source in found if not paths or paths & _own_paths(source, inventory)]:
            return found
    return list(candidates) if exercise.submit else []


def could_start(source: SourceFile, exercise: Exercise) -> bool:
    """Whether it might earn a point as the main file."""
    if exercise.languages and source.language.id not in exercise.languages:
        return False
    needs = _needed_names(exercise)
    return any(names & source.words if names else source.can_start for names in needs)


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
    if all(needs := _needed_names(exercise)):
        called = set().union(*needs)
        keep(lambda source: called & _defined(source))
    else:
        keep(lambda source: source.can_start)
    if 1 < len(found) <= MOST_COMPARED:
        parts = {source: Parts(source, inventory, bool) for source in found}
        keep(lambda source: not any(source.file.path in p.paths for s, p in parts.items() if s is not source))
        texts = {source: sorted(part.data for part in own.sources) for source, own in parts.items()}
        plainest = sorted(found, key=lambda source: len(source.file.path))
        keep(lambda source: source is next(s for s in plainest if texts[s] == texts[source]))
    # `task.py` goes before `old/task.py`, but not before `task (1).py`, nor one in another archive.
    top = min(found, key=lambda source: len(source.file.path)).file
    keep(
        lambda source: (
            not re.fullmatch(rf"{re.escape(top.folder)}[^.]+/{re.escape(top.name)}", source.file.path)
        )
    )
    return found


def true_entry(
    named: SourceFile, others: Sequence[SourceFile], inventory: Inventory, exercise: Exercise
) -> SourceFile:
    """Where the file named after the exercise is only a module, the one program that uses it."""
    if not 0 < len(others) <= MOST_COMPARED or all(_needed_names(exercise)):
        return named
    found = [
        source
        for source in others
        if source.can_start
        and (_is_module(named) or (_reads_input(source) and not _reads_input(named)))
        and named.file.path in _own_paths(source, inventory)
    ]
    return found[0] if len(found) == 1 else named


def doubt_about_calls(entry: SourceFile, modules: Sequence[SourceFile], exercise: Exercise) -> Message | None:
    """After a plain `import cart`, a case that calls `total` finds none, though the student wrote it."""
    imported = (
        " ".join(re.findall(r"\bfrom\s+[\w.]+\s+import\s*(\([^)]*|.*)", entry.text)) if modules else "*"
    )
    if "*" in imported:
        return None
    absent = set().union(*_needed_names(exercise)) - _defined(entry) - set(re.findall(r"\w+", imported))
    for module in modules:
        for name in sorted(absent & _defined(module)):
            if not any(re.search(rf"\.\s*{name}\b", case.question) for case in exercise.cases):
                return say(
                    "The cases look for {name} in {main}, but it is in {file}. Import it by its name.",
                    name=name,
                    main=entry.file.path,
                    file=module.file.path,
                )
    return None


def _defined(source: SourceFile) -> set[str]:
    return set(re.findall(r"(?m)^(?:def|class) (\w+)", source.text))


def _is_module(source: SourceFile) -> bool:
    is_silent = source.language.id == "python" and not re.search("print|write|__main__", source.text)
    return is_silent or not source.can_start


def _own_paths(source: SourceFile, inventory: Inventory) -> set[str]:
    return Parts(source, inventory, bool).paths


def _reads_input(source: SourceFile) -> bool:
    return bool(re.search(_READS_INPUT, source.text))


def _needed_names(exercise: Exercise) -> list[set[str]]:
    """For each case; none where it runs the program as a whole."""
    return [kind_of(case).needed_names(case) for case in exercise.cases] or [set()]
