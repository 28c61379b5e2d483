"""Holds one run to its limits and sums it up, in the same way on every system."""

import time
from collections.abc import Mapping
from shutil import disk_usage
from typing import NamedTuple

from grader.base import MIB
from grader.model import Job, Run, Stop
from grader.running.harness.report import REPORT_FILE
from grader.running.workspace import Workspace

SECONDS_BETWEEN_LOOKS = 0.02
# A program is let run this far past its CPU limit, to tell a borderline time-out from a clear one.
CPU_GRACE = 1.5
MAX_THREADS = 256
# A child's peak includes the server that it was forked from.
SMALLEST_MEMORY_LIMIT = 32
# Stacks and libraries reserve addresses that they never use, so this is only a backstop.
# The stacks of `MAX_THREADS` take two thirds of it.
ADDRESS_SLACK = 3072 * MIB
KEPT_OF_STOPPED_OUTPUT = 64 * 1024
KEPT_OF_EACH_END_OF_STDERR = 16 * 1024


class Usage(NamedTuple):
    cpu_time: float = 0.0
    memory: int = 0
    processes: int = 0
    threads: int = 0
    deleted_file_size: int = 0
    time_queued: float = 0.0
    """Seconds spent waiting for a free processor."""


def memory_allowance(job: Job) -> int:
    return (max(job.limits.memory, SMALLEST_MEMORY_LIMIT) + job.program.language.runtime_memory) * MIB


class Supervision:
    def __init__(self, job: Job, workspace: Workspace) -> None:
        self.job = job
        self.workspace = workspace
        self.output_limit = int(job.limits.output * MIB)
        self.started = time.monotonic()
        self.stdout = bytearray()
        self.stderr = bytearray()
        self.report = bytearray()
        self.peak_memory = 0
        self.stop: Stop | None = None
        """Why the program must be killed. The first reason stands."""

    def add_stdout(self, data: bytes) -> None:
        if len(self.stdout) + len(data) > self.output_limit:
            self.stop = self.stop or Stop.OUTPUT
        if len(self.stdout) <= self.output_limit:
            self.stdout += data

    def add_stderr(self, data: bytes) -> None:
        self.stderr += data
        if len(self.stderr) > 2 * KEPT_OF_EACH_END_OF_STDERR + 5:
            self.stderr[KEPT_OF_EACH_END_OF_STDERR:-KEPT_OF_EACH_END_OF_STDERR] = b"\n...\n"

    def add_report(self, data: bytes) -> None:
        if len(self.report) + len(data) > self.output_limit:
            self.stop = self.stop or Stop.OUTPUT
        if len(self.report) <= self.output_limit:
            self.report += data

    def observe(self, usage: Usage) -> None:
        self.peak_memory = max(self.peak_memory, usage.memory)
        # On Windows another thread may set `stop` meanwhile, which `None` must not replace.
        if passed := self.limit_passed(usage):
            self.stop = self.stop or passed

    def limit_passed(self, usage: Usage) -> Stop | None:
        limits = self.job.limits
        if usage.memory > memory_allowance(self.job):
            return Stop.MEMORY
        if usage.cpu_time > limits.time * CPU_GRACE:
            return Stop.CPU_TIME
        if usage.processes > limits.processes or usage.threads > MAX_THREADS:
            return Stop.PROCESSES
        if self.workspace.files_within(limits.disk * MIB - usage.deleted_file_size) is None:
            return Stop.DISK
        if time.monotonic() - self.started - usage.time_queued > limits.wall_time:
            return Stop.WALL_TIME
        return None

    def conclude(
        self, given: Mapping[str, bytes] | None, exit_status: int, cpu_time: float, memory: int
    ) -> Run:
        """A run too short to be observed is held to the same limits here.

        `given` is what the directory held before, or `None` if it is known to be unchanged.
        """
        job, memory = self.job, max(memory, self.peak_memory)
        stop = self.stop
        if memory > memory_allowance(job):
            stop = stop or Stop.MEMORY
        sizes = {} if given is None else self.workspace.files_within(job.limits.disk * MIB)
        if sizes is None:
            sizes, stop = {}, stop or Stop.DISK
        if cpu_time > job.limits.time and stop in (None, Stop.WALL_TIME):
            stop = Stop.CPU_TIME
        if exit_status != 0 and is_full(self.workspace.path):
            return Run(failure="the disk is full")
        wanted = (
            sizes.keys() - set(given or ()) if job.is_build else sizes.keys() & {*job.collect, REPORT_FILE}
        )
        if not job.is_build and any(sizes[name] > self.output_limit for name in wanted):
            stop = stop or Stop.OUTPUT
        files = {} if stop else {name: self.workspace.read(name, sizes[name]) for name in sorted(wanted)}
        # Each process of a program may have written one; the last is the first process's.
        report = files.pop(REPORT_FILE, b"" if stop else bytes(self.report)).rstrip().rpartition(b"\n")[2]
        stdout = bytes(self.stdout[:KEPT_OF_STOPPED_OUTPUT] if stop else self.stdout)
        return Run(stdout, bytes(self.stderr), exit_status, cpu_time, memory, stop, files, report)


def is_full(directory: str) -> bool:
    return disk_usage(directory).free < MIB
