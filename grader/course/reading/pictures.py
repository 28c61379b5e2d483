"""The pictures that an exercise's texts show. One that is lacking is a warning: no grade depends on it."""

import posixpath
from collections.abc import Iterable

from grader.base import MIB, listed, quoted, suggestion
from grader.base.yaml.nodes import Node
from grader.course.storage import Storage, Unreadable
from grader.model import PICTURE_TYPES

MAX_PICTURE_MIB = 10


def read_pictures(texts: Iterable[Node], storage: Storage) -> dict[str, bytes]:
    pictures = {}
    for node in (node for node in texts if isinstance(node.value, str) and "![" in node.value):
        from grader.course.statements import picture_addresses

        for address in picture_addresses(node.text()):
            path = posixpath.normpath(posixpath.join("testcases", address.replace("\\", "/")))
            try:
                pictures[path] = _read(path, storage)
            except Unreadable as error:
                folder, name = posixpath.split(path)
                others = storage.listing(folder).keys() - {name} if path.startswith("testcases/") else ()
                near = suggestion(name, sorted(others))
                node.warn(f"the picture {quoted(path)} {error}, so students will not see it.{near}")
    return pictures


def _read(path: str, storage: Storage) -> bytes:
    if path.partition("/")[0] in ("", "..") or not path.isprintable():
        raise Unreadable("is outside the course")
    if posixpath.splitext(path)[1].lower() not in PICTURE_TYPES:
        raise Unreadable(f"is none of {listed(PICTURE_TYPES, 10)}")
    return storage.read(path, MAX_PICTURE_MIB * MIB)
