"""The one place that decides what is written where. Nothing that the course or a student owns is touched."""

import contextlib
import os
import re
import zipfile
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from grader.base import UsageError, say
from grader.base.archives import FEEDBACK_MARK
from grader.base.atomic_files import write_atomically
from grader.course import files_of_course
from grader.gradebook import DECISIONS_FILE
from grader.model import HEADERS, Course, language_of

FORMAT_BY_ENDING = {
    ".txt": "table",
    ".json": "json",
    ".csv": "csv",
    ".md": "markdown",
    ".html": "html",
    ".htm": "html",
    ".xlsx": "xlsx",
    ".xml": "junit",
    ".zip": "zip",
}
_OWN_NAMES = (
    "testcases",
    "reference",
    "starter",
    "submissions",
    "schemas",
    ".grader",
    "grader.yaml",
    "grader.yml",
    "README.md",
    DECISIONS_FILE,
)
_WORK_ENDINGS = (".yaml", ".yml", *HEADERS)
"""With those of the course's languages: files that somebody wrote, wherever they lie."""


class Output(NamedTuple):
    path: Path | None
    """`None` is standard output."""
    format: str


class Outputs:
    """Checks each place before any work is done, and again as it writes."""

    def __init__(self, course: Course, inputs: Iterable[Path] = ()) -> None:
        """`inputs` are the files and folders that the command reads beside the course."""
        self._course = course
        self._owned = [*inputs, *(course.root / name for name in _OWN_NAMES), *course.readable]
        self._owned += [course.root] if course.root.is_file() else []

    def plan(self, path: Path | None, format_name: str | None, formats: Sequence[str]) -> Output:
        """Without a format the name's ending chooses among `formats`, and on the screen the first does."""
        if path is None or (str(path) == "-" and "zip" not in formats):
            return Output(None, format_name or formats[0])
        endings = {ending: name for ending, name in FORMAT_BY_ENDING.items() if name in formats}
        if (format_name := format_name or endings.get(path.suffix.lower())) is None:
            raise UsageError(
                say(
                    "Cannot tell what to write to {file}. End its name in: {endings}",
                    file=str(path),
                    endings=", ".join(endings),
                )
            )
        self.require_free(path)
        return Output(path, format_name)

    def write(self, path: Path, data: bytes) -> None:
        self.require_free(path)
        write_atomically(path, data)

    def remove(self, path: Path) -> None:
        self.require_free(path)
        try:
            path.unlink()
        except OSError as error:
            raise UsageError(f"Cannot remove {path}, which is outdated: {error.strerror}.") from None

    def require_free(self, path: Path, is_folder: bool = False) -> None:
        if self._is_owned(path):
            raise UsageError(
                say(
                    "Cannot write {file}: it belongs to the course or to a student. Choose another place.",
                    file=str(path),
                )
            )
        target = Path(os.path.realpath(path))
        if target.exists() and target.is_dir() != is_folder:
            if is_folder:
                raise UsageError(f"Cannot write {path}: it is not a folder.")
            raise UsageError(say("Cannot write {file}: it is a folder.", file=str(path)))
        if is_folder or target.is_file() or not path.exists():
            folder = next(place for place in (target, *target.parents)[not is_folder :] if place.exists())
            if not folder.is_dir():
                raise UsageError(
                    say("Cannot write {file}: {folder} is not a folder.", file=str(path), folder=str(folder))
                )
            if not os.access(folder, os.W_OK | os.X_OK):
                raise UsageError(
                    say(
                        "Cannot write {file}: you may not write in {folder}.",
                        file=str(path),
                        folder=str(folder),
                    )
                )

    def require_no_sheet(self, path: Path, format_name: str) -> None:
        """For our own table of scores, which must not take the place of a list that the teacher keeps."""
        kind = format_name.removesuffix("-semicolon")
        if path.is_file() and kind in ("csv", "xlsx") and _is_teachers_sheet(path):
            raise UsageError(
                f"Cannot write {path}: it is a sheet of yours. To fill in a copy of it, use: "
                f"--gradebook {path} -o filled.{kind}"
            )

    def require_publishable(self, folder: Path) -> None:
        """For a folder that will be put on the web as a whole."""
        if self._course.root.is_dir() and self._course.root.resolve().is_relative_to(folder.resolve()):
            raise UsageError(f"Publishing {folder} could give away the course's private files. Try: -o site")
        self.require_free(folder, is_folder=True)

    def _is_owned(self, path: Path) -> bool:
        # A link may lead into an owned place, or lie in one and lead out.
        ways = {
            Path(os.path.realpath(path)),
            Path(os.path.realpath(path.parent), path.name),
            Path(os.path.abspath(path)),
        }
        root = _identity(self._course.root)
        for way in ways:
            # What holds the whole course, as a linked folder of references may, does not own its inside.
            above = takewhile(lambda place: place != root, map(_identity, way.parents))
            if not self._owned_places.isdisjoint([_identity(way), *above]):
                return True
        if not path.is_file():
            return False
        names = [way.name.lower().removesuffix(".txt") for way in ways]
        is_work = any(
            name.endswith(_WORK_ENDINGS) or language_of(name, self._course.languages) for name in names
        )
        return is_work or _identity(path) in self._course_files or self._is_handed_in(path)

    def _is_handed_in(self, file: Path) -> bool:
        """Work that this command does not read: a download, or a file in a student's folder in the course."""
        if file.suffix.lower() == ".zip" and zipfile.is_zipfile(file):
            with zipfile.ZipFile(file) as archive:
                is_published = {"grader.yaml", "run_autograder"} & {*archive.namelist()}
                return not is_published and archive.comment != FEEDBACK_MARK
        folder, course = file.resolve().parent, self._course
        if course.root.resolve() not in folder.parents:
            return False
        programs = (each for each in folder.iterdir() if language_of(each.name, course.languages))
        names = tuple(os.fsencode(each.name) for each in programs if each.stem in course.exercise_ids)
        with file.open("rb") as stream:
            title = stream.readline(1000).strip()
        # An earlier check's results are no work.
        return bool(names) and not (title.endswith(names) or title.startswith(b'{"format"'))

    @cached_property
    def _owned_places(self) -> set[object]:
        return set(map(_identity, self._owned))

    @cached_property
    def _course_files(self) -> set[object]:
        return set(map(_identity, files_of_course(self._course.root)))


def _identity(path: Path) -> object:
    """Equal for two names of one file, also where letter case does not count."""
    with contextlib.suppress(OSError):
        if (status := path.stat()).st_ino:
            return status.st_dev, status.st_ino
    return os.path.realpath(path).casefold()


def _is_teachers_sheet(path: Path) -> bool:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as workbook:
            titles = [workbook.read(name) for name in workbook.namelist() if name == "xl/workbook.xml"]
        return not {*re.findall(rb'<sheet [^>]*?name="([^"]*)"', b"".join(titles))} <= {b"Scores", b"Notes"}
    lines = path.read_bytes().splitlines()
    return bool(
        lines[1:] and re.search(rb"[,;\t]", lines[0]) and not re.search(rb"id[,;]name[,;]status", lines[0])
    )
