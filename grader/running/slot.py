"""One place to run programs in. Whatever goes wrong there becomes a failure of ours, not the student's."""

import traceback
from collections.abc import Sequence

from grader.model import Job, Run
from grader.running.backend import Backend, Runner
from grader.running.languages.toolchain import MissingToolchain, Toolchains
from grader.running.workspace import Workspace


class Slot:
    """A directory and its runners, all made anew after any trouble."""

    def __init__(self, backend: Backend, number: int, slots: int) -> None:
        self.backend = backend
        self.position = number, slots
        self.workspace: Workspace | None = None
        self.runners: dict[tuple[str, ...], Runner] = {}
        self.failed_loading: tuple[Job, Run] | None = None

    def run(self, jobs: Sequence[Job], toolchains: Toolchains) -> list[Run]:
        """As `Runner.run`, but it never raises, and tries a failure once more."""
        cancelled = self.backend.config.cancelled
        # It never reached its case, so it would end in the same way for the others.
        if self.failed_loading and self.failed_loading[0].can_load_for(jobs[0]):
            return [self.failed_loading[1]]
        runs = self.attempt(jobs, toolchains)
        if runs[-1].failure and not cancelled.is_set():
            runs[-1:] = self.attempt([jobs[len(runs) - 1]], toolchains)
        if runs[-1].in_loading and (runs[-1].stop or runs[-1].exit_status > 0):
            self.failed_loading = jobs[len(runs) - 1], runs[-1]
        return [Run(failure="grading was interrupted")] if cancelled.is_set() else runs

    def open(self, libraries: tuple[str, ...] = ()) -> Runner:
        self.workspace = self.workspace or Workspace(self.backend.scratch_folder())
        if libraries not in self.runners:
            self.runners[libraries] = self.backend.open_runner(self.workspace, *self.position)
        return self.runners[libraries]

    def attempt(self, jobs: Sequence[Job], toolchains: Toolchains) -> list[Run]:
        try:
            toolchain = toolchains.of(jobs[0].program.language)
            runs = self.open(jobs[0].libraries).run(jobs, toolchain)
        except MissingToolchain as missing:
            return [Run(failure=str(missing))]
        except Exception as error:
            reason = f"the program could not be run: {str(error) or repr(error)}"
            runs = [Run(failure=reason, failure_trace=traceback.format_exc())]
        if runs[-1].failure or not (self.workspace and self.workspace.empty()):
            self.close()
        return runs

    def close(self) -> None:
        while self.runners:
            self.runners.popitem()[1].close()
        if self.workspace:
            self.workspace.remove()
        self.workspace = None
