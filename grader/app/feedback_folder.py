"""Writes the students' pages into a folder, and removes those that an earlier grading left behind.

Each page ends with a seal: which work was graded, and a digest of the page's name and content. So a page that
the teacher has edited, renamed or copied is theirs, and stays.
"""

import hashlib
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from grader.app.outputs import Outputs

_SEAL = re.compile(rb"\n<!-- grader feedback ([0-9a-f]+) ([0-9a-f]+) -->\n\Z")
_SEAL_BYTES = 100


class Leftovers(NamedTuple):
    """The names of our earlier pages that have no student now."""

    removed: list[str]
    kept: list[str]
    """Of another class, or of other exercises."""


def write_feedback_folder(outputs: Outputs, folder: Path, pages: Mapping[str, bytes], work: str) -> Leftovers:
    """`work` is equal for two gradings of the same exercises in the same folder or download."""
    batch = _digest(os.fsencode(work))
    for name in pages:
        outputs.require_free(folder / name)
    before = {path.name: found for path in sorted(folder.glob("*.html")) if (found := _batch_of(path))}
    for name, page in pages.items():
        seal = f"\n<!-- grader feedback {batch} {_digest(name.encode() + page)} -->\n"
        outputs.write(folder / name, page + seal.encode())
    # Where letter case does not count, a page may have been written under its old name.
    written = {(folder / name).stat().st_ino or name for name in pages}
    old = [name for name in before if not {name, (folder / name).stat().st_ino} & written]
    # A new download of the same class has another name, but most of the same students.
    sizes, left = Counter(before.values()), Counter(before[name] for name in old)
    outdated = {batch} | {each for each in sizes if 2 * left[each] <= sizes[each]}
    removed = [name for name in old if before[name] in outdated]
    for name in removed:
        outputs.remove(folder / name)
    return Leftovers(removed, [name for name in old if before[name] not in outdated])


def _batch_of(path: Path) -> str | None:
    """Only of a page that is just as we wrote it."""
    try:
        data = path.read_bytes() if path.is_file() and not path.is_symlink() else b""
    except OSError:
        return None
    seal = _SEAL.search(data, max(len(data) - _SEAL_BYTES, 0))
    if not seal:
        return None
    name = unicodedata.normalize("NFC", path.name).encode(errors="replace")
    return seal[1].decode() if seal[2].decode() == _digest(name + data[: seal.start()]) else None


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
