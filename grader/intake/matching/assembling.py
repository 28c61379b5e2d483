"""Makes a program of a main file and those of its neighbours that it needs.

The others stay out: another exercise's file must not break this one's rules, or its build.
"""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.base import File
from grader.intake.files.screening import portable_path, require_program_size
from grader.intake.files.sources import C_FAMILY, SourceFile, text_of
from grader.model import Exercise, Program

_DATA_EXTENSIONS = (".txt", ".csv", ".tsv", ".json", ".dat", ".in")
_OPENS_FILES = r"open\s*\(|fstream|File|\bPaths?\b|listdir|glob|require\(.\."
_INCLUDE = r'(?m)^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)"'


class Assembly(NamedTuple):
    program: Program
    used: frozenset[str]
    """The paths, as handed in, of the files that it is made of."""


def assemble(
    entry: SourceFile, sources: Sequence[SourceFile], others: Sequence[File], exercise: Exercise
) -> Assembly:
    """`sources` and `others` are the rest of the same student's files. Raises `Refused`."""
    require_program_size([entry.file])
    entry_path = entry.file.folder + entry.stem + entry.extension
    placed = {entry_path: entry.file}
    if others or any(source is not entry for source in sources):
        parts = _parts(entry, sources, others, placed)
        text = "\n".join(part.text for part in parts)
        for path, file in _data_files(text, _common_folder(placed), others, exercise):
            placed.setdefault(path, file)
        require_program_size(placed.values())
    start = len(_common_folder(placed))
    files: dict[str, bytes] = {}
    taken: set[str] = set()
    for path, file in placed.items():
        path = portable_path(path[start:])
        if path.casefold() not in taken:
            taken.add(path.casefold())
            files[path] = entry.data if file is entry.file else file.read()
    used = frozenset(file.path for file in placed.values())
    return Assembly(Program(entry.language, next(iter(files)), files), used)


def _parts(
    entry: SourceFile, sources: Sequence[SourceFile], others: Sequence[File], placed: dict[str, File]
) -> list[SourceFile]:
    """Follows imports, includes and uses from `entry`, adding each file to `placed`."""
    waiting = [source for source in sources if source.language == entry.language and source is not entry]
    # A `helper.txt` was no module on the student's computer either.
    waiting = [source for source in waiting if entry.is_pasted or not source.is_pasted]
    # Of a file and its copy, or of two in different folders, the nearer one is met first.
    waiting.sort(key=lambda s: (s.file.folder != entry.file.folder, s.stem != s.module, len(s.file.path)))
    parts = [entry]
    for part in parts:
        if entry.language.id in C_FAMILY:
            for path, file in _included(part, [*others, *(source.file for source in sources)]):
                if path not in placed:
                    placed[path] = file
                    require_program_size(placed.values())
                    parts.append(SourceFile(file.moved(path), entry.language, ""))
        for source in waiting[:]:
            if _is_needed(source, part, parts):
                waiting.remove(source)
                name = source.stem if source.stem in part.text else source.module
                path = source.file.folder + _as_spelled(name, part) + source.extension
                if placed.setdefault(path, source.file) is source.file:
                    require_program_size(placed.values())
                    parts.append(source)
    return parts


def _is_needed(source: SourceFile, user: SourceFile, parts: Sequence[SourceFile]) -> bool:
    entry = parts[0]
    is_below = source.file.path.startswith(entry.file.folder)
    language = entry.language.id
    if language == "python":
        package, slash, _ = source.file.path[len(entry.file.folder) :].partition("/")
        is_on_path = not slash or "sys.path" in user.text
        is_in_package = bool(slash) and package in user.uses
        return is_below and (is_in_package or (is_on_path and bool(source.defines & user.uses)))
    if language == "javascript":
        return bool(source.defines & user.uses)
    if language not in (*C_FAMILY, "java"):
        return is_below
    require_program_size([source.file])
    if language in C_FAMILY:
        if source.can_start:
            return False
        is_header = user.extension == ""
        if (is_header and user.stem == source.module) or (not source.defines and "extern" in user.uses):
            return True
    return bool((source.defines & user.uses).difference(*(part.defines for part in parts)))


def _as_spelled(name: str, user: SourceFile) -> str:
    """Node on Windows finds `helper.js` when asked for `./Helper`."""
    if user.language.id != "javascript":
        return name
    found = re.search(rf"""(?<=/){re.escape(name)}(?=[."'`])""", user.text, re.IGNORECASE)
    return found[0] if found else name


def _included(part: SourceFile, files: Sequence[File]) -> Iterator[tuple[str, File]]:
    """Each header goes where the `#include` looks for it, whatever include path the student's editor set."""
    for written in re.findall(_INCLUDE, part.text):
        path = posixpath.normpath(part.file.folder + written.replace("\\", "/"))
        name = posixpath.basename(path).casefold()
        found = [file for file in files if _original_name(file.name).casefold() == name and not file.refusal]
        if found and not path.startswith(("../", "/")):
            yield path, min(found, key=lambda file: (file.path != path, len(file.path)))


def _original_name(name: str) -> str:
    return re.sub(r"( ?\(\d+\)|-\d{1,2})(?=\.\w+$)", "", name)


def _data_files(
    text: str, root: str, others: Sequence[File], exercise: Exercise
) -> Iterator[tuple[str, File]]:
    """Those that the program names and, if it may work names out, every small one of a usual kind."""
    # A file left from the student's own run must not stand in for a case's input or the program's output.
    reserved = {name.casefold() for case in exercise.cases for name in (*case.files, *case.output_files)}
    opens_files = others and re.search(_OPENS_FILES, text)
    room = 1024 * 1024
    for file in sorted(others, key=lambda file: len(file.path)):
        if file.refusal or not file.path.startswith(root) or not file.name:
            continue
        named = None if file.name in text else re.search(re.escape(_original_name(file.name)), text, re.I)
        path = file.folder + named[0] if named else file.path
        if path[len(root) :].casefold() in reserved:
            continue
        is_named = re.search(rf"""["'`/\\]{re.escape(posixpath.basename(path))}["'`]""", text)
        if is_named or (file.name == "package.json" and b'"type"' in _small(file)):
            yield path, file
        elif opens_files and file.name.lower().endswith(_DATA_EXTENSIONS) and file.size <= room:
            room -= max(file.size, 16 * 1024)
            yield file.path, file


def _small(file: File) -> bytes:
    require_program_size([file])
    return file.read()


def _common_folder(placed: dict[str, File]) -> str:
    common = posixpath.commonprefix(list(placed))
    return common[: common.rfind("/") + 1]


def mentioned_words(program: Program) -> set[str]:
    return {word for data in program.files.values() for word in re.findall(r"[\w-]+", text_of(data))}
