"""Runs jobs confined. A Python program is a fork of a waiting interpreter, several to a request."""

import contextlib
import os
import resource
from collections.abc import Sequence
from itertools import takewhile

from grader.model import PYTHON, Job, Run
from grader.running.backends.linux.confinement import Policy, Rulesets
from grader.running.backends.linux.directory_watch import DirectoryWatch
from grader.running.backends.linux.process_usage import out_of_memory_kills, usage_from_proc
from grader.running.backends.linux.warm_start import can_start_warm, modules_to_preload
from grader.running.backends.posix.fork_server import ChildRules, PosixSystem
from grader.running.backends.posix.runner import PosixRunner
from grader.running.backends.posix.server.family import SIGKILL
from grader.running.backends.posix.server.kernel import Kernel
from grader.running.backends.posix.server.protocol import MAX_SERIES, USUAL_STACK
from grader.running.backends.posix.ulimits import UNLIMITED, USERS_THREADS
from grader.running.languages.launch import warm_launch
from grader.running.languages.toolchain import Toolchain
from grader.running.supervision import ADDRESS_SLACK, SECONDS_BETWEEN_LOOKS, memory_allowance
from grader.running.workspace import Workspace, temporary_file

# Closing a directory watch takes the kernel as long as several runs, so a short grading has none.
RUNS_BEFORE_SERIES = 16
_OUT_OF_MEMORY = "the computer ran out of memory; try fewer programs at once, with -j"


class LinuxRunner(PosixRunner):
    def __init__(
        self,
        policy: Policy,
        workspace: Workspace,
        processor: int | None,
        preloading: tuple[bytes, tuple[str, ...]] | None = None,
    ) -> None:
        """`processor` is one that no other slot favours. `preloading` is another filter, and modules."""
        mode = "confined" if policy.config.confined else "linux"
        # Landlock lets a program open this as /dev/stdin. Conda's `os` lacks the call, as does an old glibc.
        kernel = Kernel()
        new_file = kernel.memory_file if hasattr(kernel.libc, "memfd_create") else temporary_file
        shared, modules = preloading or (policy.shared_filter, None)
        system = PosixSystem(mode, shared, new_file, usage_from_proc, SECONDS_BETWEEN_LOOKS, modules=modules)
        super().__init__(policy.config, system, workspace)
        self.policy = policy
        self.rulesets = Rulesets(policy, workspace.path)
        self.watch = DirectoryWatch(workspace.path)
        self.out_of_memory_kills = out_of_memory_kills()
        self.preloaded: tuple[str, ...] = ()
        self.harnesses: set[str] = set()
        self.runs_made = 0
        self.is_cold_python = False
        self.own_processor = processor
        self.processor: int | None = None
        self.server.on_slow_run = lambda process: set_processor(process, None)

    def run(self, jobs: Sequence[Job], toolchain: Toolchain, may_be_warm: bool = True) -> list[Run]:
        is_warm = may_be_warm and self.config.warm and can_start_warm(jobs[0])
        # Quick children run faster on the processor whose cache holds the server.
        if (processor := self.own_processor if is_warm else None) != self.processor:
            self.processor = processor
            set_processor(self.server.process_id, processor)
        self.is_cold_python = not is_warm and jobs[0].program.language.id == PYTHON.id
        runs = self.run_warm(jobs, toolchain) if is_warm else super().run(jobs, toolchain)
        if self.is_cold_python:
            self.rulesets.forget(jobs[0])
        self.runs_made += len(runs)
        for position, run in enumerate(runs):
            was_killed = run.exit_status == -SIGKILL and not run.stop
            if was_killed and out_of_memory_kills() > self.out_of_memory_kills:
                return [*runs[:position], Run(failure=_OUT_OF_MEMORY)]
        return runs

    def run_warm(self, jobs: Sequence[Job], toolchain: Toolchain) -> list[Run]:
        first = jobs[0]
        launch = warm_launch(first, toolchain)
        self.lay_out(launch)
        self.preloaded = modules_to_preload(first)
        self.harnesses.update(filter(None, [first.harness]))
        is_long_grading = self.runs_made >= RUNS_BEFORE_SERIES or len(jobs) == MAX_SERIES
        if is_long_grading and is_plain(first) and self.watch.reset():
            jobs = list(takewhile(lambda job: starts_alike(job, first), jobs))
        else:
            jobs = [first]
        return self.run_series(jobs, launch, self.rules(first, toolchain))

    def rules(self, job: Job, toolchain: Toolchain) -> ChildRules:
        seccomp_filter = self.policy.filter_for(job)
        return ChildRules(
            super().rules(job, toolchain).rlimits,
            self.preloaded,
            tuple(sorted(self.harnesses)),
            seccomp_filter,
            may_leave_processes=job.limits.processes > 1 or not seccomp_filter,
            opens_own_map=self.is_cold_python,
            ruleset=self.rulesets.of(job, toolchain),
            change_watcher=self.watch.descriptor,
        )

    def backstops(self, job: Job) -> dict[int, int]:
        """macOS may refuse these two, or ignore them."""
        limits, language = super().backstops(job), job.program.language
        if not language.runtime_memory:
            limits[resource.RLIMIT_AS] = memory_allowance(job) + ADDRESS_SLACK
            if language.id != PYTHON.id and not job.is_build:
                # As on contest judges, recursion is limited by memory alone.
                limits[resource.RLIMIT_STACK] = UNLIMITED
        return limits

    def needs(self, job: Job) -> dict[int, int]:
        needs = super().needs(job)
        addresses = needs.get(resource.RLIMIT_AS, UNLIMITED)
        return needs | {
            resource.RLIMIT_AS: addresses,
            resource.RLIMIT_DATA: addresses,
            resource.RLIMIT_STACK: memory_allowance(job) if resource.RLIMIT_STACK in needs else USUAL_STACK,
            resource.RLIMIT_NPROC: USERS_THREADS,
        }

    def close(self) -> None:
        super().close()
        self.rulesets.close()
        self.watch.close()


def set_processor(process: int, processor: int | None) -> None:
    """`None` allows all."""
    with contextlib.suppress(OSError):
        allowed = os.sched_getaffinity(0) if processor is None else {processor}
        for thread in os.listdir(f"/proc/{process}/task"):
            os.sched_setaffinity(int(thread), allowed)


def is_plain(job: Job) -> bool:
    """Whether a watch on the top of its directory sees every change, and no file is to be brought back."""
    return not (job.files or job.collect or any("/" in name for name in job.program.files))


def starts_alike(job: Job, first: Job) -> bool:
    return (
        is_plain(job)
        and (job.args, job.limits, job.hash_seed) == (first.args, first.limits, first.hash_seed)
        and (job.harness, job.chance, job.packages) == (first.harness, first.chance, first.packages)
    )
