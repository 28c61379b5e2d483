"""The directory that a program runs in: filled before each run, and emptied after it."""

import contextlib
import errno
import os
import stat
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping

from grader.running.harness.report import write_all
from grader.running.languages.launch import BINARY

# What an empty file or a folder is charged, so that their number is limited too.
ENTRY_SIZE = 16 * 1024
READ_FLAGS = getattr(os, "O_BINARY", 0) | getattr(os, "O_NOFOLLOW", 0)
WRITE_FLAGS = READ_FLAGS | os.O_WRONLY | os.O_CREAT | os.O_EXCL


class Workspace:
    def __init__(self, scratch_folder: str) -> None:
        self.path = os.path.realpath(os.path.join(scratch_folder, f"grader-{os.urandom(8).hex()}"))
        os.mkdir(self.path, 0o700)
        self.given_size = 0

    def fill(self, files: Mapping[str, bytes]) -> None:
        self.given_size = 0
        folders: set[tuple[str, ...]] = set()
        for name, content in files.items():
            parts = name.replace(os.sep, "/").split("/")
            if {"", ".."}.intersection(parts) or os.path.splitdrive(name)[0]:
                raise OSError(f"the file name {name!r} leads out of the program's directory")
            if len(parts) > 1:
                os.makedirs(os.path.join(self.path, *parts[:-1]), exist_ok=True)
                folders.update(tuple(parts[:depth]) for depth in range(1, len(parts)))
            descriptor = os.open(f"{self.path}/{name}", WRITE_FLAGS, 0o700 if name == BINARY else 0o600)
            try:
                write_all(descriptor, content)
            finally:
                os.close(descriptor)
            self.given_size += len(content) + ENTRY_SIZE
        self.given_size += len(folders) * ENTRY_SIZE

    def give_to(self, user: int | None) -> None:
        if user is not None and sys.platform != "win32":
            for name in (".", *(name for name, _ in self.entries())):
                os.lchown(f"{self.path}/{name}", user, user)

    def entries(self) -> Iterator[tuple[str, os.stat_result]]:
        """By relative name, parents first. Links are not followed, and what vanishes meanwhile is skipped."""
        names = os.listdir(self.path)
        for name in names:
            try:
                status = os.lstat(f"{self.path}/{name}")
                yield name, status
                if stat.S_ISDIR(status.st_mode) and not is_link(status):
                    names += [f"{name}/{child}" for child in os.listdir(f"{self.path}/{name}")]
            except (FileNotFoundError, NotADirectoryError):
                continue

    def files_within(self, allowance: int) -> dict[str, int] | None:
        """Each regular file's size; `None` if the directory has grown by more than the allowance."""
        room, sizes = allowance + self.given_size, {}
        try:
            for name, status in self.entries():
                room -= status.st_size + ENTRY_SIZE
                if room < 0:
                    break
                if stat.S_ISREG(status.st_mode):
                    sizes[name] = status.st_size
        except OSError as error:
            if error.errno in (errno.EMFILE, errno.ENFILE, errno.ENOMEM):
                raise
            # A folder too deep or too private to measure could hide anything.
            return None
        return sizes if room >= 0 else None

    def read(self, name: str, size: int) -> bytes:
        """A file that the program made unreadable counts as empty."""
        try:
            descriptor = os.open(f"{self.path}/{name}", READ_FLAGS)
        except PermissionError:
            return b""
        try:
            return os.read(descriptor, size)
        finally:
            os.close(descriptor)

    def empty(self) -> bool:
        """Whether that worked. If not, the workspace must not be used again."""
        try:
            for name in os.listdir(self.path):
                path = f"{self.path}/{name}"
                try:
                    os.unlink(path)
                except OSError:
                    remove_tree(path)
        except OSError:
            return False
        return True

    def remove(self) -> None:
        self.empty()
        with contextlib.suppress(OSError):
            os.rmdir(self.path)


def is_link(status: os.stat_result) -> bool:
    """Windows' junctions too."""
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) != 0


def remove_tree(root: str) -> None:
    """Unlike `shutil.rmtree`, copes with any depth and with folders that lack permissions."""
    pending = [root]
    while pending:
        path = pending.pop()
        status = os.lstat(path)
        if is_link(status):
            os.unlink(path)
            continue
        os.chmod(path, 0o700)
        if not stat.S_ISDIR(status.st_mode):
            os.unlink(path)
            continue
        for name in os.listdir(path):
            # Lifted beside the root, so that no path grows too long for the system.
            child, lifted = os.path.join(path, name), os.path.join(os.path.dirname(root), os.urandom(8).hex())
            if stat.S_ISDIR(os.lstat(child).st_mode):
                os.chmod(child, 0o700)
            os.rename(child, lifted)
            pending.append(lifted)
        os.rmdir(path)


def temporary_file() -> int:
    with tempfile.TemporaryFile() as file:
        return os.dup(file.fileno())


def input_file(data: bytes, new_file: Callable[[], int]) -> int:
    """A file, not a pipe: the program may read as little as it likes, and nobody waits for it."""
    descriptor = new_file()
    try:
        write_all(descriptor, data)
        os.lseek(descriptor, 0, os.SEEK_SET)
    except OSError:
        os.close(descriptor)
        raise
    return descriptor
