"""One place to run programs in. Whatever goes wrong there becomes a failure of ours, not the student's."""

from __future__ import annotations

import contextlib
import functools
import sys
from collections.abc import Callable, Sequence

from grader.model.run import Job, Run
from grader.running.setting import Setting
from grader.running.toolchain import Toolchain
from grader.running.workspace import Workspace

RunnerMaker = Callable[[Workspace, int | None], "Runner"]

if sys.platform == "win32":
    from grader.running.windows_runner import WindowsRunner as Runner

    def runner_maker(setting: Setting) -> RunnerMaker:
        return lambda workspace, processor: Runner(setting, workspace)

else:
    from grader.running.linux.confinement import Policy
    from grader.running.posix_runner import PosixRunner as Runner

    def runner_maker(setting: Setting) -> RunnerMaker:
        return functools.partial(Runner, Policy(setting))


class Slot:
    def __init__(self, setting: Setting, make_runner: RunnerMaker, processor: int | None) -> None:
        """`processor` is one that no other slot favours."""
        self.setting = setting
        self.make_runner = make_runner
        self.processor = processor
        self.workspace: Workspace | None = None
        self.runner: Runner | None = None

    def run(self, jobs: Sequence[Job], toolchain: Toolchain) -> list[Run]:
        """Runs the first of one program's jobs, and as many of the next as is quicker done together."""
        runs = self.attempt(jobs, toolchain)
        if runs[-1].failure and not self.setting.cancelled.is_set():
            runs[-1:] = self.attempt([jobs[len(runs) - 1]], toolchain)
        return [Run(failure="grading was interrupted")] if self.setting.cancelled.is_set() else runs

    def warm_up(self) -> None:
        """Trouble is left for the first run to report."""
        with contextlib.suppress(Exception):
            self.open()

    def open(self) -> Runner:
        self.workspace = self.workspace or Workspace()
        self.runner = self.runner or self.make_runner(self.workspace, self.processor)
        return self.runner

    def attempt(self, jobs: Sequence[Job], toolchain: Toolchain) -> list[Run]:
        try:
            runs = self.open().run(jobs, toolchain)
        except Exception as error:
            runs = [Run(failure=f"the program could not be run: {str(error) or repr(error)}")]
        if runs[-1].failure or not (self.workspace and self.workspace.empty()):
            self.close()
        return runs

    def close(self) -> None:
        if self.runner:
            self.runner.close()
        if self.workspace:
            self.workspace.remove()
        self.runner = self.workspace = None
