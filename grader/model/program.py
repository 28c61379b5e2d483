"""Students' work, references, mistakes, mutants, generators and checkers are all programs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from grader.model.language import Language
from grader.model.record import Record


@dataclass(frozen=True, eq=False, repr=False)
class Program(Record):
    """The files of one program, held in memory."""

    language: Language
    entry: str
    """The file to start; a key of `files`."""
    files: Mapping[str, bytes]
    """Contents by relative path, with `/` between folders."""

    @property
    def source(self) -> bytes:
        return self.files[self.entry]
