"""What all the runners of one grading share."""

from __future__ import annotations

import threading
from typing import NamedTuple

from grader.running.host import Host
from grader.running.toolchain import Toolchain


class Setting(NamedTuple):
    host: Host
    python: Toolchain
    cancelled: threading.Event
    """Once set, running programs are killed at once."""
    warm: bool = True
    readable: tuple[str, ...] = ()
    private: tuple[str, ...] = ()
    user: int | None = None
    """The user and group id that programs get. Only root can give one."""
