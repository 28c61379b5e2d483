"""Finds what this computer lacks, when that may be all that is wrong with a program that failed.

Such a program may be right, and pass `check` on its author's computer. So it needs review, and gets no zero.
"""

import posixpath
import re
from collections.abc import Sequence
from itertools import takewhile

from grader.base import Message, advising_teacher, say, snippet
from grader.judging.advice.newer_python import needs_newer_python
from grader.model import PYTHON, CaseResult, Exercise, Program, requirement_name

# A slip in one of these is the student's own. No well-known package is one keystroke away from them.
_EVERYDAY_MODULES = (
    *("collections", "csv", "dataclasses", "datetime", "decimal", "fractions", "functools", "heapq"),
    *(
        "itertools",
        "json",
        "math",
        "os",
        "pathlib",
        "random",
        "statistics",
        "string",
        "sys",
        "time",
        "turtle",
    ),
    *(
        "typing",
        "fs",
        "readline",
        "algorithm",
        "cmath",
        "ctype.h",
        "iomanip",
        "iostream",
        "math.h",
        "stdbool.h",
    ),
    *("stdio.h", "stdlib.h", "string.h", "vector"),
)
_EVERYDAY_PACKAGES = ("matplotlib", "numpy", "pandas", "seaborn", "sklearn")
_USED_BY_PANDAS = ("jinja2", "Jinja2", "lxml", "openpyxl", "pyarrow", "scipy", "tabulate", "xlrd")
_MISSING = {
    # The last two are pandas's words.
    "python": r"(?m)^(?:ModuleNotFoundError: No module named '(?=\w+'$)"
    r"|ImportError: (?:Missing optional dependency '|`Import (?=\w+` failed)"
    r"|(?=matplotlib is required)))(\w+)",
    "javascript": r"Cannot find (?:module|package) '([@\w][\w@/.:-]+)(?<!\.js)'",
    "java": r"error: package (?!java\.)([a-z]\w*\.[\w.]+) does not exist",
    **dict.fromkeys(("c", "cpp"), r"fatal error: '?([\w/.+-]+)(?:: No such file|' file not found)"),
}
_NO_FILE = r"(?:FileNotFoundError|ENOENT): .* '(.+)'|FileNotFoundException: (.+) \(No such"
_NO_DATA = r"(?m)^(?:FileNotFoundError|[\w.]*URLError|[\w.]*ConnectionError):"
_DATA_ELSEWHERE = (
    rb"""["'](?:/content/|https?://)|# [!%]+ ?(?:wget|curl|gdown|git|kaggle|unzip|tar|cp|mv|cd|bash)\b"""
)
_NEWER_JAVA = r"not supported in -source|a preview feature|\bIO\.(?:print|read)"


def computers_lack(exercise: Exercise, program: Program, cases: Sequence[CaseResult]) -> Message | None:
    """It names only what is in the source or well known: a hidden case's error could hold its data."""
    for error in dict.fromkeys(case.error for case in cases if case.error):
        pattern = _MISSING.get(program.language.id)
        if (
            pattern
            and (found := re.search(pattern, error))
            and _may_be_a_package(found[1], exercise, program)
        ):
            may_be_named = found[1] in (*_EVERYDAY_PACKAGES, *_USED_BY_PANDAS) or any(
                found[1].encode() in program.files[name] for name in program.source_names
            )
            lack = say(
                "The program needs {name}, which this computer lacks, so it cannot be judged here. "
                "If it is the author's own file, it must be handed in too.",
                name=snippet(found[1]) if may_be_named else say("a module"),
            )
            return advising_teacher(lack, say("If it is a package, install it."))
        if program.is_notebook and re.search(_NO_DATA, error) and re.search(_DATA_ELSEWHERE, program.source):
            return say(
                "The notebook gets its data from Colab, the network or a shell command, so it cannot be "
                "judged here. Open the file by its name alone, from the notebook's folder."
            )
        if _is_found_only_at_home(error, exercise, program):
            return say(
                "The program opens a file by a path that only its author's computer may have, so it cannot "
                "be judged here. Use the name that the task gives, with its capitals and / between folders."
            )
        is_newer = needs_newer_python(error, program) if program.language.id == PYTHON.id else False
        if is_newer or (program.language.id == "java" and re.search(_NEWER_JAVA, error)):
            return say(
                "The program seems to need a newer {language} than this computer's, "
                "so it cannot be judged here.",
                language=program.language.name,
            )
    return None


def _is_found_only_at_home(error: str, exercise: Exercise, program: Program) -> bool:
    """The file is here, but with other capitals, or not in the folder that the program names."""
    if not (found := re.search(_NO_FILE, error)):
        return False
    names = {*program.files, *(name for case in exercise.cases for name in case.files)}
    written = (found[1] or found[2]).removeprefix("./")
    folder, meant = posixpath.split(written.replace("\\", "/").casefold())
    here = (posixpath.basename(name) if folder else name for name in names)
    return written not in names and meant in map(str.casefold, here)


def _may_be_a_package(name: str, exercise: Exercise, program: Program) -> bool:
    if program.language.id in ("c", "cpp"):
        # In quotes, it is the author's own header.
        brackets = rb"#\s*include\s*<" + re.escape(name.encode())
        if not any(re.search(brackets, program.files[each]) for each in program.source_names):
            return False
    return not is_misspelt_module(name, exercise)


def is_misspelt_module(name: str, exercise: Exercise) -> bool:
    known = (*_EVERYDAY_MODULES, *_EVERYDAY_PACKAGES, *map(requirement_name, exercise.packages))
    # A digit tells a package such as `json5`.
    return not name[-1].isdigit() and any(_is_slip(name.lower(), meant) for meant in known if name != meant)


def _is_slip(typed: str, meant: str) -> bool:
    """Capitals, two letters swapped, or after the first letter one too many, too few or wrong."""
    same = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(typed, meant, strict=False))))
    typed, meant = typed[same:], meant[same:]
    if typed[1::-1] + typed[2:] == meant:
        return True
    return same > 0 and same + len(meant) > 3 and (typed[1:] in (meant, meant[1:]) or typed == meant[1:])
