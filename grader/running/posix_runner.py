"""Runs jobs one after another through a fork server: warm for Python on Linux, otherwise by `exec`."""

from __future__ import annotations

import marshal
import math
import os
import resource
import sys
from dataclasses import replace

from grader.model.language import PYTHON
from grader.model.run import MIB, Job, Run
from grader.running.fork_server import ForkServer, Terms
from grader.running.launch import cold_launch, warm_launch
from grader.running.linux.confinement import Confinement
from grader.running.posix_child import PosixChild
from grader.running.process_usage import out_of_memory_kills
from grader.running.server.family import SIGKILL
from grader.running.server.protocol import COMPILED, FAILED, MARSHAL_VERSION, PROCESS_ID
from grader.running.setting import Setting
from grader.running.supervision import ADDRESS_SLACK, CPU_GRACE, Supervision, memory_allowance
from grader.running.toolchain import Toolchain
from grader.running.warm_start import WarmMemory
from grader.running.workspace import Workspace

MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


class PosixRunner:
    def __init__(self, setting: Setting, workspace: Workspace) -> None:
        self.setting = setting
        self.workspace = workspace
        self.confinement = Confinement(setting, workspace.path)
        self.server = ForkServer(setting.python, setting.host, workspace.path, setting.user)
        self.hard_limits = {
            kind: resource.getrlimit(kind)[1]
            for kind in (
                resource.RLIMIT_CPU,
                resource.RLIMIT_FSIZE,
                resource.RLIMIT_AS,
                resource.RLIMIT_STACK,
            )
        }
        self.out_of_memory_kills = out_of_memory_kills()
        self.memory = WarmMemory()

    def run(self, job: Job, toolchain: Toolchain) -> Run:
        is_warm = self.setting.warm and self.setting.host.system == "linux" and self.memory.prepare(job)
        launch = warm_launch(job) if is_warm else cold_launch(job, toolchain, self.workspace.path)
        self.workspace.fill(launch.files)
        if (user := self.setting.user) is not None:
            for name in (".", *(name for name, _ in self.workspace.entries())):
                os.lchown(f"{self.workspace.path}/{name}", user, user)
        ruleset = self.confinement.ruleset_for(job, toolchain)
        terms = Terms(self.memory.preloaded, self.rlimits(job), self.confinement.filter_for(job), ruleset)
        compiled = self.memory.recall(job) if is_warm else (b"", None)
        request = marshal.dumps((launch.argv, launch.environment, *compiled), MARSHAL_VERSION)
        self.server.wait_until_ready()
        supervision = Supervision(job, self.workspace)
        child = PosixChild(self.server, self.setting, supervision)
        exit_status, cpu_time, peak = child.run(request, terms)
        message = bytes(child.said[PROCESS_ID.size :])
        if not child.process_id or message.startswith(FAILED):
            raise OSError(message[1:].decode(errors="replace") or "it ended before it was confined")
        if message.startswith(COMPILED) and exit_status >= 0:
            self.memory.keep(job, message[1:])
        run = supervision.conclude(launch.files, exit_status, cpu_time, peak * MAXRSS_UNIT)
        if exit_status == -SIGKILL and not run.stop and out_of_memory_kills() > self.out_of_memory_kills:
            return replace(run, failure="the computer ran out of memory; try fewer programs at once, with -j")
        return run

    def rlimits(self, job: Job) -> list[tuple[int, int]]:
        """Backstops, which hold even while the grader is suspended."""
        language = job.program.language
        largest_given = max(map(len, job.files.values()), default=0)
        wanted = {
            resource.RLIMIT_CPU: math.ceil(job.limits.time * CPU_GRACE),
            resource.RLIMIT_FSIZE: job.limits.disk * MIB + largest_given + 1,
        }
        # macOS may refuse these two, or ignore them.
        if self.setting.host.system == "linux" and not language.runtime_memory:
            wanted[resource.RLIMIT_AS] = memory_allowance(job) + ADDRESS_SLACK
            if language.id != PYTHON.id and not job.is_build:
                # As on contest judges, recursion is limited by memory alone.
                wanted[resource.RLIMIT_STACK] = self.hard_limits[resource.RLIMIT_STACK]
        return [
            (
                kind,
                limit
                if self.hard_limits[kind] == resource.RLIM_INFINITY
                else min(limit, self.hard_limits[kind]),
            )
            for kind, limit in wanted.items()
        ]

    def close(self) -> None:
        self.server.close()
        self.confinement.close()
