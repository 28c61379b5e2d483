"""Follows a series of runs in a fork server. Quick runs are looked at only once they are all over."""

import math
import os
import select
import time
from collections.abc import Callable, Mapping

from grader.model import Job, Run
from grader.running.backend import RunnerConfig
from grader.running.backends.posix.fork_server import ChildRules, ForkServer
from grader.running.backends.posix.server.family import descendants, kill
from grader.running.backends.posix.server.protocol import FAILED
from grader.running.supervision import SECONDS_BETWEEN_LOOKS, Supervision
from grader.running.workspace import input_file

CHUNK = 1 << 16
MAX_CHUNKS_LEFT = 32
SECONDS_TO_DIE = 20
MILLISECONDS_PER_WAIT = 100

Readers = dict[int, Callable[[bytes], None]]


class Series:
    def __init__(
        self, server: ForkServer, config: RunnerConfig, runs: list[Supervision], is_warm: bool
    ) -> None:
        self.server = server
        self.config = config
        self.runs = runs
        self.is_warm = is_warm
        self.readers: Readers = {}
        self.slow_process = 0

    def run(self, rules: ChildRules, request: int, calls: list[int], given: Mapping[str, bytes]) -> list[Run]:
        """As many runs as the server made."""
        try:
            self.start(rules, request, calls)
            endings = self.server.read_endings(self.wait())
            self.drain()
        except BaseException:
            self.kill()
            raise
        finally:
            for descriptor in self.readers:
                os.close(descriptor)
        results: list[Run] = []
        for run, (exit_status, cpu_time, memory) in zip(self.runs, endings, strict=False):
            if run.report.startswith(FAILED):
                raise OSError(run.report[1:].decode(errors="replace"))
            if self.is_warm and not run.report and exit_status >= 0:
                raise OSError("it ended before it was confined")
            del run.report[:1]
            is_last = len(results) + 1 == len(endings)
            results.append(run.conclude(given if is_last else None, exit_status, cpu_time, memory))
        return results

    def start(self, rules: ChildRules, request: int, calls: list[int]) -> None:
        theirs: list[list[int]] = []
        try:
            for run in self.runs:
                theirs.append([self.new_stdin(run.job)])
                for reader in (run.add_stdout, run.add_stderr, run.add_report):
                    read_end, write_end = os.pipe()
                    self.readers[read_end] = reader
                    theirs[-1].append(write_end)
            self.server.order(rules, request, [own + calls[n : n + 1] for n, own in enumerate(theirs)])
        finally:
            for own in theirs:
                for descriptor in own:
                    os.close(descriptor)

    def new_stdin(self, job: Job) -> int:
        return input_file(job.stdin, self.server.system.new_file)

    def wait(self) -> int:
        """Returns how many runs were made."""
        poll = select.poll()
        poll.register(self.server.connection, select.POLLIN)
        while not poll.poll(MILLISECONDS_PER_WAIT):
            if self.config.cancelled.is_set():
                raise OSError("grading was interrupted")
        self.slow_process, ended = self.server.read_progress()
        if self.slow_process:
            self.watch(self.runs[ended], poll)
            self.slow_process, ended = self.server.read_progress()
        return ended

    def watch(self, run: Supervision, poll: select.poll) -> None:
        for descriptor in self.readers:
            poll.register(descriptor, select.POLLIN)
        system = self.server.system
        run.started = next_look = time.monotonic()
        give_up_at = math.inf
        while time.monotonic() < give_up_at:
            for descriptor, _ in poll.poll(SECONDS_BETWEEN_LOOKS * 1000):
                if descriptor not in self.readers:
                    return
                if not self.read(descriptor):
                    poll.unregister(descriptor)
            if time.monotonic() >= next_look:
                run.observe(system.measure(self.server.process_id, self.slow_process))
                next_look = time.monotonic() + system.seconds_between_looks
            if run.stop or self.config.cancelled.is_set():
                self.kill()
                give_up_at = min(give_up_at, time.monotonic() + SECONDS_TO_DIE)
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

    def kill(self) -> None:
        if self.slow_process:
            kill(-self.slow_process)
            kill(self.slow_process)
        for descendant in descendants(self.server.process_id):
            kill(descendant)
