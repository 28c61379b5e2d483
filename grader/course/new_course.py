"""Writes the small course that a teacher starts from."""

import os
from pathlib import Path

from grader.base import UsageError
from grader.base.atomic_files import write_atomically
from grader.course.storage import FolderStorage, files_below

TEMPLATE = Path(__file__).with_name("template")
SUITE_TEMPLATE = Path(__file__).with_name("suite_template")
_EXAMPLE_FOLDERS = ("testcases/", "reference/", "submissions/")


def create_course(root: Path, with_suite: bool = False) -> tuple[list[str], list[str]]:
    """The names of the files that were written, and of those that were there already and are kept."""
    if os.path.lexists(root) and not root.is_dir():
        raise UsageError(f"{root} is a file. Name a folder for the course.")
    template = FolderStorage(TEMPLATE)
    example = FolderStorage(SUITE_TEMPLATE) if with_suite else template
    homes = {name: template for name in files_below(template, "") if not name.startswith(_EXAMPLE_FOLDERS)}
    homes |= dict.fromkeys(files_below(example, ""), example)
    names = list(homes)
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
            write_atomically(root / new_name, homes[name].read(name))
            written.append(new_name)
    return written, kept
