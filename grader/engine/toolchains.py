"""Finds each language's toolchain once."""

from __future__ import annotations

from grader.model.language import Language
from grader.running.toolchain import Toolchain, find_toolchain


class Toolchains:
    def __init__(self, python: str | None) -> None:
        self.python = python
        self.found: dict[Language, Toolchain] = {}

    def of(self, language: Language) -> Toolchain:
        """Raises `MissingToolchain`."""
        if language not in self.found:
            self.found[language] = find_toolchain(language, self.python)
        return self.found[language]
