"""Which of the files that were handed in are read at all: limits, debris, and names that are safe."""

import re
from collections.abc import Callable, Iterable

from grader.base import MIB, File, Message, Refused, say

MAX_PROGRAM_MIB = 8
"""One program with its modules and data."""
MAX_ARCHIVE_MIB = 100
"""All of one student's archives together."""
MAX_ARCHIVE_DEPTH = 3
MAX_ARCHIVE_ENTRIES = 50_000
MAX_FILES = 1_000
"""Of one student, debris aside."""
MAX_FOLDER_DEPTH = 30

_DEBRIS = frozenset(
    ("__macosx", "__pycache__", "node_modules", "site-packages", "cmakefiles", "thumbs.db", "desktop.ini")
)
_ENVIRONMENT_PARTS = frozenset(("bin", "etc", "include", "lib", "lib64", "scripts", "share", "pyvenv.cfg"))
_RESERVED_ON_WINDOWS = r"(?i)(con|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³]) *(\.|$)"
_LONGEST_NAME = 60


def require_program_size(files: Iterable[File]) -> None:
    files = list(files)
    if sum(file.size for file in files) > MAX_PROGRAM_MIB * MIB:
        raise Refused(too_large(max(files, key=lambda file: file.size)))


def too_large(largest: File) -> Message:
    return say(
        "The program is larger than the limit of {limit} MiB. Its largest file is {file}.",
        limit=MAX_PROGRAM_MIB,
        file=largest.path,
    )


def is_archive(name: str) -> bool:
    return name.lower().endswith((".zip", ".tar", ".gz", ".tgz", ".rar", ".7z", ".xz", ".bz2"))


def is_debris(name: str) -> bool:
    """Whether a file or folder of this name is left by a system or a tool."""
    # Beginners do save their programs inside `.venv`, so only its own parts go.
    return (name.startswith((".", "~$")) and name not in (".venv", "..", ".py")) or name.lower() in _DEBRIS


def without_environments(files: list[File], is_exercise: Callable[[str], bool]) -> list[File]:
    """Leaves out the parts of Python's virtual environments, but not `venv/Scripts/<exercise>.py`."""
    roots = {file.folder for file in files if file.path.endswith("pyvenv.cfg")}

    def is_part(path: str) -> bool:
        folder = ""
        for name in path.split("/"):
            if name.lower() in _ENVIRONMENT_PARTS and (folder in roots or folder.endswith("env/")):
                below = path[len(folder + name) + 1 :]
                return "/" in below or not below.endswith(".py") or not is_exercise(below[:-3])
            folder += name + "/"
        return False

    return [file for file in files if not ((roots or "env/" in file.path) and is_part(file.path))]


def portable_path(path: str) -> str:
    """A path that Windows and Linux can both create, and that no compiler takes for an option."""
    return "/".join(map(_portable_name, path.split("/")))


def _portable_name(name: str) -> str:
    name = re.sub(r'[\x00-\x1f\x7f<>:"\\|?*]|^[-@]|[. ]$', "_", name)[-_LONGEST_NAME:].lstrip("-@")
    return f"_{name}" if not name or re.match(_RESERVED_ON_WINDOWS, name) else name
