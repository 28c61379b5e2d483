"""A file that is read only when it is needed, wherever it is kept."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from grader.base.messages import Message, say


class Refused(Exception):
    """A file cannot be used. Only its owner is affected."""

    def __init__(self, reason: Message) -> None:
        super().__init__(str(reason))
        self.reason = reason


class File(NamedTuple):
    path: str
    """With `/` between folders. A path that ends in `/` only records that a folder exists."""
    size: int = 0
    read: Callable[[], bytes] = bytes
    """May raise `Refused`."""
    refusal: Message | None = None
    link: str = ""
    """Where a link in an archive points, from the archive's top."""
    notebook: Callable[[], bytes] | None = None
    """Reads a notebook as it was saved, where `read` gives the script of its code cells."""

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def folder(self) -> str:
        """Empty, or ending in `/`."""
        return self.path[: self.path.rfind("/") + 1]

    def moved(self, path: str) -> File:
        return File(path, self.size, self.read, self.refusal, self.link, self.notebook)


def refused_link(path: str, target: str = "") -> File:
    name = path.rpartition("/")[2]
    refusal = say("{file} is a link, and was not followed. Hand in the file itself.", file=name)
    return File(path, refusal=refusal, link=target)


def file_on_disk(location: str, path: str, size: int) -> File:
    return File(path, size, partial(_read, location))


def _read(location: str) -> bytes:
    try:
        with open(location, "rb", buffering=0) as stream:
            return stream.read()
    except OSError as error:
        raise Refused(unreadable(location, error)) from error


def unreadable(location: str, error: OSError) -> Message:
    name = os.fsencode(os.path.basename(location)).decode("utf-8", "replace")
    return say("{file} could not be read: {reason}.", file=name, reason=error.strerror or str(error))
