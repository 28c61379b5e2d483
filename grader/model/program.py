"""Students' work, references, mistakes, mutants, generators and checkers are all programs."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.base import to_utf8
from grader.base.notebook_scripts import is_notebook_script
from grader.model.language import PYTHON, Language

HEADERS = (".h", ".hpp", ".hh")


@dataclass(frozen=True)
class Misencoded:
    """A source file whose encoding had to be assumed."""

    encoding: str
    as_saved: bytes


@dataclass(frozen=True)
class Program:
    """The files of one program, held in memory. Its sources are UTF-8: see `decoded_program`."""

    language: Language
    entry: str
    """The file to start; a key of `files`."""
    files: Mapping[str, bytes]
    """Contents by relative path, with `/` between folders."""
    misencoded: Mapping[str, Misencoded] = field(default_factory=dict)
    spare: tuple[str, ...] = ()
    """Those of `files` that only lie beside the program. Rules, reports and `similar` pass them by."""
    is_built: bool = False
    """Whether `files` hold what the compiler made."""
    notebook: bytes = b""
    """The entry as it was saved, where people are to get it with its text cells, as a starter."""
    text_cells: bytes = b""
    """What a student's notebook says beside its code. It is marked, and never run."""

    @property
    def source(self) -> bytes:
        return self.files[self.entry]

    @property
    def is_notebook(self) -> bool:
        """Then `source` is the script of its code cells."""
        return is_notebook_script(self.source)

    @property
    def as_saved(self) -> "Program":
        """To be written out, and not run."""
        if not self.notebook:
            return self
        entry = self.entry.removesuffix(".py") + ".ipynb"
        others = {name: data for name, data in self.files.items() if name != self.entry}
        return Program(self.language, entry, {entry: self.notebook, **others})

    @property
    def source_names(self) -> list[str]:
        """The entry, then its other files that are not data."""
        endings = self.language.extensions + HEADERS + ((".c",) if self.language.id == "cpp" else ())
        others = (name for name in self.files if name != self.entry and name.lower().endswith(endings))
        return [self.entry, *sorted(name for name in others if name not in self.spare)]


def decoded_program(
    language: Language,
    entry: str,
    saved: Mapping[str, bytes],
    legacy_encoding: str,
    spare: tuple[str, ...] = (),
) -> Program:
    """Every program that comes from outside is made here, so nothing further in meets an encoding."""
    files, misencoded = dict(saved), {}
    for name in Program(language, entry, saved).source_names:
        files[name], encoding = to_utf8(saved[name], legacy_encoding, language.id == PYTHON.id)
        if encoding and name not in spare:
            misencoded[name] = Misencoded(encoding, saved[name])
    return Program(language, entry, files, misencoded, spare)


def one_file_program(name: str, source: str, language: Language = PYTHON) -> Program:
    return Program(language, name, {name: source.encode()})
