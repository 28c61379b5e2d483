"""Gives each job to the runner that starts it soonest. A plain program meets only the plain runner."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from grader.model import Job, Program, Run
from grader.running.backends.linux.confinement import Policy
from grader.running.backends.linux.runner import LinuxRunner
from grader.running.backends.linux.warm_start import can_start_warm
from grader.running.languages.toolchain import Toolchain
from grader.running.workspace import Workspace

if TYPE_CHECKING:
    from grader.running.backends.linux.preloaded_runner import PreloadedRunner

# Each holds its own copy of its packages.
MOST_PRELOADED = 3


class Router:
    def __init__(self, policy: Policy, workspace: Workspace, processor: int | None) -> None:
        self.plain = LinuxRunner(policy, workspace, processor)
        self.preloaded: dict[tuple[str, ...], PreloadedRunner] = {}
        """By their modules, the last used last."""
        self.unforkable: set[tuple[str, ...]] = set()
        self.slow_to_load: Program | None = None

    def run(self, jobs: Sequence[Job], toolchain: Toolchain) -> list[Run]:
        job = jobs[0]
        is_slow = job.loading and (job.program.is_notebook or job.program == self.slow_to_load)
        if (is_slow or job.packages) and self.plain.config.warm and can_start_warm(job):
            from grader.running.languages.imports import imports_of

            imports = imports_of(job, toolchain)
            if is_slow or imports.names:
                if runner := self.runner_with(imports.foundation, toolchain):
                    return runner.run(jobs[:1], toolchain)
                return self.plain.run(jobs, toolchain, may_be_warm=False)
            jobs = jobs[:1]  # The next may import some.
        runs = self.plain.run(jobs, toolchain)
        if runs[-1].loading_time:
            self.slow_to_load = job.program
        return runs

    def runner_with(self, modules: tuple[str, ...], toolchain: Toolchain) -> PreloadedRunner | None:
        from grader.running.backends.linux.preloaded_runner import PreloadedRunner
        from grader.running.languages.imports import font_files

        if modules in self.unforkable:
            return None
        if runner := self.preloaded.pop(modules, None):
            self.preloaded[modules] = runner
            return runner
        if len(self.preloaded) == MOST_PRELOADED:
            self.preloaded.pop(next(iter(self.preloaded))).close()
        fonts = font_files(modules, toolchain)
        workspace = Workspace(os.path.dirname(self.plain.workspace.path))
        try:
            workspace.fill(fonts)
            workspace.give_to(self.plain.config.user)
            runner = PreloadedRunner(self.plain.policy, workspace, self.plain.own_processor, modules)
        except OSError:
            workspace.remove()
            raise
        self.preloaded[modules] = runner
        if runner.can_fork():
            return runner
        self.unforkable.add(modules)
        self.preloaded.pop(modules).close()
        return None

    def close(self) -> None:
        for runner in (*self.preloaded.values(), self.plain):
            runner.close()
