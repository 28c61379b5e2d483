"""Holds one run to its limits and sums it up, in the same way on every system."""

import copy
import os
import time
from collections.abc import Mapping
from shutil import disk_usage
from typing import NamedTuple

from grader.base import MIB
from grader.model import Job, Run, Stop, wall_seconds
from grader.running.harness.report import REPORT_FILE
from grader.running.stages import CELL_MARK, IMPORTING, LOADING, MARK, stages_of
from grader.running.workspace import Workspace

SECONDS_BETWEEN_LOOKS = 0.02
# A program is let run this far past its CPU limit, to tell a borderline time-out from a clear one.
CPU_GRACE = 1.5
MAX_THREADS = 256
SECONDS_OF_SLOW_LOADING = 0.1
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
    def __init__(self, job: Job, workspace: Workspace, imports_first: bool = False) -> None:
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
        self.stage, *self.later_stages = stages_of(job, imports_first)
        self.seen = Usage()
        self.loading_time = 0.0
        self.running_cell = 0
        self.most_free = disk_usage(workspace.path).free if os.name == "nt" else None

    def forked(self, job: Job) -> "Supervision":
        """For a fork of the loaded program, whose clocks start anew."""
        fork = copy.copy(self)
        fork.stdout, fork.stderr, fork.report = self.stdout[:], self.stderr[:], self.report[:]
        fork.job, fork.started, fork.seen = job, time.monotonic(), Usage()
        fork.stage = self.stage._replace(cpu_before=0.0)
        return fork

    def add_stdout(self, data: bytes) -> None:
        if len(self.stdout) + len(data) > self.output_limit:
            self.stop = self.stop or Stop.OUTPUT
        if len(self.stdout) <= self.output_limit:
            self.stdout += data

    def add_stderr(self, data: bytes) -> None:
        self.stderr += data
        if cells := CELL_MARK.findall(self.stderr):
            self.running_cell = int(cells[-1])
            self.stderr[:] = CELL_MARK.sub(b"", self.stderr)
        while self.later_stages and (mark := MARK.search(self.stderr)):
            cpu_time, memory = float(mark[1]), int(mark[2])
            # A package's warnings are not the program's.
            del self.stderr[0 if self.stage.name == IMPORTING else mark.start() : mark.end()]
            self.finish_stage(cpu_time, memory)
        if len(self.stderr) > 2 * KEPT_OF_EACH_END_OF_STDERR + 5:
            self.stderr[KEPT_OF_EACH_END_OF_STDERR:-KEPT_OF_EACH_END_OF_STDERR] = b"\n...\n"

    def finish_stage(self, cpu_time: float, memory: int) -> None:
        stage = self.stage
        if cpu_time - stage.cpu_before > stage.seconds:
            self.stop = self.stop or Stop.CPU_TIME
        if self.stop in (Stop.CPU_TIME, Stop.WALL_TIME):
            return
        self.note_loading(cpu_time)
        self.started = time.monotonic() - self.seen.time_queued
        memory = memory if stage.name == IMPORTING else stage.memory_before
        # In one step: on Windows another thread reads it.
        self.stage = self.later_stages.pop(0)._replace(cpu_before=cpu_time, memory_before=memory)

    def note_loading(self, cpu_time: float) -> None:
        if self.stage.name == LOADING:
            # A run that was never observed was quick, however late its pipes are read.
            waited = self.seconds_passed(self.seen) if self.peak_memory else 0
            seconds = max(cpu_time - self.stage.cpu_before, waited)
            self.loading_time = seconds if seconds > SECONDS_OF_SLOW_LOADING else 0.0

    def seconds_passed(self, usage: Usage) -> float:
        return time.monotonic() - self.started - usage.time_queued

    def add_report(self, data: bytes) -> None:
        if len(self.report) + len(data) > self.output_limit:
            self.stop = self.stop or Stop.OUTPUT
        if len(self.report) <= self.output_limit:
            self.report += data

    def observe(self, usage: Usage) -> None:
        self.peak_memory = max(self.peak_memory, usage.memory)
        self.seen = usage
        # On Windows another thread may set `stop` meanwhile, which `None` must not replace.
        if passed := self.limit_passed(usage):
            self.stop = self.stop or passed

    def limit_passed(self, usage: Usage) -> Stop | None:
        limits, stage = self.job.limits, self.stage
        if stage.name != IMPORTING and usage.memory - stage.memory_before > memory_allowance(self.job):
            return Stop.MEMORY
        if usage.cpu_time - stage.cpu_before > stage.seconds * CPU_GRACE:
            return Stop.CPU_TIME
        if usage.processes > limits.processes or usage.threads > MAX_THREADS:
            return Stop.PROCESSES
        room = limits.disk * MIB - usage.deleted_file_size
        if self.may_have_filled(room) and self.workspace.files_within(room) is None:
            return Stop.DISK
        if self.seconds_passed(usage) > wall_seconds(stage.seconds):
            return Stop.WALL_TIME
        return None

    def may_have_filled(self, room: float) -> bool:
        """On Windows a program cannot remove a folder while we list it, so we do that only with cause."""
        if self.most_free is None:
            return True
        free = disk_usage(self.workspace.path).free
        self.most_free = max(self.most_free, free)
        return self.most_free - free > room / 2

    def conclude(
        self, given: Mapping[str, bytes] | None, exit_status: int, cpu_time: float, memory: int
    ) -> Run:
        """A run too short to be observed is held to the same limits here.

        `given` is what the directory held before, or `None` if it is known to be unchanged.
        """
        job, stage, stop = self.job, self.stage, self.stop
        if stage.name == IMPORTING:
            words = self.stderr.decode(errors="replace").strip()
            reason = stop.value if stop else words.rpartition("\n")[2]
            return Run(
                failure=f"the exercise's packages could not be imported: {reason}", failure_trace=words
            )
        self.note_loading(cpu_time)
        cpu_time = max(0.0, cpu_time - stage.cpu_before)
        memory = max(0, max(memory, self.peak_memory) - stage.memory_before)
        if memory > memory_allowance(job):
            stop = stop or Stop.MEMORY
        sizes = {} if given is None else self.workspace.files_within(job.limits.disk * MIB)
        if sizes is None:
            sizes, stop = {}, stop or Stop.DISK
        if cpu_time > stage.seconds and stop in (None, Stop.WALL_TIME):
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
        if stop and self.running_cell:
            report = b'{"running_cell":%d}' % self.running_cell
        stdout = bytes(self.stdout[:KEPT_OF_STOPPED_OUTPUT] if stop else self.stdout)
        facts = stdout, bytes(self.stderr), exit_status, cpu_time, memory, stop, files, report
        in_loading = stage.name == LOADING and bool(stop or self.loading_time)
        return Run(*facts, loading_time=self.loading_time, in_loading=in_loading)


def is_full(directory: str) -> bool:
    return disk_usage(directory).free < MIB
