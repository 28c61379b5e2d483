"""Runs the Python programs that are slow to start: packages are imported once, and a program loaded once."""

import os
import select
import time
from collections.abc import Sequence
from dataclasses import replace

from grader.model import Job, Run
from grader.running.backends.linux.confinement import Policy
from grader.running.backends.linux.loaded_program import LoadedProgram
from grader.running.backends.linux.runner import LinuxRunner, set_processor
from grader.running.backends.linux.seccomp import loader_filter, shared_filter
from grader.running.backends.linux.syscalls import GUARDED, syscall_numbers
from grader.running.backends.posix.fork_server import ChildRules
from grader.running.backends.posix.series import MILLISECONDS_PER_WAIT
from grader.running.languages.launch import warm_launch
from grader.running.languages.toolchain import Toolchain
from grader.running.stages import SECONDS_TO_IMPORT
from grader.running.supervision import Supervision
from grader.running.workspace import Workspace


class PreloadedRunner(LinuxRunner):
    """Its directory is its own, since that must outlast a run."""

    def __init__(
        self, policy: Policy, workspace: Workspace, processor: int | None, modules: tuple[str, ...]
    ) -> None:
        abi, machine = policy.offered
        server_filter = shared_filter(machine, abi, has_loaders=True) if machine else b""
        super().__init__(policy, workspace, processor, (server_filter, modules))
        self.loader_filter = (
            (syscall_numbers(GUARDED, machine)["seccomp"], loader_filter(machine, abi))
            if machine
            else (0, b"")
        )
        self.loaded: LoadedProgram | None = None
        self.unshared: Job | None = None
        """The last whose loading could not be shared."""

    def can_fork(self) -> bool:
        """Not if a package has started threads, which a fork would lack. Waits for the imports."""
        give_up_at = time.monotonic() + 2 * SECONDS_TO_IMPORT
        answers = select.poll()
        answers.register(self.server.connection, select.POLLIN)
        while not answers.poll(MILLISECONDS_PER_WAIT):
            if self.config.cancelled.is_set() or time.monotonic() > give_up_at:
                raise OSError("the exercise's packages were not imported in time")
        self.server.wait_until_ready()
        return len(os.listdir(f"/proc/{self.server.process_id}/task")) == 1

    def run_warm(self, jobs: Sequence[Job], toolchain: Toolchain) -> list[Run]:
        job = jobs[0]
        if self.loaded and not self.loaded.loading.job.can_load_for(job):
            self.unload()
        is_known_not_to = self.unshared and self.unshared.can_load_for(job)
        if job.loading and job.limits.processes == 1 and not is_known_not_to:
            if run := self.run_from_loader(job, toolchain):
                return [run]
            self.unshared = job
        try:
            return super().run_warm(jobs, toolchain)
        finally:
            self.unload()

    def run_from_loader(self, job: Job, toolchain: Toolchain) -> Run | None:
        if not self.loaded:
            launch = warm_launch(job, toolchain)
            self.lay_out(launch)
            self.harnesses.add(job.harness)
            loading = Supervision(job, self.workspace, bool(launch.imports))
            self.loaded = LoadedProgram(
                self.server, self.config, loading, self.policy.offered.seccomp_machine
            )
            rules = self.rules(job, toolchain)._replace(
                seccomp_filter=b"", may_leave_processes=True, loader=self.loader_filter
            )
            with self.requests.files(launch, [replace(job, request=job.loading)]) as (request, calls):
                is_loaded = self.loaded.load(rules, request, calls)
            if not is_loaded:
                run = self.loaded.stopped_loading()
                self.unload()
                return run
            set_processor(self.loaded.process, self.processor)
        # From now on it may know a hidden case.
        self.loaded.loading.job = job
        run = self.loaded.call(job)
        if not (run and self.loaded.put_back()):
            self.unload()
        return run

    def rules(self, job: Job, toolchain: Toolchain) -> ChildRules:
        # A hidden `random` would keep one state for all the forks of a loader.
        return super().rules(job, toolchain)._replace(preloaded=())

    def unload(self) -> None:
        loaded, self.loaded = self.loaded, None
        if loaded:
            loaded.close()
        if not self.workspace.empty():
            raise OSError("its directory could not be emptied")

    def close(self) -> None:
        try:
            if self.loaded:
                self.loaded.close()
        except OSError:
            pass  # The server is ended next, and its children with it.
        super().close()
        self.workspace.remove()
