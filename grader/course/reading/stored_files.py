"""The course's files, as a kind of case may read them."""

import posixpath

from grader.base import quoted, suggestion, to_utf8
from grader.base.yaml.nodes import Node
from grader.course.reading.cases import path_within_course
from grader.course.reading.programs import MAX_PROGRAM_FILES
from grader.course.storage import Storage, Unreadable, files_below


class StoredFiles:
    """See `CourseFiles`."""

    def __init__(self, storage: Storage) -> None:
        self.storage = storage

    def at(self, path: str, node: Node) -> dict[str, bytes]:
        folder, name = posixpath.split(path)
        try:
            names = (
                files_below(self.storage, folder, MAX_PROGRAM_FILES)
                if not name
                else [name] * (self.storage.listing(folder).get(name) is False)
            )
            return {f"{folder}/{each}": self.storage.read(f"{folder}/{each}") for each in names}
        except Unreadable as error:
            node.fail(f"{quoted(path)} {error}.")
            return {}

    def named_by(self, node: Node) -> dict[str, bytes]:
        if (path := path_within_course(node, "testcases")) is None:
            return {}
        folder, name = posixpath.split(path)
        if name not in (listing := self.storage.listing(folder)):
            node.fail(f"{quoted(path)} does not exist.{suggestion(name, listing)}")
            return {}
        return self.at(path + "/" * listing[name], node)

    def in_utf8(self, path: str, data: bytes) -> bytes:
        is_text = path.lower().endswith((".py", ".txt", ".md", ".rst"))
        return to_utf8(data, self.storage.legacy_encoding, path.endswith(".py")).data if is_text else data
