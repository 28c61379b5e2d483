"""Students' work, references, mistakes, mutants, generators and checkers are all programs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from grader.model.language import Language


@dataclass(frozen=True)
class Program:
    language: Language
    entry: str
    """The file to start; a key of `files`."""
    files: Mapping[str, bytes]
    """Contents by relative path, with `/` between folders."""

    @property
    def source(self) -> bytes:
        return self.files[self.entry]
