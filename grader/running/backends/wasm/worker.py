"""A process that runs jobs on WebAssembly, one after another: pickled jobs come in, and runs go out.

Nothing can interrupt a sleeping instance, so the process ends itself after a run that had to be stopped.
"""

import contextlib
import os
import pickle
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from grader.base import MIB
from grader.model import Job, Run, Stop, wall_seconds
from grader.running.backends.wasm.interpreter import THREAD_STACK, Interpreter, Outlets
from grader.running.backends.wasm.lacks import DEEPER_STACK, lack_behind
from grader.running.supervision import SECONDS_BETWEEN_LOOKS, Supervision, Usage, memory_allowance
from grader.running.workspace import Workspace

SLOWDOWN = 4
"""CPU time is divided by this before it is held against a limit."""
_NATIVE_INTERPRETER = 10 * MIB


class Worker:
    def __init__(self, snapshot: Path, readable: dict[str, str], workspace: Workspace, stdin: str) -> None:
        threading.stack_size(THREAD_STACK)
        self._thread = ThreadPoolExecutor(1)
        self._interpreter = self._thread.submit(Interpreter, snapshot, readable).result()
        self._workspace, self._stdin = workspace, stdin
        self._has_readable = readable.keys() != {"/python"}
        self.is_busy = False

    def run(self, job: Job) -> Run:
        """Near a limit, the system's own Python may get the other verdict, so a person must look."""
        allowance = memory_allowance(job)
        # Pointers take half the room here, and the interpreter itself is not counted.
        run, ran_out = self._attempt(job, (allowance - _NATIVE_INTERPRETER) // 2)
        if ran_out and not self.is_busy and self._workspace.empty():
            roomier, _ = self._attempt(job, allowance)
            return roomier if roomier.stop else replace(run, lack="an exact count of its memory")
        if run.stop is Stop.CPU_TIME and not self.is_busy:
            return replace(run, lack="an exact measure of its time")
        return run

    def _attempt(self, job: Job, memory: int) -> tuple[Run, bool]:
        """Also whether it ran out of `memory`, which it may have survived."""
        files = {**job.program.files, **job.files}
        self._workspace.fill(files)
        Path(self._stdin).write_bytes(job.stdin)
        supervision, errors = Supervision(job, self._workspace), list[str]()
        started, looked, looking = time.process_time(), time.thread_time(), 0.0

        def cpu_time() -> float:
            return max(0.0, time.process_time() - started - looking) / SLOWDOWN

        outlets = Outlets(supervision.add_stdout, supervision.add_stderr, errors.append, cpu_time)
        ending = self._thread.submit(
            self._interpreter.run, job, self._workspace.path, self._stdin, memory, outlets
        )
        while not supervision.stop and wait([ending], SECONDS_BETWEEN_LOOKS).not_done:
            looking = time.thread_time() - looked
            # The wall clock allows for a busy computer, and must do so for the slower computing too.
            unpaid = wall_seconds(cpu_time() * SLOWDOWN) - wall_seconds(cpu_time())
            supervision.observe(Usage(cpu_time(), deleted_file_size=_deleted_size(), time_queued=unpaid))
        self.is_busy = not ending.done()
        status = 1 if self.is_busy else ending.result()
        if status != 0 and "MemoryError" in errors:
            supervision.stop = supervision.stop or Stop.MEMORY
        run = supervision.conclude(files, 1 if status is None else status, cpu_time(), 0)
        found = (lack_behind(error, self._has_readable) for error in errors[:100])
        lacks = [DEEPER_STACK] if status is None and not run.stop else found
        return replace(run, lack=next(filter(None, lacks), "")), "MemoryError" in errors


def _deleted_size() -> int:
    """Of the files that a program has removed but keeps open. Windows cannot list them."""
    size = 0
    for name in os.listdir("/dev/fd") if sys.platform != "win32" else ():
        with contextlib.suppress(OSError):
            status = os.fstat(int(name))
            size += 0 if status.st_nlink else status.st_size
    return size


def serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    def reply(*parts: Any) -> None:
        pickle.dump(parts, replies)
        replies.flush()

    worker = Worker(*pickle.load(requests))
    with contextlib.suppress(EOFError, BrokenPipeError):
        while not worker.is_busy:
            reply(worker.run(pickle.load(requests)), worker.is_busy)
    os._exit(0)
