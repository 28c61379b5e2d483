"""Makes a program of a main file: its own `parts`, and around them the rest of the student's folder."""

import contextlib
import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from grader.base import MIB, File, Message, Refused, say
from grader.intake.files.screening import MAX_PROGRAM_MIB, portable_path, require_program_size, too_large
from grader.intake.files.sources import SourceFile
from grader.intake.matching.inventory import Inventory
from grader.intake.matching.parts import Parts
from grader.model import HEADERS, PYTHON, Exercise, Program

# Every run writes the folder anew, so more than this comes along only if the program fails without it.
_USUAL_ROOM = MIB
_LEAST_SIZE = 8 * 1024
_MOST_ADDED = 30
"""Of the sources that nothing seems to use, to a build that fails without them."""
# What an earlier build left must not stand in for the sources.
_BUILT = (".class", ".pyc", ".pyd", ".so", ".o", ".gch", ".exe", "grader-program")
_OPENS_FILES = r"open\s*\(|fstream|File|\bPaths?\b|listdir|scandir|walk|glob|read_|load|import_|__import__"
_QUOTED = r"""["'`]([^"'`\n]{1,200})(?=["'`])"""


class Assembly(NamedTuple):
    programs: list[Program]
    """The likeliest first, then the same work linked or laid out in other ways."""
    used: set[str]
    """The paths, as handed in, of the files that it asks for."""
    rivals: Mapping[str, str] = {}
    """The copies that were passed over, each with the one that was taken."""
    opens_files: bool = False
    doubt: Message | None = None
    """Why it may fail here although it works at home."""


def assemble(
    entry: SourceFile,
    files: Inventory,
    exercise: Exercise,
    may_come: Callable[[File], bool],
    preferred: str = "",
) -> Assembly:
    """See `Parts` for the arguments. Raises `Refused`."""
    if len(files.sources) + len(files.others) == 1:
        name = portable_path(entry.stem + entry.extension)
        return Assembly([Program(entry.language, name, {name: entry.data})], {entry.file.path})
    parts = Parts(entry, files, may_come, preferred)
    other_builds = []
    if parts.unlinked:
        other_builds.append(_Layout(parts, exercise).program(_USUAL_ROOM))
        parts.link_likely()
    for name in exercise.submit:
        parts.add_submitted(posixpath.basename(name))
    layout = _Layout(parts, exercise)
    programs = [layout.program(_USUAL_ROOM)]
    used, rivals = parts.paths | {file.path for file in layout.named.values()}, dict(parts.rivals)
    if layout.opens_files and any(case.files for case in exercise.cases):
        programs.append(layout.program(0))  # It may read every file that it finds.
    if layout.opens_files:
        programs.append(layout.program(MAX_PROGRAM_MIB * MIB))
    doubt = layout.doubt if layout.opens_files else None
    if layout.root and re.search(r"""["'/\\]\.\.["'/\\]|parent|pardir|dirname""", layout.text):
        programs.append(_Layout(parts, exercise, root="").program(MAX_PROGRAM_MIB * MIB))
    for despite_clashes in (False, True):
        if spare := [source for source in parts.unlinked if may_come(source.file)]:
            with contextlib.suppress(Refused):
                parts.link(spare[:_MOST_ADDED], despite_clashes)
                other_builds.append(_Layout(parts, exercise).program(_USUAL_ROOM))
    programs += other_builds
    distinct = [program for at, program in enumerate(programs) if program not in programs[:at]]
    return Assembly(distinct, used, parts.rivals if other_builds else rivals, layout.opens_files, doubt)


class _Layout:
    """The run's directory. It stands for `root`, by default the folder that holds all the sources."""

    def __init__(self, parts: Parts, exercise: Exercise, root: str | None = None) -> None:
        self.parts = parts
        self.root = _common_folder(*parts.placed) if root is None else root
        self.text = "\n".join(source.text for source in parts.sources)
        self.opens_files = bool(re.search(_OPENS_FILES, self.text))
        self.doubt: Message | None = None
        self._reserved = {name.casefold() for c in exercise.cases for name in (*c.files, *c.output_files)}
        language = parts.entry.language
        self._barred: tuple[str, ...] = _BUILT
        if language.id not in (PYTHON.id, "javascript"):
            # A compiler takes every source that it finds, so only those that are linked may be there.
            self._barred += (*language.extensions, *HEADERS, ".c")
        self._own = {path[len(self.root) :]: file for path, file in parts.placed.items()}
        self.named = {path: file for path, file in self._named() if self._is_allowed(path)}
        require_program_size({*self._own.values(), *self.named.values()})

    def program(self, room: int) -> Program:
        """With as many of the files that it does not ask for as fit in `room`, the smallest first."""
        directory = _Directory()
        for path, file in self._own.items():
            directory.put(path, file)
        own = len(directory.files)
        for path, file in self.named.items():
            directory.put(path, file)
        self.doubt = self._beyond_reach()
        for path, file in sorted(self._rest(), key=lambda pair: max(pair[1].size, _LEAST_SIZE)):
            if directory.has_place_for(path) and self._is_allowed(path):
                room -= max(file.size, _LEAST_SIZE)
                if room < 0:
                    self.doubt = too_large(file)
                    continue
                with contextlib.suppress(Refused):
                    directory.put(path, file)
        files = directory.files
        return Program(self.parts.entry.language, next(iter(files)), files, spare=tuple(files)[own:])

    def _asked_for(self) -> Iterator[tuple[str, File]]:
        """The data files whose names stand in quotes, each with its path as written."""
        parts, own = self.parts, self.parts.paths
        quoted = set(re.findall(_QUOTED, self.text))
        if parts.entry.language.id == "javascript":
            quoted.add("package.json")
        for written in sorted(quoted):
            path = posixpath.normpath(written.replace("\\", "/"))
            copies = [file for file in parts.files.called(posixpath.basename(path)) if file.path not in own]
            if copies and self._is_allowed(path):
                yield path, parts.choose(copies, parts.entry, parts.entry.file.folder + path)

    def _named(self) -> Iterator[tuple[str, File]]:
        for path, file in self._asked_for():
            # The student's editor may have started the program in a folder above it.
            yield file.folder[len(_common_folder(self.root, file.path)) :] + posixpath.basename(path), file
            if not re.match(r"\.\./|/|\w:", path):
                yield path, file

    def _beyond_reach(self) -> Message | None:
        above = next((file for path, file in self._asked_for() if path.startswith("../")), None)
        return above and say(
            "{file} lies above the program's folder, out of its reach here. Keep it beside the program.",
            file=above.path,
        )

    def _rest(self) -> Iterator[tuple[str, File]]:
        parts, root = self.parts, self.root
        files = list(filter(parts.may_come, (*(s.file for s in parts.files.sources), *parts.files.others)))
        own = parts.paths
        for folder, place in ((root, root), (parts.entry.file.folder, root), *parts.moved_folders.items()):
            for file in files:
                is_twice = file.path in own and (folder != root or not parts.moved_folders)
                may_hide = folder != place and file.name.endswith(".py") and file.folder == folder
                if file.path.startswith(folder) and not is_twice and not may_hide:
                    yield place[len(root) :] + file.path[len(folder) :], file

    def _is_allowed(self, path: str) -> bool:
        """A file left from the student's own run must not stand in for a case's input or output."""
        path = path.casefold()
        return not path.endswith(self._barred) and not any(
            f"/{path}".endswith(f"/{name}") or name.startswith(f"{path}/") or path.startswith(f"{name}/")
            for name in self._reserved
        )


class _Directory:
    """Files under names that every system can create side by side. The first to ask for a name has it."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self._is_folder: dict[str, bool] = {}

    def has_place_for(self, path: str) -> bool:
        *folders, name = _steps(path)
        return name not in self._is_folder and all(self._is_folder.get(each, True) for each in folders)

    def put(self, path: str, file: File) -> None:
        if self.has_place_for(path):
            self.files[portable_path(path)] = file.read()
            *folders, name = _steps(path)
            self._is_folder |= {**dict.fromkeys(folders, True), name: False}


def _steps(path: str) -> list[str]:
    names = portable_path(path).casefold().split("/")
    return ["/".join(names[: at + 1]) for at in range(len(names))]


def _common_folder(*paths: str) -> str:
    common = posixpath.commonprefix(paths)
    return common[: common.rfind("/") + 1]
