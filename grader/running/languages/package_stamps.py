"""Notices a Python package that was edited in place. That takes a look at every file, so few programs ask."""

import contextlib
import glob
import json
import os
import re
import sys
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from grader.running.languages.toolchain import Toolchain

IMPORT = re.compile(rb"(?:^|[;:])\s*(?:from\s+([\w.]+)\s+import|import\s([^#;]+))")
CODE = (".py", ".so", ".pyd")


def may_import_packages(sources: Iterable[bytes], own_files: Collection[str]) -> bool:
    """Whether they import more than the standard library and their own files."""
    for line in (line for source in sources if b"import" in source for line in source.splitlines()):
        if b"import" not in line:
            continue
        if b"__import__" in line or b"importlib" in line:
            return True
        for listed in b",".join(map(b"".join, IMPORT.findall(line))).split(b","):
            name = listed.strip().partition(b" ")[0].partition(b".")[0].decode(errors="replace")
            if name and name not in sys.stdlib_module_names and f"{name}.py" not in own_files:
                return True
    return False


def package_stamps(toolchain: Toolchain) -> list[str]:
    """Of all packages, since one imports another."""
    folders = [folder for folder in toolchain.libraries if folder.endswith("-packages")]
    stamps = [stamp for folder in folders for stamp in stamps_under(folder, ("",))]
    for project in {project for folder in folders for project in linked_projects(folder)}:
        stamps += stamps_under(project, CODE)
    return sorted(stamps)


def linked_projects(folder: str) -> Iterator[str]:
    """Those that a `.pth` file names, or that were installed with `pip install -e`."""
    for path in glob.glob("*.pth", root_dir=folder):
        with contextlib.suppress(OSError):
            lines = os.fsdecode(Path(folder, path).read_bytes()).splitlines()
            yield from (os.path.join(folder, line.strip()) for line in lines if line.strip())
    for path in glob.glob("*.dist-info/direct_url.json", root_dir=folder):
        with contextlib.suppress(OSError, ValueError, KeyError):
            origin = json.loads(Path(folder, path).read_bytes())
            if origin["dir_info"]["editable"]:
                from urllib.request import url2pathname

                yield url2pathname(origin["url"].removeprefix("file:"))


def stamps_under(root: str, endings: tuple[str, ...]) -> Iterator[str]:
    pending, links = [root], set()
    while pending:
        try:
            entries = list(os.scandir(pending.pop()))
        except (OSError, ValueError):
            continue
        for entry in entries:
            if entry.name.startswith(".") or entry.name == "__pycache__":
                continue
            try:
                if not entry.is_dir():
                    if entry.name.endswith(endings):
                        status = entry.stat()
                        yield f"{entry.path} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
                elif not entry.is_symlink():
                    pending.append(entry.path)
                elif (target := os.path.realpath(entry.path)) not in links:
                    links.add(target)
                    pending.append(target)
            except OSError:
                continue
