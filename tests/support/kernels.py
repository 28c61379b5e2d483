"""Poorer kernels, made from this one: Python that takes a feature from its process and all below it."""

import platform

PRCTL = {"x86_64": 157, "aarch64": 167}.get(platform.machine(), 0)
_START = """
import ctypes, errno, struct
libc = ctypes.CDLL(None, use_errno=True)
def call(function, *numbers):
    result = function(*map(ctypes.c_long, numbers))
    assert result >= 0, ctypes.get_errno()
    return result
def refuse(number, option=None):
    "A seccomp filter under which a system call, or its one option, seems not to exist."
    load, skip_unless, answer = 0x20, 0x15, 0x06
    steps = [(load, 0, 0, 0), (skip_unless, 0, 1 if option is None else 3, number)]
    steps += [] if option is None else [(load, 0, 0, 16), (skip_unless, 0, 1, option)]
    steps += [(answer, 0, 0, 0x50000 | errno.ENOSYS), (answer, 0, 0, 0x7FFF0000)]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = ctypes.create_string_buffer(struct.pack("HP", len(steps), ctypes.addressof(code)))
    call(libc.prctl, SET_SECCOMP, 2, ctypes.addressof(program), 0, 0)
SET_SECCOMP, NO_NEW_PRIVILEGES, CREATE_RULESET, RESTRICT_SELF = 22, 38, 444, 446
call(libc.prctl, NO_NEW_PRIVILEGES, 1, 0, 0, 0)
"""
NO_LANDLOCK = _START + "refuse(CREATE_RULESET)\n"
NO_SECCOMP = _START + f"refuse({PRCTL}, SET_SECCOMP)\n"
NO_CONFINEMENT = NO_LANDLOCK + NO_SECCOMP
# Landlock takes 16 layers. These forbid only making block devices.
LANDLOCK_USED_UP = (
    _START
    + """
handled = ctypes.c_uint64(1 << 11)
for _ in range(16):
    call(libc.syscall, RESTRICT_SELF, call(libc.syscall, CREATE_RULESET, ctypes.addressof(handled), 8, 0), 0)
"""
)


def on_kernel(kernel, python, *command):
    """A command line that runs `command` there."""
    return [python, "-c", kernel + "import os, sys\nos.execv(sys.argv[1], sys.argv[1:])", *map(str, command)]
