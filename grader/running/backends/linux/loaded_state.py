"""What the forks of a loaded program have in common outside their memory, and how it is put back."""

import os
import re
import stat
from collections.abc import Collection

from grader.running.harness.report import write_all
from grader.running.workspace import READ_FLAGS, Workspace, remove_tree

OpenFiles = dict[int, tuple[int | None, int]]
"""By descriptor: the position, if it has one, and the flags."""


def open_files_of(process: int, given: Collection[tuple[int, int]]) -> OpenFiles | None:
    """`None` if its forks would lack something, or share what cannot be put back.

    `given` holds the device and inode of each stream that it got from us.
    """
    folder = f"/proc/{process}"
    with open(f"{folder}/maps", "rb") as maps:
        if b" rw-s " in maps.read() or len(os.listdir(f"{folder}/task")) > 1:
            return None
    files: OpenFiles = {}
    for name in os.listdir(f"{folder}/fd"):
        status = os.stat(f"{folder}/fd/{name}")
        is_file = stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)
        is_plain = (is_file and status.st_nlink) or stat.S_ISCHR(status.st_mode)
        if not (is_plain or (status.st_dev, status.st_ino) in given):
            return None
        with open(f"{folder}/fdinfo/{name}", "rb") as facts:
            position, flags = re.findall(rb"\d+", facts.read())[:2]
        if not stat.S_ISSOCK(status.st_mode):
            files[int(name)] = int(position) if is_file else None, int(flags, 8)
    return files


class SavedDirectory:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.entries = {
            name: (status, workspace.read(name, status.st_size) if stat.S_ISREG(status.st_mode) else None)
            for name, status in workspace.entries()
        }

    def restore(self) -> bool:
        """Whether it could. A file that was replaced or removed may be open in the loader, so that cannot."""
        now = dict(self.workspace.entries())
        for name, (saved, content) in self.entries.items():
            status = now.pop(name, None)
            if not status or (status.st_ino, status.st_mode) != (saved.st_ino, saved.st_mode):
                return False
            # Dates are too coarse to tell.
            if content is not None and self.workspace.read(name, len(content) + 1) != content:
                file = os.open(f"{self.workspace.path}/{name}", READ_FLAGS | os.O_WRONLY | os.O_TRUNC)
                try:
                    write_all(file, content)
                finally:
                    os.close(file)
        for name in now:
            if name.rpartition("/")[0] not in now:
                remove_tree(f"{self.workspace.path}/{name}")
        return True
