"""Finds the teacher's programs: references, starters, checkers, generators and known mistakes."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from grader.base import MIB, Refused, decode_text, quoted, suggestion
from grader.base.notebook_scripts import MAX_NOTEBOOKS_MIB
from grader.base.yaml.nodes import Node
from grader.course.storage import Storage, Unreadable, files_below
from grader.model import Exercise, Language, Program, decoded_program, language_of

MAX_PROGRAM_FILE_BYTES = 16 * MIB
MAX_PROGRAM_FILES = 200
_MENTIONS = (
    r'(?m)^[ \t]*(?:#[ \t]*include[ \t]*["<]([^">\n]+)|from[ \t]+(\w+)|import[ \t]+([\w \t,.]+))'
    r"""|["']\./([^"'\n]+)["']"""
)


class ProgramFinder:
    """Its methods raise `Unreadable`."""

    def __init__(self, storage: Storage, languages: Sequence[Language]) -> None:
        self.storage = storage
        self.languages = languages

    def names_for(self, folder: str, exercise_id: str) -> list[str]:
        """The files in `folder` that are named for the exercise, or else the folder that is."""
        listing = self.storage.listing(folder)
        wanted = exercise_id.lower()
        files = [
            name
            for name, is_folder in listing.items()
            if not is_folder
            and name.lower().rpartition(".")[0] == wanted
            and language_of(name, self.languages)
        ]
        return _scripts_first(files) or [
            name for name, is_folder in listing.items() if is_folder and name.lower() == wanted
        ]

    def read(self, path: str, start: str = "") -> Program:
        """A whole folder, which begins at `start` if it has that; or one file and the siblings it uses."""
        folder, name = posixpath.split(path)
        listing = self.storage.listing(folder)
        if name not in listing:
            raise Unreadable(f"does not exist.{suggestion(name, listing)}".removesuffix("."))
        if listing[name]:
            names = files_below(self.storage, path, MAX_PROGRAM_FILES)
            files = {name: self._read_file(f"{path}/{name}") for name in names}
            entry = main_file(files, name, self.languages, start)
            if entry is None:
                raise Unreadable("has no clear main file. Call it `main`, with its language's extension")
        else:
            files, entry = self._read_with_siblings(folder, name), name
        language = language_of(entry, self.languages)
        if language is None:
            known = " ".join(extension for language in self.languages for extension in language.extensions)
            raise Unreadable(f"is in no language that this course knows ({known})")
        notebook = files[entry] if _is_notebook(entry) and path.startswith("starter/") else b""
        if _is_notebook(entry):
            files, entry = _with_scripts(files, entry), _script_name(entry)
        program = decoded_program(language, entry, files, self.storage.legacy_encoding)
        # No rule about encodings applies to the teacher.
        return replace(program, misencoded={}, notebook=notebook)

    def _read_with_siblings(self, folder: str, entry: str) -> dict[str, bytes]:
        listing = self.storage.listing(folder)
        extension = posixpath.splitext(_script_name(entry))[1]
        files: dict[str, bytes] = {}
        names = [entry]
        for name in names:
            files[name] = self._read_file(posixpath.join(folder, name))
            code = _script(files[name], name) if _is_notebook(name) else files[name]
            for mention in _mentioned(decode_text(code, self.storage.legacy_encoding).text):
                # A header brings the source file of the same name.
                source = posixpath.splitext(mention)[0] + extension
                module = mention + extension
                if _is_notebook(name) and module not in listing:
                    module = f"{mention}.ipynb"
                for sibling in (mention, source) if mention in listing else (module,):
                    if listing.get(sibling) is False and sibling not in names:
                        names.append(sibling)
        return files

    def _read_file(self, path: str) -> bytes:
        try:
            return self.storage.read(
                path, MAX_NOTEBOOKS_MIB * MIB if _is_notebook(path) else MAX_PROGRAM_FILE_BYTES
            )
        except Unreadable as error:
            raise Unreadable(f"cannot be used: {quoted(path)} {error}") from error


def _is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def _script_name(name: str) -> str:
    return f"{name.rpartition('.')[0]}.py" if _is_notebook(name) else name


def _scripts_first(names: list[str]) -> list[str]:
    """A notebook beside a program is the teacher's sketch, unless the exercise names it."""
    return [name for name in names if not _is_notebook(name)] or names


def _script(notebook: bytes, name: str) -> bytes:
    from grader.base.notebooks import notebook_script

    try:
        return notebook_script(notebook, name)
    except Refused as refused:
        raise Unreadable(f"cannot be used: {str(refused).partition('. ')[0]}") from None


def _with_scripts(files: Mapping[str, bytes], entry: str) -> dict[str, bytes]:
    """A script of the same name stays, unless it is the entry's."""
    plain = {name: data for name, data in files.items() if not _is_notebook(name)}
    notebooks = (name for name in files if name == entry or _script_name(name) not in plain)
    return plain | {_script_name(name): _script(files[name], name) for name in notebooks}


def _mentioned(source: str) -> list[str]:
    mentions = ("".join(groups) for groups in re.findall(_MENTIONS, source))
    return [words[0] for mention in mentions for part in mention.split(",") if (words := part.split())]


def with_file_names(
    exercise: Exercise, fields: Mapping[str, Node], languages: Sequence[Language]
) -> Exercise:
    """Reads `entry` and `submit`."""
    entry = fields["entry"].text() if "entry" in fields else ""
    submit = fields["submit"].words() if "submit" in fields else ()
    for key, name in (*(("submit", name) for name in submit), *([("entry", entry)] if entry else [])):
        if "\\" in name or "*" in name or {"", ".", ".."}.intersection(name.split("/")):
            fields[key].fail(f"{quoted(name)} must name one file in the student's folder, as in src/main.py.")
    if entry and not language_of(entry, languages):
        fields["entry"].fail(f"{quoted(entry)} must end in a known language's extension, as in main.py.")
    return replace(exercise, entry=entry, submit=submit)


def main_file(
    files: Mapping[str, bytes], folder_name: str, languages: Sequence[Language], start: str = ""
) -> str | None:
    sources = [name for name in files if language_of(name, languages)]
    for candidates in (
        [name for name in sources if f"/{name}".endswith(f"/{start}")],
        [name for name in sources if name.rpartition(".")[0].lower() in ("main", "__main__")],
        [name for name in sources if name.rpartition(".")[0].lower() == folder_name.lower()],
        [name for name in sources if name == "__init__.py"],
        sources,
        [name for name in sources if re.search(rb"\bmain\s*\(|__main__", files[name])],
    ):
        if len(found := _scripts_first(candidates)) == 1:
            return found[0]
    return None
