"""The file that carries a picture out. A job asks for one by giving it, with `turtle` or `plot` inside."""

from __future__ import annotations

import atexit
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

PICTURE_FILE = ".grader-picture"


class PictureFile:
    def __init__(self, reporter: Any, kind: str, describe: Callable[[], dict[str, object]]) -> None:
        self.path = os.path.join(reporter.directory, PICTURE_FILE)
        self.encode = reporter.encode
        self.kind = kind
        self.describe = describe

    def is_wanted(self) -> bool:
        try:
            with open(self.path, "rb") as file:
                return file.read(len(self.kind)) == self.kind.encode()
        except OSError:
            return False

    def begin(self) -> None:
        """A picture that is begun and never saved is then told from none at all."""
        if self.is_wanted():
            self.write(f"{self.kind} begun")
        atexit.unregister(self.save)
        atexit.register(self.save)

    def save(self) -> None:
        if self.is_wanted():
            self.write("".join(self.encode(self.describe(), 0)))

    def write(self, text: str) -> None:
        with open(self.path, "wb") as file:
            file.write(text.encode())
