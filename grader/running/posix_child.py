"""Follows one child of a fork server from the fork to its end."""

from __future__ import annotations

import _socket
import math
import os
import select
import time
from collections.abc import Callable

from grader.running.fork_server import ForkServer, Terms
from grader.running.process_usage import usage_from_proc, usage_from_ps
from grader.running.server.family import descendants, kill
from grader.running.server.protocol import PROCESS_ID
from grader.running.setting import Setting
from grader.running.supervision import SECONDS_BETWEEN_LOOKS, Supervision
from grader.running.workspace import input_file

CHUNK = 1 << 16
MAX_CHUNKS_LEFT = 32
# Most runs end within this time. Not watching their pipes saves waking up for every write.
MILLISECONDS_UNWATCHED = 5
SECONDS_BETWEEN_PS_CALLS = 0.2
SECONDS_TO_DIE = 20


class PosixChild:
    def __init__(self, server: ForkServer, setting: Setting, supervision: Supervision) -> None:
        self.server = server
        self.setting = setting
        self.supervision = supervision
        self.said = bytearray()
        """What came over the private socket."""
        self.readers: dict[int, Callable[[bytes], None]] = {}

    def run(self, request: bytes, terms: Terms) -> tuple[int, float, int]:
        """The exit status, CPU time and `ru_maxrss`."""
        try:
            self.start(request, terms)
            self.wait()
            ending = self.server.read_ending()
            self.drain()
            return ending
        except BaseException:
            self.kill()
            raise
        finally:
            for descriptor in self.readers:
                os.close(descriptor)

    def start(self, request: bytes, terms: Terms) -> None:
        ours, theirs = _socket.socketpair()
        given = [theirs.detach()]
        try:
            given.append(input_file(self.supervision.job.stdin, self.setting.host.system == "linux"))
            for reader in (self.supervision.add_stdout, self.supervision.add_stderr):
                read_end, write_end = os.pipe()
                self.readers[read_end] = reader
                given.append(write_end)
            self.server.fork(terms, given)
        finally:
            for descriptor in given:
                os.close(descriptor)
        ours.sendall(request)
        ours.shutdown(_socket.SHUT_WR)
        self.readers[ours.detach()] = self.said.extend

    def wait(self) -> None:
        ending = self.server.connection.fileno()
        poll = select.poll()
        poll.register(ending, select.POLLIN)
        if poll.poll(MILLISECONDS_UNWATCHED):
            return
        for descriptor in self.readers:
            poll.register(descriptor, select.POLLIN)
        has_proc = self.setting.host.system == "linux"
        interval = SECONDS_BETWEEN_LOOKS if has_proc else SECONDS_BETWEEN_PS_CALLS
        next_look = time.monotonic() + interval
        give_up_at = math.inf
        while True:
            for descriptor, _ in poll.poll(SECONDS_BETWEEN_LOOKS * 1000):
                if descriptor == ending:
                    return
                if not self.read(descriptor):
                    poll.unregister(descriptor)
            if not (process := self.process_id):
                # The server is still loading modules, or starved. That time is not the program's.
                self.supervision.started = time.monotonic()
            elif time.monotonic() >= next_look:
                server = self.server.process.pid
                self.supervision.observe(
                    usage_from_proc(server, process) if has_proc else usage_from_ps(process)
                )
                next_look = time.monotonic() + interval
            if self.supervision.stop or self.setting.cancelled.is_set():
                self.kill()
                give_up_at = min(give_up_at, time.monotonic() + SECONDS_TO_DIE)
            if time.monotonic() > give_up_at:
                raise OSError("the fork server stopped answering")

    def read(self, descriptor: int) -> int:
        data = os.read(descriptor, CHUNK)
        self.readers[descriptor](data)
        return len(data)

    def drain(self) -> None:
        """Without waiting: where orphans cannot be caught, one may still hold a pipe, or write on."""
        poll = select.poll()
        for descriptor in self.readers:
            poll.register(descriptor, select.POLLIN)
        for _ in range(MAX_CHUNKS_LEFT):
            sizes = [self.read(descriptor) for descriptor, events in poll.poll(0) if events & select.POLLIN]
            if CHUNK not in sizes:
                break

    @property
    def process_id(self) -> int:
        """0 until the child has said it."""
        return int(PROCESS_ID.unpack_from(self.said)[0]) if len(self.said) >= PROCESS_ID.size else 0

    def kill(self) -> None:
        if process := self.process_id:
            kill(-process)
        for descendant in descendants(self.server.process.pid):
            kill(descendant)
