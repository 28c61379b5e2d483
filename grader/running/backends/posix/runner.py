"""Runs jobs one after another, each by `exec` from a fork server."""

import math
import resource
from collections.abc import Sequence

from grader.base import MIB
from grader.model import Job, Run
from grader.running.backend import RunnerConfig
from grader.running.backends.posix import ulimits
from grader.running.backends.posix.fork_server import ChildRules, ForkServer, PosixSystem, with_system_path
from grader.running.backends.posix.requests import Requests
from grader.running.backends.posix.series import Series
from grader.running.backends.posix.server.protocol import MAX_OPEN_FILES
from grader.running.languages.launch import Launch, cold_launch
from grader.running.languages.native_stack import with_large_stack
from grader.running.languages.toolchain import Toolchain
from grader.running.stages import most_cpu_time
from grader.running.supervision import CPU_GRACE, Supervision
from grader.running.workspace import Workspace


class PosixRunner:
    """All that macOS has. Linux adds confinement and warm runs."""

    def __init__(self, config: RunnerConfig, system: PosixSystem, workspace: Workspace) -> None:
        self.config = config
        self.workspace = workspace
        ulimits.lift_soft_limits()
        self.has_hard_limits = bool(ulimits.hard_limits())
        self.server = ForkServer(config, system, workspace.path)
        self.requests = Requests(system.new_file)

    def run(self, jobs: Sequence[Job], toolchain: Toolchain) -> list[Run]:
        launch = cold_launch(jobs[0], toolchain, self.workspace.path)
        launch = with_large_stack(launch, jobs[0], self.server.system.stack_option)
        launch = launch._replace(environment=with_system_path(launch.environment or {}))
        self.lay_out(launch)
        return self.run_series(jobs[:1], launch, self.rules(jobs[0], toolchain))

    def lay_out(self, launch: Launch) -> None:
        self.workspace.fill(launch.files)
        self.workspace.give_to(self.config.user)

    def run_series(self, jobs: Sequence[Job], launch: Launch, rules: ChildRules) -> list[Run]:
        supervisions = [Supervision(job, self.workspace, bool(launch.imports)) for job in jobs]
        series = Series(self.server, self.config, supervisions, is_warm=launch.environment is None)
        self.server.wait_until_ready()
        with self.requests.files(launch, jobs) as (request, calls):
            runs = series.run(rules, request, calls, launch.files)
        if self.has_hard_limits and (too_low := ulimits.too_low(self.needs(jobs[0]))):
            for position, run in enumerate(runs):
                if ulimits.looks_refused(jobs[position], run):
                    return [*runs[:position], ulimits.blame(too_low)]
        return runs

    def rules(self, job: Job, toolchain: Toolchain) -> ChildRules:
        backstops = self.backstops(job)
        return ChildRules([(kind, ulimits.allowed(kind, limit)) for kind, limit in backstops.items()])

    def needs(self, job: Job) -> dict[int, int]:
        """The least of each resource that leaves a program what its limits promise."""
        return self.backstops(job) | {resource.RLIMIT_NOFILE: MAX_OPEN_FILES}

    def backstops(self, job: Job) -> dict[int, int]:
        """Limits that the kernel holds even while the grader is suspended."""
        largest_given = max(map(len, job.files.values()), default=0)
        return {
            resource.RLIMIT_CPU: math.ceil(most_cpu_time(job) * CPU_GRACE),
            resource.RLIMIT_FSIZE: job.limits.disk * MIB + largest_given + 1,
        }

    def close(self) -> None:
        self.server.close()
        self.requests.close()
