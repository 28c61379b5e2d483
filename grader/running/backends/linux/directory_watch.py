"""Tells the fork server whether a program changed its directory, so that the next may start in it as is."""

import contextlib
import os

from grader.running.backends.posix.server.kernel import Kernel

# IN_MODIFY, IN_ATTRIB, IN_CLOSE_WRITE (which covers writing through mmap), IN_MOVED_*, IN_CREATE, IN_DELETE
ANY_CHANGE = 0x2 | 0x4 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200


class DirectoryWatch:
    def __init__(self, directory: str) -> None:
        self.directory = directory
        self.descriptor: int | None = None
        self.was_tried = False

    def reset(self) -> bool:
        """Forgets the changes so far. Returns whether later ones will be seen."""
        if not self.was_tried:
            self.was_tried = True
            self.descriptor = open_watch(self.directory)
        if self.descriptor is None:
            return False
        with contextlib.suppress(BlockingIOError):
            while os.read(self.descriptor, 1 << 14):
                pass
        return True

    def close(self) -> None:
        if self.descriptor is not None:
            os.close(self.descriptor)


def open_watch(directory: str) -> int | None:
    """`None` where the user has used up their inotify watches."""
    libc = Kernel().libc
    descriptor: int = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
    if descriptor < 0:
        return None
    if libc.inotify_add_watch(descriptor, os.fsencode(directory), ANY_CHANGE) < 0:
        os.close(descriptor)
        return None
    return descriptor
