"""Opens the folder or the archive that holds a class's work."""

import contextlib
import zipfile
from collections.abc import Iterator
from pathlib import Path

from grader.base import File, UsageError, file_on_disk
from grader.base.archives import DAMAGE, zip_members
from grader.intake.files.folders import list_folder
from grader.intake.files.screening import is_archive
from grader.intake.files.unpacking import Unpacker, screened
from grader.model import Course


@contextlib.contextmanager
def open_download(path: Path, course: Course) -> Iterator[list[File]]:
    """The files can be read only until the block ends."""
    if path.is_file() and is_archive(path.name):
        with _open_archive(path, course) as files:
            yield files
    elif path.is_file():
        yield [file_on_disk(str(path), path.name, path.stat().st_size)]
    elif path.is_dir() and path.resolve() == course.root.resolve():
        raise UsageError(
            f"{path} is the course itself. Give the folder or the zip that holds the students' work."
        )
    elif path.is_dir():
        files = list_folder(str(path), course.legacy_encoding)
        if len(files) == 1 and files[0].refusal and not files[0].path:
            raise UsageError(files[0].refusal)
        yield files
    else:
        raise UsageError(f"There is no {path}. Give the folder or the zip that holds the students' work.")


@contextlib.contextmanager
def _open_archive(path: Path, course: Course) -> Iterator[list[File]]:
    if not path.name.lower().endswith(".zip"):
        files = Unpacker(course.legacy_encoding).unpacked(
            [file_on_disk(str(path), path.name, path.stat().st_size)]
        )
        if files[0].path == path.name:
            raise UsageError(f"{path} cannot be read. Unpack it (7-Zip can), and grade the folder.")
        yield [file.moved(file.path.partition("/")[2]) for file in files]
        return
    try:
        archive = zipfile.ZipFile(path)
    except DAMAGE as error:
        reason = error.strerror if isinstance(error, OSError) else None
        raise UsageError(
            f"{path} cannot be read: {reason or 'it is cut short, or no zip'}. Download it again."
        ) from error
    with archive:
        files = list(map(screened, zip_members(archive, course.legacy_encoding, path.name)))
        refusals = {file.refusal for file in files if file.name}
        if len(refusals) == 1 and None not in refusals:
            raise UsageError(f"{refusals.pop()} Unpack it yourself, and grade the folder.")
        yield files
