"""What the grader, the server and a child say to each other.

On the server's socket the grader sends an order with a run's descriptors: its private socket and its
three streams. The order is `AS_BEFORE`, or the modules to preload, the resource limits and the seccomp
filter, with a Landlock ruleset as a fifth descriptor. The server answers with an `ENDING` once the child
and all that it started are gone.

On a run's private socket the grader sends the request. The child sends its process id, then `FAILED`
and why, or `COMPILED` and its code for later cases. It closes the socket before the program starts,
so the program cannot forge any of this.
"""

import struct

AS_BEFORE = b"="
MAX_ORDER = 4096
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
