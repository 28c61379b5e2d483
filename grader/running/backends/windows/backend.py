"""Runs jobs one after another on Windows, each in a Job Object of its own."""

import contextlib
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from typing import IO

from grader.model import Job, Run
from grader.running.backend import Backend, Runner, RunnerConfig
from grader.running.backends.windows import job_object
from grader.running.languages.launch import cold_launch
from grader.running.languages.native_stack import with_large_stack
from grader.running.languages.toolchain import Toolchain
from grader.running.protections import PROCESSES
from grader.running.supervision import ADDRESS_SLACK, SECONDS_BETWEEN_LOOKS, Supervision, memory_allowance
from grader.running.workspace import Workspace, input_file, temporary_file

assert sys.platform == "win32"

CREATE_SUSPENDED = 0x4
# A hidden console, and the launchers of virtual environments and of Java, are processes too.
HELPER_PROCESSES = 4
SECONDS_TO_DRAIN = 10


class WindowsBackend(Backend):
    protections = (PROCESSES,)

    def open_runner(self, workspace: Workspace, slot: int, slots: int) -> Runner:
        return WindowsRunner(self.config, workspace)


class WindowsRunner:
    def __init__(self, config: RunnerConfig, workspace: Workspace) -> None:
        self.config = config
        self.workspace = workspace

    def run(self, jobs: Sequence[Job], toolchain: Toolchain) -> list[Run]:
        """Runs only the first."""
        job = jobs[0]
        launch = with_large_stack(cold_launch(job, toolchain, self.workspace.path), job, "--stack")
        self.workspace.fill(launch.files)
        environment = launch.environment or {}
        system = dict.fromkeys(("USERPROFILE", "TEMP", "TMP"), self.workspace.path)
        # Without COMSPEC or System32 there is no shell, so C's `system("pause")` prints nothing.
        system["SYSTEMROOT"] = os.environ.get("SYSTEMROOT", "")
        backstop = None if job.program.language.runtime_memory else memory_allowance(job) + ADDRESS_SLACK
        with (
            contextlib.closing(
                job_object.WindowsJob(job.limits.processes + HELPER_PROCESSES, backstop)
            ) as tree,
            open(input_file(job.stdin, temporary_file), "rb") as stdin,
            subprocess.Popen(
                launch.argv,
                bufsize=0,
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=self.workspace.path,
                env=environment | system,
                creationflags=CREATE_SUSPENDED | subprocess.CREATE_NO_WINDOW,
            ) as process,
        ):
            supervision = Supervision(job, self.workspace, bool(launch.imports))
            readers = [start_reading(process.stdout, supervision.add_stdout)]
            readers += [start_reading(process.stderr, supervision.add_stderr)]
            try:
                tree.adopt_and_resume(process.pid)
                self.wait(process, tree, supervision)
                usage = tree.usage()
            finally:
                tree.end()
                if process.poll() is None:
                    process.kill()  # It never got into the job.
                for reader in readers:
                    reader.join(SECONDS_TO_DRAIN)
        return [supervision.conclude(launch.files, process.returncode, usage.cpu_time, usage.memory)]

    def wait(
        self, process: subprocess.Popen[bytes], tree: job_object.WindowsJob, supervision: Supervision
    ) -> None:
        while not (supervision.stop or self.config.cancelled.is_set()):
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(SECONDS_BETWEEN_LOOKS)
                return
            supervision.observe(tree.usage())

    def close(self) -> None:
        """Nothing is kept between runs."""


def start_reading(pipe: IO[bytes] | None, add: Callable[[bytes], None]) -> threading.Thread:
    """Windows cannot wait on several pipes at once."""

    def read() -> None:
        while pipe and (data := os.read(pipe.fileno(), 1 << 16)):
            add(data)

    thread = threading.Thread(target=read, daemon=True)
    thread.start()
    return thread
