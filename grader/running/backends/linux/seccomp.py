"""The two system call filters: one that the server passes on to every child, and each child's own.

They cover what Landlock does not: sockets, file metadata, new processes, and signals on older kernels.
"""

import errno
import struct
from collections.abc import Iterable

from grader.running.backends.linux.landlock import SCOPE_ABI, TRUNCATE_ABI
from grader.running.backends.linux.syscalls import AUDIT_ARCHITECTURES, GUARDED, HARMLESS, syscall_numbers
from grader.running.backends.posix.server.family import SIGKILL
from grader.running.backends.posix.server.kernel import PR_SET_PDEATHSIG
from grader.running.backends.posix.server.protocol import OWN_GROUP, OWN_ID

LOAD, AND, IF_EQUAL, RETURN = 0x20, 0x54, 0x15, 0x06
ALLOW, KILL, ERROR = 0x7FFF0000, 0x80000000, 0x00050000
ASK_GRADER = 0x7FC00000
NUMBER_OFFSET, ARCHITECTURE_OFFSET, ARGUMENTS_OFFSET = 0, 4, 16

CLONE_THREAD = 0x10000
CLONE_PARENT_OR_NAMESPACES = 0x8000 | 0x7E020000
ACCESS_MODE_AND_TRUNCATE, READ_ONLY_TRUNCATE, NO_ACCESS_TRUNCATE = 0o1003, 0o1000, 0o1003
SOCKET_TYPE, SOCK_STREAM = 0xF, 1
# TCGETS, TCGETS2, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX, FIOCLEX
HARMLESS_IOCTLS = (0x5401, 0x802C542A, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)
FICLONE = 0x40049409
# F_SETOWN and F_SETOWN_EX signal others; F_SETLEASE and F_NOTIFY watch files; F_SETPIPE_SZ hides memory.
HARMFUL_FCNTLS = (8, 15, 1024, 1026, 1031)
# PR_SET_NAME, PR_GET_NAME, PR_SET_SECCOMP, PR_CAPBSET_READ, PR_SET_NO_NEW_PRIVS, PR_SET_PDEATHSIG
HARMLESS_PRCTLS = (15, 16, 22, 23, 38, 1)

Rule = list[bytes]


def shared_filter(machine: str, landlock_abi: int, has_loaders: bool = False) -> bytes:
    refused = ERROR | errno.EPERM
    rules = {name: always(ALLOW) for name in syscall_numbers(HARMLESS, machine)}
    rules |= {name: always(refused) for name in syscall_numbers(GUARDED, machine)}
    rules |= {
        "clone": by_argument(0, [0], ALLOW, refused, mask=CLONE_PARENT_OR_NAMESPACES),
        # A datagram socket could still send to any named socket.
        "socketpair": by_argument(1, [SOCK_STREAM], ALLOW, refused, mask=SOCKET_TYPE),
        "prlimit64": by_argument(0, [0], ALLOW, refused),
        "sched_setaffinity": by_argument(0, [0], ALLOW, refused),
        "prctl": by_argument(0, HARMLESS_PRCTLS, ALLOW, ERROR | errno.EINVAL),
        # `Path.copy` tries two short cuts, and goes on only after these refusals.
        "ioctl": by_argument(1, [FICLONE], ERROR | errno.EOPNOTSUPP, ALLOW)[:-1]
        + by_argument(1, HARMLESS_IOCTLS, ALLOW, ERROR | errno.ENOTTY),
        "copy_file_range": always(ERROR | errno.EXDEV),
        "fcntl": by_argument(1, HARMFUL_FCNTLS, refused, ALLOW),
        # It can fill a disk in one call, past the limit on a file's size.
        "fallocate": always(ERROR | errno.EOPNOTSUPP),
        # `shutil.copy2` asks, and accepts only this refusal.
        **dict.fromkeys(("listxattr", "llistxattr", "flistxattr"), always(ERROR | errno.EOPNOTSUPP)),
    }
    if has_loaders:
        rules["seccomp"] = always(ALLOW)
    if landlock_abi >= TRUNCATE_ABI:
        rules["truncate"] = always(ALLOW)
    else:
        sly_modes = [READ_ONLY_TRUNCATE, NO_ACCESS_TRUNCATE]
        for name, position in (("open", 1), ("openat", 2)):
            rules[name] = by_argument(position, sly_modes, refused, ALLOW, mask=ACCESS_MODE_AND_TRUNCATE)
    architecture_check = [
        instruction(LOAD, ARCHITECTURE_OFFSET),
        instruction(IF_EQUAL, AUDIT_ARCHITECTURES[machine], if_true=1),
        *always(KILL),
    ]
    # "No such call" makes a C library fall back on an older one, such as `clone` for `clone3`.
    return b"".join(architecture_check) + dispatch_table(rules, machine, otherwise=ERROR | errno.ENOSYS)


def child_filter(machine: str, *, may_fork: bool, signals_are_scoped: bool) -> bytes:
    """Takes away what only the server needs."""
    refused = ERROR | errno.EPERM
    rules = {
        "setsid": always(refused),
        "setpgid": always(refused),
        "prctl": by_argument(0, [PR_SET_PDEATHSIG], refused, ALLOW),
    }
    if not may_fork:
        no_more = ERROR | errno.EAGAIN
        rules["fork"] = rules["vfork"] = always(no_more)
        rules["clone"] = by_argument(0, [CLONE_THREAD], ALLOW, no_more, mask=CLONE_THREAD)
    if not signals_are_scoped:
        rules["kill"] = by_argument(0, [0, OWN_ID, OWN_GROUP], ALLOW, refused)
        rules["tkill"] = rules["tgkill"] = by_argument(0, [OWN_ID], ALLOW, refused)
    return dispatch_table(rules, machine, otherwise=ALLOW)


def loader_filter(machine: str, landlock_abi: int) -> bytes:
    """As a child's, for one that forks for each case. `fork_gate` answers what this leaves open."""
    refused = ERROR | errno.EPERM
    # Each fork must tie itself to the loader, and may not come loose.
    only_by_kill = by_argument(1, [SIGKILL], ALLOW, refused)
    rules = {
        **dict.fromkeys(("setsid", "setpgid", "seccomp"), always(refused)),
        "prctl": [
            instruction(LOAD, ARGUMENTS_OFFSET),
            instruction(IF_EQUAL, PR_SET_PDEATHSIG, if_false=len(only_by_kill)),
            *only_by_kill,
            *always(ALLOW),
        ],
        "vfork": always(ERROR | errno.EAGAIN),
        "fork": always(ASK_GRADER),
        "clone": by_argument(0, [CLONE_THREAD], ALLOW, ASK_GRADER, mask=CLONE_THREAD),
    }
    if landlock_abi < SCOPE_ABI:
        rules |= dict.fromkeys(("kill", "tkill", "tgkill"), always(ASK_GRADER))
    return dispatch_table(rules, machine, otherwise=ALLOW)


def dispatch_table(rules: dict[str, Rule], machine: str, otherwise: int) -> bytes:
    numbers = syscall_numbers(HARMLESS + GUARDED, machine)
    program = [instruction(LOAD, NUMBER_OFFSET)]
    for name, rule in rules.items():
        if name in numbers:
            program += [instruction(IF_EQUAL, numbers[name], if_false=len(rule)), *rule]
    return b"".join(program + always(otherwise))


def always(action: int) -> Rule:
    return [instruction(RETURN, action)]


def by_argument(position: int, values: Iterable[int], action: int, otherwise: int, mask: int = 0) -> Rule:
    """Looks at the low 32 bits, which are all that the kernel reads of these arguments."""
    rule = [instruction(LOAD, ARGUMENTS_OFFSET + 8 * position)]
    if mask:
        rule.append(instruction(AND, mask))
    for value in values:
        rule += [instruction(IF_EQUAL, value, if_false=1), *always(action)]
    return rule + always(otherwise)


def instruction(code: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("=HBBI", code, if_true, if_false, value)
