"""What the grader, the server and a child say to each other.

The grader orders a series: one or more runs of one program, in one directory. The order holds only
numbers and, when they change, the rules (see `ChildRules`); all else comes as descriptors, which the server
passes on unread. They are the request (a file), then each run's three streams, private pipe and, for a
kind with a harness, call (a file), and last those of the rules.

The server makes the runs in turn, and stops after one that was slow or changed the directory.
It sends a `PROGRESS` with the process id when a run turns out slow, so that the grader watches it, and
at the end one with 0, followed by an `ENDING` for each run made.

On the private pipe a child writes `FAILED` and why, or (if warm) `STARTED`. Only what follows `STARTED`
can come from the program: it is the report. A child that compiles the request or the call puts the code
back in that file, and closes it before the program starts.
"""

from __future__ import annotations

import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from resource import struct_rusage

CONNECTION = 3
"""The descriptor of the server's socket."""
READY = b"ready"
FAILED = b"F"
STARTED = b"S"
LISTENER = b"L"
MAX_ORDER = 4096
MAX_SERIES = 8
MAX_OPEN_FILES = 512
USUAL_STACK = 8 << 20
"""On Linux: the stack of Python's first thread, and of every other."""
PROGRESS = struct.Struct("=ii")
"""A process id, and the number of runs that have ended."""
ENDING = struct.Struct("=idq")
"""Wait status, CPU seconds, `ru_maxrss`."""
MARSHAL_VERSION = 4

# Stand for the child's process id and its negative in a seccomp filter.
OWN_ID = 0x7EED0001
OWN_GROUP = 0x7EED0002


def pack_ending(status: int, usage: struct_rusage, leftovers_time: float = 0) -> bytes:
    return ENDING.pack(status, usage.ru_utime + usage.ru_stime + leftovers_time, usage.ru_maxrss)
