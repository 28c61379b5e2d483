"""The grader's end of a loader: a program that is loaded once, and forked for each of its calls."""

import contextlib
import marshal
import math
import os
import re
import select
import signal
import socket
import time
from collections.abc import Callable

from grader.model import Job, Run
from grader.running.backend import RunnerConfig
from grader.running.backends.linux.fork_gate import ForkGate
from grader.running.backends.linux.loaded_state import SavedDirectory, open_files_of
from grader.running.backends.linux.process_usage import usage_of
from grader.running.backends.posix.fork_server import MAXRSS_UNIT, ChildRules, ForkServer
from grader.running.backends.posix.series import SECONDS_TO_DIE, Series
from grader.running.backends.posix.server.family import descendants, kill
from grader.running.backends.posix.server.protocol import ENDING, LISTENER, MARSHAL_VERSION
from grader.running.stages import RUNNING
from grader.running.supervision import SECONDS_BETWEEN_LOOKS, Supervision, Usage
from grader.running.workspace import input_file

# A program that seeds its generators as it loads draws the same numbers in every case.
_SEEDS = re.compile(rb"(?:seed\w*|set_?state)\s*\(\s*[^\s)]")
_SECONDS_TO_REPORT = 1


class LoadedProgram(Series):
    """Its forks run one at a time, and write to its own pipes. Between them it is stopped."""

    def __init__(self, server: ForkServer, config: RunnerConfig, loading: Supervision, machine: str) -> None:
        super().__init__(server, config, [loading], is_warm=True)
        self.loading = loading
        self.machine = machine
        self.control, self.their_control = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self.gate: ForkGate | None = None
        self.events = select.poll()
        self.ending: tuple[int, float, int] | None = None
        """The loader's own."""
        self.was_ordered = False
        self.process = 0
        self.stdin = input_file(loading.job.stdin, server.system.new_file)
        job = loading.job
        sources = [job.program.files[name] for name in job.program.source_names]
        self.keeps_chance = any(map(_SEEDS.search, [*sources, *map(str.encode, job.loading)]))

    def new_stdin(self, job: Job) -> int:
        return os.dup(self.stdin)

    def load(self, rules: ChildRules, request: int, calls: list[int]) -> bool:
        """Whether it can now be forked. If not, `loading.stop` may say why."""
        self.start(rules._replace(control=self.their_control.fileno()), request, calls)
        self.was_ordered = True
        for descriptor in (*self.readers, self.control.fileno(), self.server.connection.fileno()):
            self.events.register(descriptor, select.POLLIN)
        loaded = self.follow(self.loading, lambda: usage_of(descendants(self.server.process_id)))
        family = descendants(self.server.process_id)
        if not loaded or self.loading.stage.name != RUNNING or len(family) != 1:
            return False
        [self.process] = family
        self.pause()
        self.loading.observe(self.loading.seen._replace(memory=loaded[2]))
        ours = map(os.fstat, (self.stdin, self.their_control.fileno(), *self.readers))
        try:
            self.open_files = open_files_of(self.process, {(each.st_dev, each.st_ino) for each in ours})
            if self.loading.stop or self.open_files is None:
                return False
            self.directory = SavedDirectory(self.loading.workspace)
        except OSError:
            return False
        return True

    def stopped_loading(self) -> Run | None:
        """The run of every case, if the loading passed a limit."""
        self.end()
        return self.loading.conclude({}, *self.ending) if self.loading.stop and self.ending else None

    def call(self, job: Job) -> Run | None:
        """`None` if the loader gave out."""
        run = self.loading.forked(job)
        self.readers = dict(zip(self.readers, (run.add_stdout, run.add_stderr, run.add_report), strict=True))
        order = marshal.dumps(
            (job.request, self.open_files, self.keeps_chance, bool(job.collect)), MARSHAL_VERSION
        )
        file = input_file(order, self.server.system.new_file)
        try:
            socket.send_fds(self.control, [b"."], [file], socket.MSG_DONTWAIT)
        finally:
            os.close(file)
        if self.gate:
            self.gate.may_fork = self.process
        before = usage_of([self.process])
        self.signal(signal.SIGCONT)
        ending = self.follow(run, lambda: self.usage_of_case(before))
        self.pause()
        if not ending or descendants(self.server.process_id) != [self.process]:
            return None
        exit_status, cpu_time, memory = ending
        del run.report[:1]
        # What the loader says can only add to what was seen.
        return run.conclude({}, exit_status, max(cpu_time, run.seen.cpu_time), memory)

    def usage_of_case(self, loader_before: Usage) -> Usage:
        """Work that is done in the loader counts too. The memory that they share counts once."""
        loader = usage_of([self.process])
        forks = [each for each in descendants(self.server.process_id) if each != self.process]
        for fork in forks:
            self.server.on_slow_run(fork)
        case = usage_of(forks)
        return case._replace(
            cpu_time=case.cpu_time + loader.cpu_time - loader_before.cpu_time,
            memory=max(case.memory, loader.memory),
            threads=case.threads + loader.threads - 1,
            deleted_file_size=max(case.deleted_file_size, loader.deleted_file_size),
            time_queued=case.time_queued + loader.time_queued - loader_before.time_queued,
        )

    def put_back(self) -> bool:
        """Whether the next case will find all as the loading left it."""
        stdin = self.loading.job.stdin
        with contextlib.suppress(OSError):
            return os.pread(self.stdin, len(stdin) + 1, 0) == stdin and self.directory.restore()
        return False

    def follow(self, run: Supervision, measure: Callable[[], Usage]) -> tuple[int, float, int] | None:
        """Until the loader's next `ENDING`, or its own end."""
        next_look, give_up_at = time.monotonic() + SECONDS_BETWEEN_LOOKS, math.inf
        while not self.ending and time.monotonic() < give_up_at:
            for descriptor, events in self.events.poll(SECONDS_BETWEEN_LOOKS * 1000):
                if not events & select.POLLIN:
                    self.events.unregister(descriptor)
                elif descriptor in self.readers:
                    self.read(descriptor)
                elif descriptor == self.server.connection.fileno():
                    self.hear_server()
                elif self.gate and descriptor == self.gate.listener:
                    self.gate.answer()
                elif (message := self.hear_loader()) is not None:
                    self.drain()
                    return _read_ending(message)
            if time.monotonic() >= next_look:
                run.observe(measure())
                next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS
            if self.config.cancelled.is_set():
                raise OSError("grading was interrupted")
            if run.stop:
                for process in descendants(self.server.process_id):
                    if process != self.process:
                        kill(process)
                give_up_at = min(give_up_at, time.monotonic() + _SECONDS_TO_REPORT)
        self.drain()
        return None

    def hear_loader(self) -> bytes | None:
        """Only its first message can bring the listener: the program has not started by then."""
        expects_listener = bool(self.machine) and not self.gate
        message, descriptors, _, _ = socket.recv_fds(self.control, ENDING.size, int(expects_listener))
        if not (descriptors and message == LISTENER):
            return message
        self.gate = ForkGate(descriptors[0], self.machine, self.server.process_id)
        self.events.register(self.gate.listener, select.POLLIN)
        return None

    def hear_server(self) -> None:
        self.slow_process, ended = self.server.read_progress()
        if not self.slow_process:
            [self.ending] = self.server.read_endings(ended)

    def pause(self) -> None:
        """Nobody watches it until the next case."""
        self.signal(signal.SIGSTOP)

    def signal(self, number: int) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.kill(self.process, number)

    def end(self) -> None:
        give_up_at = time.monotonic() + SECONDS_TO_DIE
        while self.was_ordered and not self.ending and self.server.connection.fileno() >= 0:
            if time.monotonic() > give_up_at:
                raise OSError("the fork server stopped answering")
            self.kill()
            answers = select.poll()
            answers.register(self.server.connection, select.POLLIN)
            if answers.poll(SECONDS_BETWEEN_LOOKS * 1000):
                self.hear_server()

    def close(self) -> None:
        with contextlib.ExitStack() as closing:
            closing.enter_context(self.control)
            closing.enter_context(self.their_control)
            for descriptor in (self.stdin, *self.readers, *([self.gate.listener] if self.gate else [])):
                closing.callback(os.close, descriptor)
            self.end()


def _read_ending(message: bytes) -> tuple[int, float, int] | None:
    try:
        status, cpu_time, peak = ENDING.unpack(message.ljust(ENDING.size, b"\xff"))
        is_sound = 0 <= cpu_time < math.inf and 0 <= peak < 2**40
        return (os.waitstatus_to_exitcode(status), cpu_time, peak * MAXRSS_UNIT) if is_sound else None
    except ValueError:
        return None
