"""What the grader, the server and a child say to each other.

On the server's socket the grader sends one byte: `FORK`, or the number of a module to preload.
After `FORK` comes one more byte with the child's descriptors, which the child reads. The server
answers with an `ENDING` once the child and all that it started are gone.

On a run's private socket the grader sends the request. The child sends its process id, then `FAILED`
and why, or `COMPILED` and its code for later cases. It closes the socket before the program starts,
so the program cannot forge any of this.
"""

import struct

FORK = 0
READY = b"ready"
FAILED = b"F"
COMPILED = b"C"
PROCESS_ID = struct.Struct("=i")
ENDING = struct.Struct("=idq")
"""Wait status, CPU seconds, `ru_maxrss`."""
MARSHAL_VERSION = 4

# Stand for the child's process id and its negative in a seccomp filter.
OWN_ID = 0x7EED0001
OWN_GROUP = 0x7EED0002

# Slow to import, common in students' programs, and free of state that a fork would spoil.
PRELOADABLE = (
    *("collections.abc", "copy", "dataclasses", "datetime", "decimal", "enum", "fractions", "functools"),
    *("heapq", "itertools", "json", "math", "operator", "random", "re", "statistics", "string", "typing"),
)
