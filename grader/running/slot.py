"""One place to run programs in. Whatever goes wrong there becomes a failure of ours, not the student's."""

from __future__ import annotations

import contextlib
import sys

from grader.model.run import Job, Run
from grader.running.setting import Setting
from grader.running.toolchain import Toolchain
from grader.running.workspace import Workspace

if sys.platform == "win32":
    from grader.running.windows_runner import WindowsRunner as Runner
else:
    from grader.running.posix_runner import PosixRunner as Runner


class Slot:
    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.workspace: Workspace | None = None
        self.runner: Runner | None = None

    def run(self, job: Job, toolchain: Toolchain) -> Run:
        run = self.attempt(job, toolchain)
        if run.failure and not self.setting.cancelled.is_set():
            run = self.attempt(job, toolchain)
        return Run(failure="grading was interrupted") if self.setting.cancelled.is_set() else run

    def warm_up(self) -> None:
        """Trouble is left for the first run to report."""
        with contextlib.suppress(Exception):
            self.open()

    def open(self) -> Runner:
        self.workspace = self.workspace or Workspace()
        self.runner = self.runner or Runner(self.setting, self.workspace)
        return self.runner

    def attempt(self, job: Job, toolchain: Toolchain) -> Run:
        try:
            run = self.open().run(job, toolchain)
        except Exception as error:
            run = Run(failure=f"the program could not be run: {str(error) or repr(error)}")
        if run.failure or not (self.workspace and self.workspace.empty()):
            self.close()
        return run

    def close(self) -> None:
        if self.runner:
            self.runner.close()
        if self.workspace:
            self.workspace.remove()
        self.runner = self.workspace = None
