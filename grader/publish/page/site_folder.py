"""Writes the page into a folder, touching only files that an earlier page put there."""

import contextlib
import json
from collections.abc import Collection, Mapping
from pathlib import Path

from grader.base import UsageError
from grader.base.atomic_files import write_atomically

MANIFEST = "grader-page.json"
FORMAT = 1


def write_site(folder: Path, files: Mapping[str, bytes]) -> None:
    try:
        _update(folder, files)
    except OSError as error:
        raise UsageError(f"Cannot write the page to {folder}: {error}.") from error


def _update(folder: Path, files: Mapping[str, bytes]) -> None:
    ours = _listed_files(folder)
    changed = {name: data for name, data in files.items() if not _holds(folder / name, data)}
    for name in changed:
        if name not in ours and (folder / name).exists():
            raise UsageError(
                f"{folder / name} is not from `grader page`, and would be overwritten. "
                "Move it away, or name another folder."
            )
    # Listed before they are written, so that the next attempt can clear up after an interrupted one.
    _list_files(folder, ours | files.keys())
    for name, data in changed.items():
        write_atomically(folder / name, data)
    for name in ours - files.keys():
        _remove(folder, name)
    _list_files(folder, files)


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.read_bytes() == data


def _listed_files(folder: Path) -> set[str]:
    path = folder / MANIFEST
    if not path.exists():
        return set()
    try:
        manifest = json.loads(path.read_bytes())
        if manifest["format"] == FORMAT:
            inside = folder.resolve()
            return {name for name in manifest["files"] if inside in (folder / name).resolve().parents}
    except (ValueError, KeyError, TypeError):
        pass
    raise UsageError(
        f"{path} is damaged, or from a newer grader. Delete the old page, or name another folder."
    )


def _list_files(folder: Path, names: Collection[str]) -> None:
    write_atomically(
        folder / MANIFEST, json.dumps({"format": FORMAT, "files": sorted(names)}, indent=1).encode()
    )


def _remove(folder: Path, name: str) -> None:
    (folder / name).unlink(missing_ok=True)
    with contextlib.suppress(OSError):
        for parent in Path(name).parents[:-1]:
            (folder / parent).rmdir()
