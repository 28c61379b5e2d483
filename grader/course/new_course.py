"""Writes the small course that a teacher starts from."""

import os
from pathlib import Path

from grader.base import UsageError
from grader.base.atomic_files import write_atomically
from grader.course.storage import FolderStorage, files_below

TEMPLATE = Path(__file__).with_name("template")


def create_course(root: Path) -> tuple[list[str], list[str]]:
    """The names of the files that were written, and of those that were there already and are kept."""
    if os.path.lexists(root) and not root.is_dir():
        raise UsageError(f"{root} is a file. Name a folder for the course.")
    template = FolderStorage(TEMPLATE)
    names = files_below(template, "")
    # The examples must not be graded along with real exercises or a real class.
    if FolderStorage(root).listing("testcases"):
        names = [name for name in names if name.startswith(("schemas/", "gitignore"))]
    elif FolderStorage(root).listing("submissions"):
        names = [name for name in names if not name.startswith("submissions/")]
    written, kept = [], []
    for name in names:
        # Under its real name it would apply to this package.
        new_name = ".gitignore" if name == "gitignore" else name
        if os.path.lexists(root / new_name):
            kept.append(new_name)
        else:
            write_atomically(root / new_name, template.read(name))
            written.append(new_name)
    return written, kept
