"""Decides whether a job may be a fork of the waiting interpreter, and spares it work done before."""

from __future__ import annotations

import re
import sys

from grader.model.language import PYTHON
from grader.model.program import Program
from grader.model.run import Job

# Slow to import, common in students' programs, and free of state that a fork would spoil.
PRELOADABLE = (
    *("collections.abc", "copy", "dataclasses", "datetime", "decimal", "enum", "fractions", "functools"),
    *("heapq", "itertools", "json", "math", "operator", "random", "re", "statistics", "string", "typing"),
)
MAX_CALLS = 1000
IMPORT = re.compile(rb"^(?:from +(\w+)|import +([\w., ]+))", re.MULTILINE)


class WarmMemory:
    """Code that children compiled before any program ran. To us it is only bytes."""

    def __init__(self) -> None:
        self.program: Program | None = None
        self.code = b""
        self.calls: dict[tuple[str, str], bytes] = {}
        self.preloaded: list[str] = []

    def prepare(self, job: Job) -> bool:
        """Whether the job can start warm."""
        if not can_start_warm(job):
            return False
        if job.program is not self.program:
            self.program, self.code = job.program, b""
            self.preloaded = sorted({*self.preloaded, *modules_to_preload(job)})
        return True

    def recall(self, job: Job) -> tuple[bytes, tuple[str, str] | bytes | None]:
        """The last two arguments of `WarmPython.load`."""
        if job.call is None:
            return self.code, None
        return self.code, self.calls.get((job.setup, job.call), (job.setup, job.call))

    def keep(self, job: Job, fresh: bytes) -> None:
        end_of_code = 4 + int.from_bytes(fresh[:4], "little")
        self.code = fresh[4:end_of_code] or self.code
        if job.call is not None and fresh[end_of_code:] and len(self.calls) < MAX_CALLS:
            self.calls[job.setup, job.call] = fresh[end_of_code:]


def can_start_warm(job: Job) -> bool:
    if job.program.language.id != PYTHON.id or job.hash_seed != 0:
        return False
    # The server may have loaded the standard module that such a file is meant to replace.
    parts = (part for name in (*job.program.files, *job.files) for part in name.split("/"))
    return not any(part.removesuffix(".py") in sys.stdlib_module_names for part in parts)


def modules_to_preload(job: Job) -> list[str]:
    """A guess is enough: a module that is missed is imported by the program as usual."""
    lines = IMPORT.findall(job.program.source + b"\n" + job.setup.encode())
    named = {word for line in lines for word in re.findall(rb"\w+", b" ".join(line))}
    return [module for module in PRELOADABLE if module.partition(".")[0].encode() in named]
