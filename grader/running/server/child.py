"""What a freshly forked child does: give up its rights, fetch its job, become the program."""

from __future__ import annotations

import errno
import marshal
import os
import sys
import time

from .protocol import COMPILED, FAILED, PROCESS_ID
from .rules import take_steps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from .rules import Step
    from .warm_python import WarmPython

CHUNK = 1 << 14


def become_program(
    python: WarmPython, steps: list[Step], connection: int, descriptors: list[int]
) -> NoReturn:
    private, stdin, stdout, stderr = descriptors
    try:
        os.setpgid(0, 0)
        os.write(private, PROCESS_ID.pack(os.getpid()))
        request = os.read(private, CHUNK)
        while more := os.read(private, max(CHUNK, len(request))):
            request += more
        argv, environment, compiled, call = marshal.loads(request)
        take_steps(steps)
        os.dup2(stdin, 0)
        os.dup2(stdout, 1)
        os.dup2(stderr, 2)
        for descriptor in (connection, stdin, stdout, stderr):
            os.close(descriptor)
        if environment is not None:
            execute(argv, environment, private)
        code, call, fresh = python.load(argv, compiled, call)
        if fresh:
            send(private, COMPILED + fresh)
    except Exception as error:
        send(private, FAILED + (str(error) or repr(error)).encode(errors="replace"))
        raise
    os.close(private)
    python.run(code, call)


def send(private: int, data: bytes) -> None:
    while data:
        data = data[os.write(private, data) :]


def execute(argv: list[str], environment: dict[str, str], private: int) -> NoReturn:
    os.set_inheritable(private, False)
    # Python ignores these, and a program would inherit that.
    signals = sys.modules["_signal"]
    for number in (signals.SIGPIPE, signals.SIGXFSZ):
        signals.signal(number, signals.SIG_DFL)
    for _ in range(100):
        try:
            os.execve(argv[0], argv, environment)
        except OSError as error:
            # A process that the grader is just starting may briefly hold the new binary open.
            if error.errno != errno.ETXTBSY:
                raise
            time.sleep(0.01)
    raise OSError(errno.ETXTBSY, os.strerror(errno.ETXTBSY))
