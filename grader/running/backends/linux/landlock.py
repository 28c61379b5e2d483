"""A Landlock ruleset: read these paths, change only that directory."""

import os
import stat
import struct
from collections.abc import Iterable

from grader.running.backends.posix.server.kernel import (
    LANDLOCK_ADD_RULE,
    LANDLOCK_CREATE_RULESET,
    RULE_PATH_BENEATH,
    Kernel,
)

EXECUTE, WRITE_FILE, READ_FILE, READ_DIR, REMOVE_DIR, REMOVE_FILE = (1 << bit for bit in range(6))
MAKE_DIR, MAKE_REG, REFER, TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
FILE_RIGHTS = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE
READ_RIGHTS = EXECUTE | READ_FILE | READ_DIR
# No links, pipes or devices: the grader reads this directory afterwards.
OWNING = FILE_RIGHTS | READ_DIR | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_REG | REFER

REFER_ABI, TRUNCATE_ABI, NETWORK_ABI, SCOPE_ABI = 2, 3, 4, 6
TCP_BIND_AND_CONNECT = SCOPE_SOCKETS_AND_SIGNALS = 0b11
ASK_VERSION = 1


def supported_abi(kernel: Kernel) -> int:
    """0 where Landlock is missing or switched off."""
    try:
        return kernel.syscall("Landlock", LANDLOCK_CREATE_RULESET, 0, 0, ASK_VERSION)
    except OSError:
        return 0


def make_ruleset(abi: int, readable: Iterable[str], listable: Iterable[str], own_directory: str) -> int:
    """Returns its descriptor."""
    kernel = Kernel()
    handled = (REFER - 1) | (REFER if abi >= REFER_ABI else 0) | (TRUNCATE if abi >= TRUNCATE_ABI else 0)
    network = TCP_BIND_AND_CONNECT if abi >= NETWORK_ABI else 0
    scopes = SCOPE_SOCKETS_AND_SIGNALS if abi >= SCOPE_ABI else 0
    # An older kernel accepts the fields that it does not know, as long as they are zero.
    attributes = struct.pack("=QQQ", handled, network, scopes)
    ruleset = kernel.syscall("Landlock", LANDLOCK_CREATE_RULESET, attributes, len(attributes))
    grants = [(own_directory, OWNING), (os.devnull, READ_FILE | WRITE_FILE | TRUNCATE)]
    grants += [(path, READ_RIGHTS) for path in readable] + [(path, READ_DIR) for path in listable]
    for path, rights in grants:
        try:
            target = os.open(path, os.O_PATH | os.O_NOFOLLOW)
        except OSError:
            continue
        try:
            if not stat.S_ISDIR(os.fstat(target).st_mode):
                rights &= FILE_RIGHTS
            rule = struct.pack("=Qi", rights & handled, target)
            kernel.syscall(f"Landlock, for {path}", LANDLOCK_ADD_RULE, ruleset, RULE_PATH_BENEATH, rule)
        finally:
            os.close(target)
    return ruleset
