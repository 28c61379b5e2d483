"""Runs jobs one after another through a fork server: warm for Python on Linux, otherwise by `exec`."""

from __future__ import annotations

import math
import resource
from collections.abc import Sequence
from itertools import takewhile

from grader.model.language import PYTHON
from grader.model.run import MIB, Job, Run
from grader.running.fork_server import ForkServer, Terms
from grader.running.launch import cold_launch, warm_launch
from grader.running.linux.confinement import Policy, Rulesets
from grader.running.linux.directory_watch import DirectoryWatch
from grader.running.process_usage import out_of_memory_kills
from grader.running.requests import Requests
from grader.running.series import Series
from grader.running.server.family import SIGKILL
from grader.running.server.protocol import MAX_SERIES
from grader.running.supervision import ADDRESS_SLACK, CPU_GRACE, Supervision, memory_allowance
from grader.running.toolchain import Toolchain
from grader.running.warm_start import can_start_warm, modules_to_preload
from grader.running.workspace import Workspace

LIMITED = (resource.RLIMIT_CPU, resource.RLIMIT_FSIZE, resource.RLIMIT_AS, resource.RLIMIT_STACK)
# Closing a directory watch takes the kernel as long as several runs, so a short grading has none.
RUNS_BEFORE_SERIES = 16
OUT_OF_MEMORY = "the computer ran out of memory; try fewer programs at once, with -j"


class PosixRunner:
    def __init__(self, policy: Policy, workspace: Workspace, processor: int | None) -> None:
        setting = self.setting = policy.setting
        self.policy = policy
        self.workspace = workspace
        self.processor = processor
        self.server = ForkServer(setting, policy.shared_filter, workspace.path)
        self.rulesets = Rulesets(policy, workspace.path)
        self.requests = Requests(in_memory=setting.host.system == "linux")
        self.watch = DirectoryWatch(workspace.path)
        self.hard_limits = {kind: resource.getrlimit(kind)[1] for kind in LIMITED}
        self.out_of_memory_kills = out_of_memory_kills()
        self.preloaded: list[str] = []
        self.runs_made = 0

    def run(self, jobs: Sequence[Job], toolchain: Toolchain) -> list[Run]:
        """Runs the first job, and those after it that fit in the same series."""
        first = jobs[0]
        is_warm = self.setting.warm and self.setting.host.system == "linux" and can_start_warm(first)
        launch = warm_launch(first) if is_warm else cold_launch(first, toolchain, self.workspace.path)
        self.workspace.fill(launch.files)
        if (user := self.setting.user) is not None:
            self.workspace.give_to(user)
        if is_warm:
            self.preloaded = sorted({*self.preloaded, *modules_to_preload(first)})
        is_long_grading = self.runs_made >= RUNS_BEFORE_SERIES or len(jobs) == MAX_SERIES
        if is_warm and is_long_grading and is_plain(first) and self.watch.reset():
            jobs = list(takewhile(lambda job: has_same_setting(job, first), jobs))
        else:
            jobs = [first]
        self.server.keep_to(self.processor if is_warm else None)
        series = Series(
            self.server, self.setting, [Supervision(job, self.workspace) for job in jobs], is_warm
        )
        terms = self.terms(first, toolchain)
        self.server.wait_until_ready()
        with self.requests.files(launch, jobs) as (request, calls):
            runs = series.run(terms, request, calls, launch.files)
        self.runs_made += len(runs)
        for position, run in enumerate(runs):
            if (
                run.exit_status == -SIGKILL
                and not run.stop
                and out_of_memory_kills() > self.out_of_memory_kills
            ):
                return [*runs[:position], Run(failure=OUT_OF_MEMORY)]
        return runs

    def terms(self, job: Job, toolchain: Toolchain) -> Terms:
        seccomp_filter = self.policy.filter_for(job)
        may_leave_processes = job.limits.processes > 1 or not seccomp_filter
        ruleset = self.rulesets.of(job, toolchain)
        return Terms(
            self.preloaded,
            self.rlimits(job),
            seccomp_filter,
            may_leave_processes,
            ruleset,
            self.watch.descriptor,
        )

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
        self.rulesets.close()
        self.requests.close()
        self.watch.close()


def is_plain(job: Job) -> bool:
    """Whether a watch on the top of its directory sees every change, and no file is to be brought back."""
    return not (job.files or job.collect or any("/" in name for name in job.program.files))


def has_same_setting(job: Job, first: Job) -> bool:
    return (
        is_plain(job)
        and (job.args, job.limits, job.hash_seed) == (first.args, first.limits, first.hash_seed)
        and (job.call is None) == (first.call is None)
    )
