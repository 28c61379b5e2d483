"""What a freshly forked child does: fetch its job, give up its rights, become the program."""

from __future__ import annotations

import _socket
import errno
import marshal
import os
import resource
import sys
import time

from .protocol import COMPILED, FAILED, OWN_GROUP, OWN_ID, PROCESS_ID
from .warm_python import WarmPython

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from .kernel import Kernel

DESCRIPTOR_SPACE = _socket.CMSG_SPACE(5 * 4)
ID_MARK, GROUP_MARK = PROCESS_ID.pack(OWN_ID), PROCESS_ID.pack(OWN_GROUP)
signals = sys.modules["_signal"]


class Child:
    def __init__(self, connection: _socket.socket, kernel: Kernel | None) -> None:
        self.connection = connection
        self.kernel = kernel
        self.python = WarmPython()

    def run(self) -> NoReturn:
        try:
            _, ancillary, _, _ = self.connection.recvmsg(1, DESCRIPTOR_SPACE)
            self.connection.close()
            private, *descriptors = memoryview(ancillary[0][2]).cast("i")
            try:
                request = self.confine(private, descriptors)
                if request["environment"] is not None:
                    execute(request["argv"], request["environment"], private)
                code, fresh = self.python.load(request["argv"], request["code"])
                if fresh:
                    send(private, COMPILED + fresh)
            except Exception as error:
                send(private, FAILED + (str(error) or repr(error)).encode(errors="replace"))
                raise
            os.close(private)
            setup, call = request["setup"], request["call"]
            del request
            self.python.run(code, setup, call)
        finally:
            # Whatever happened, a child must never return into the server's loop.
            os._exit(1)

    def confine(self, private: int, descriptors: list[int]) -> dict[str, Any]:
        own_id = os.getpid()
        os.setpgid(0, 0)
        signals.signal(signals.SIGALRM, signals.SIG_DFL)
        packed_id = PROCESS_ID.pack(own_id)
        os.write(private, packed_id)
        chunks = []
        while chunk := os.read(private, 1 << 14):
            chunks.append(chunk)
        request: dict[str, Any] = marshal.loads(b"".join(chunks))
        for kind, limit in request["rlimits"]:
            resource.setrlimit(kind, (limit, limit))
        if self.kernel is not None:
            self.kernel.die_with_parent()
            if request["has_ruleset"]:
                self.kernel.enter_ruleset(descriptors[3])
            if request["filter"]:
                own_filter = request["filter"].replace(ID_MARK, packed_id)
                self.kernel.install_filter(own_filter.replace(GROUP_MARK, PROCESS_ID.pack(-own_id)))
        for standard, descriptor in enumerate(descriptors):
            if standard < 3:
                os.dup2(descriptor, standard)
            os.close(descriptor)
        return request


def send(private: int, data: bytes) -> None:
    while data:
        data = data[os.write(private, data) :]


def execute(argv: list[str], environment: dict[str, str], private: int) -> NoReturn:
    os.set_inheritable(private, False)
    # Python ignores these, and a program would inherit that.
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
