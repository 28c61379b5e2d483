"""Follows a main file's imports, includes and uses to the program's own files."""

import posixpath
import re
import sys
from collections.abc import Callable, Iterable, Sequence

from grader.base import File
from grader.intake.files.screening import require_program_size
from grader.intake.files.sources import C_FAMILY, SourceFile
from grader.intake.matching.inventory import Inventory
from grader.model import PYTHON

_INCLUDE = r'(?m)^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)"'
_REQUIRE = r"""(?:\brequire\s*\(|\bimport\s*\(?|\bfrom)\s*["'`](\.{1,2}/[^"'`\n]+)["'`]"""
_NODE_ENDINGS = ("", ".js", ".mjs", ".cjs", ".json")


class Parts:
    """Each file goes where the program looks for it, whatever a download or an editor's settings did.

    Of several copies the nearest is taken, or `preferred`. Raises `Refused`.
    """

    def __init__(
        self, entry: SourceFile, files: Inventory, may_come: Callable[[File], bool], preferred: str = ""
    ) -> None:
        """`may_come` tells the files that may be this program's although it does not ask for them."""
        self.entry, self.files, self.may_come, self.preferred = entry, files, may_come, preferred
        self.placed = {entry.proper_path: entry.file}
        self.sources = [entry]
        self.rivals: dict[str, str] = {}
        """The copies that were passed over, each with the one that was taken."""
        self.moved_folders: dict[str, str] = {}
        """Where the rest of a module's folder goes, if the module does not stay where it lay."""
        self._followed = 0
        self._packages: dict[str, str] = {}
        self._linkable = sorted(
            (source for source in files.sources if source.links_with(entry)),
            key=lambda s: (
                s.file.path != preferred,
                s.module not in entry.words,
                self._distance(s.file, entry),
            ),
        )
        self._follow()

    @property
    def paths(self) -> set[str]:
        """As handed in."""
        return {file.path for file in self.placed.values()}

    @property
    def unlinked(self) -> list[SourceFile]:
        """What else the compiler could be given, the nearest first."""
        paths = self.paths
        return [source for source in self._linkable if source.file.path not in paths]

    def link_likely(self) -> None:
        """Operators, overloads and static members are called by no name that tells their file."""
        headers = {name.casefold() for part in self.sources for name in _included_names(part)}
        language, home = self.entry.language.id, self.entry.file.folder
        for source in self.unlinked if language != "java" else ():
            if language in C_FAMILY:
                is_likely = bool(headers.intersection(map(str.casefold, _included_names(source)))) or (
                    not source.defines and any("extern" in part.uses for part in self.sources)
                )
            else:  # Nothing is known about a language that the teacher added.
                is_likely = source.file.path.startswith(home)
            if is_likely and self.may_come(source.file):
                self.link([source], despite_clashes=language not in C_FAMILY)

    def add_submitted(self, name: str) -> None:
        """A source that the teacher asks for is the program's own, even if nothing seems to use it."""
        copies = self.files.called(name)
        if not copies or self.paths.intersection(file.path for file in copies):
            return
        file = self.choose(copies, self.entry, self.entry.file.folder + name)
        if self.entry.language.id not in (PYTHON.id, "javascript"):
            self.link(source for source in self.unlinked if source.file is file)
        elif name.endswith(self.entry.extension) and file.path.startswith(self.entry.file.folder):
            self._add(file.folder + name, file)
            self._follow()

    def link(self, sources: Iterable[SourceFile], despite_clashes: bool = False) -> None:
        for source in sources:
            if source.file.path not in self.paths and (despite_clashes or not self._note_clash(source)):
                self._add_compiled(source)
                self._follow()

    def choose(self, copies: Sequence[File], user: SourceFile, wanted: str) -> File:
        """A file at the `wanted` path has no rivals but those that a download renamed."""
        folder = wanted[: wanted.rfind("/") + 1]
        copies = [file for file in copies if file.folder == folder] or copies
        best, *others = sorted(copies, key=lambda file: self._distance(file, user))
        self.rivals |= {other.path: best.path for other in others}
        return best

    def _distance(self, file: File, user: SourceFile) -> tuple[object, ...]:
        is_spoken_of = user.words.issuperset(re.findall(r"\w+", file.folder)[-1:])
        is_beside = file.folder == user.file.folder
        return (
            file.path != self.preferred,
            not self.may_come(file),
            not is_beside,
            not is_spoken_of,
            len(file.path),
        )

    def _follow(self) -> None:
        while self._followed < len(self.sources):
            part = self.sources[self._followed]
            self._followed += 1
            if part.language.id == PYTHON.id:
                self._follow_imports(part)
            elif part.language.id == "javascript":
                for written in re.findall(_REQUIRE, part.text):
                    self._follow_path(part, written, _NODE_ENDINGS)
            else:
                for written in re.findall(_INCLUDE, part.text):
                    self._follow_path(part, written, ("",))
                self._follow_uses(part)

    def _add(self, path: str, file: File) -> None:
        if path not in self.placed and file is not self.entry.file:
            self.placed[path] = file
            require_program_size(self.placed.values())
            self.sources.append(SourceFile(file.moved(path), self.entry.language, self.entry.extension))

    def _follow_path(self, user: SourceFile, written: str, endings: Sequence[str]) -> None:
        path = posixpath.normpath(user.file.folder + written.replace("\\", "/"))
        if path.startswith(("../", "/")):
            return
        if index := [file for file in self.files.called("index.js") if file.folder == f"{path}/"]:
            self._add(f"{path}/index.js", index[0])
        for wanted in (path + ending for ending in endings):
            if copies := self.files.called(posixpath.basename(wanted)):
                self._add(wanted, self.choose(copies, user, wanted))
                return

    def _follow_imports(self, user: SourceFile) -> None:
        home = self.entry.file.folder
        for name in sorted(user.uses):
            # A stray `random.py` hides the standard one only from beside the main file.
            is_standard = name in sys.stdlib_module_names
            modules = [
                file
                for file in self.files.called(f"{name}.py")
                if file.name.startswith(name) and (file.folder == home or not is_standard)
            ]
            packages = [
                f for f in self.files.packages.get(name, ()) if f == f"{home}{name}/" or not is_standard
            ]
            if packages and not any(file.folder == home for file in modules):
                nearest = min(packages, key=lambda folder: (not folder.startswith(home), len(folder)))
                self._packages[nearest] = self._place_of(nearest.removesuffix(f"{name}/")) + f"{name}/"
            if (modules and f"{home}{name}/" not in packages) or any(f.folder == home for f in modules):
                file = self.choose(modules, user, f"{home}{name}.py")
                self._add(f"{self._place_of(file.folder)}{name}.py", file)
        for folder, place in self._packages.items():
            for source in sorted(self.files.sources, key=lambda source: len(source.file.path)):
                name = source.stem if source.stem in user.words else source.module
                is_member = source.extension == ".py" and source.file.path.startswith(folder)
                if is_member and (name in user.words or name == "__init__"):
                    self._add(f"{place}{source.file.folder[len(folder) :]}{name}.py", source.file)

    def _place_of(self, folder: str) -> str:
        """An editor puts folders on Python's path, and `../lib` would lead out of the run's directory."""
        home = self.entry.file.folder
        if folder == home or (folder.startswith(home) and any("sys.path" in s.text for s in self.sources)):
            return folder
        self.moved_folders[folder] = home
        return home

    def _follow_uses(self, user: SourceFile) -> None:
        for source in self.unlinked:
            wanted = source.defines & user.uses
            is_new = wanted and wanted.difference(*(part.defines for part in self.sources))
            if is_new or source.file.path == self.preferred:
                self._add_compiled(source)
            elif wanted:
                self._note_clash(source)

    def _add_compiled(self, source: SourceFile) -> None:
        original = source.file.folder + source.module + source.extension
        is_free = source.language.id == "java" and original not in self.placed
        self._add(original if is_free else source.proper_path, source.file)

    def _note_clash(self, source: SourceFile) -> bool:
        """Whether it is another version of a file that is already taken."""
        for part, file in zip(self.sources, self.placed.values(), strict=True):
            is_alike = source.stem.startswith(part.module) and not (source.signatures or part.signatures)
            if file.name.lower().endswith(source.extension) and (
                is_alike or source.signatures & part.signatures
            ):
                if part is not self.entry:
                    self.rivals[source.file.path] = file.path
                return True
        return False


def _included_names(source: SourceFile) -> list[str]:
    return [re.split(r"[/\\]", written)[-1] for written in re.findall(_INCLUDE, source.text)]
