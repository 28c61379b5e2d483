"""Decides whether a job may be a fork of the waiting interpreter, and what that should load first."""

import re
import sys

from grader.model import PYTHON, Job

# Slow to import, common in students' programs, and free of state that a fork would spoil.
PRELOADABLE = (
    *("collections", "collections.abc", "copy", "dataclasses", "datetime", "decimal", "enum", "fractions"),
    *("functools", "heapq", "itertools", "json", "math", "operator", "random", "re", "statistics"),
    *("string", "typing"),
)
IMPORT = re.compile(rb"^(?:from +([\w.]+)|import +([\w., ]+))", re.MULTILINE)


def can_start_warm(job: Job) -> bool:
    if job.program.language.id != PYTHON.id or job.hash_seed != 0:
        return False
    # Only the interpreter's own shutdown calls finalizers exactly when it would.
    if any(b"__del__" in source for source in (*job.program.files.values(), *job.files.values())):
        return False
    # The server may have loaded the standard module that such a file is meant to replace.
    parts = (part for name in (*job.program.files, *job.files) for part in name.split("/"))
    return not any(part.removesuffix(".py") in sys.stdlib_module_names for part in parts)


def modules_to_preload(job: Job) -> tuple[str, ...]:
    """A guess is enough: a module that is missed is imported by the program as usual."""
    lines = IMPORT.findall(b"\n".join([job.program.source, *map(str.encode, job.request)]))
    named = {word for line in lines for word in re.findall(rb"[\w.]+", b" ".join(line))}
    return tuple(module for module in PRELOADABLE if module.encode() in named)
