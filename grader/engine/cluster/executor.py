"""Runs jobs on the workers of a Dask scheduler. They are sent programs and inputs, never an answer."""

import asyncio
import contextlib
import logging
import os
import re
import threading
import time
from collections.abc import Callable, Coroutine
from typing import Any

from distributed import Client

from grader.base import UsageError
from grader.engine.cluster.members import ESSENTIAL_PROTECTIONS, Member, Members
from grader.engine.cluster.worker import WorkerSetup, end_grading, installed_tools, run_job
from grader.engine.scheduling.local import LocalExecutor
from grader.engine.scheduling.scheduler import SECONDS_PER_WAIT, SENT_FROM_OUTSIDE
from grader.model import PYTHON, Job, Language, Run, requirement_name
from grader.running.languages.installing import package_state

SECONDS_TO_CONNECT = 5
SECONDS_FOR_A_WORKER = 10
SECONDS_BETWEEN_ROLL_CALLS = 0.3
SECONDS_OF_SILENCE = 30
ADDRESS = re.compile(r"(?:(tcp|tls)://)?([\w.-]+|\[[0-9a-fA-F:]+\]):\d{1,5}")
LOOPBACK_HOST = re.compile(r"localhost|127(\.\d+){3}|\[::1\]")


class ClusterExecutor:
    """All that talks to Dask runs in one thread's event loop."""

    def __init__(
        self, address: str, local: LocalExecutor, packages: tuple[str, ...], warnings: list[str]
    ) -> None:
        """`local` is the yardstick for the workers, and takes the jobs that none of them can run."""
        if not (parts := ADDRESS.fullmatch(address)):
            raise UsageError(
                f"--cluster needs a scheduler's address, such as tls://HOST:8786, not {address!r}."
            )
        config = local.backend.config
        if not config.confined:
            raise UsageError(
                "--cluster and --unconfined do not go together: programs could take over the cluster."
            )
        if parts[1] != "tls" and not LOOPBACK_HOST.fullmatch(parts[2]):
            warnings.append(
                f"Without tls://, anyone who can reach {address} can read the work and change results."
            )
        # Dask logs a lost connection as pages of tracebacks; we say it in one line.
        for logger in ("distributed", "distributed.client"):  # Dask gives each a level of its own.
            logging.getLogger(logger).setLevel(logging.CRITICAL + 1)
        self.address, self.local, self.warnings = address, local, warnings
        self.may_run_here = ESSENTIAL_PROTECTIONS.isdisjoint(local.backend.missing_protections)
        versions = (
            f"{requirement_name(each)}=={package_state(each, config.python).version}" for each in packages
        )
        setup = WorkerSetup(
            os.urandom(8).hex(),
            local.toolchains.python,
            config.runner,
            config.readable,
            config.private,
            tuple(dict.fromkeys(versions)),
        )
        self.members = Members(setup, local, warnings)
        self.capacity = local.capacity
        self.client: Any = None
        self.tasks: set[asyncio.Task[None]] = set()
        self.loop = asyncio.new_event_loop()
        self.thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self.thread.start()
        try:
            self._wait_for(self._connect())
            self._inspect_for(PYTHON)
        except BaseException:
            self.close()
            raise

    def submit(self, job: Job, deliver: Callable[[Run], None]) -> None:
        self._inspect_for(job.program.language)
        self.loop.call_soon_threadsafe(lambda: self._start(self._see_through(job, deliver)))

    def close(self) -> None:
        try:
            self._wait_for(self._disconnect())
        finally:
            self.loop.call_soon_threadsafe(self.loop.stop)
            self.thread.join()
            self.loop.close()

    def _wait_for(self, work: Coroutine[Any, Any, None]) -> None:
        done = threading.Event()
        future = asyncio.run_coroutine_threadsafe(work, self.loop)
        future.add_done_callback(lambda _: done.set())
        try:
            while not done.wait(SECONDS_PER_WAIT):
                pass
            future.result()
        finally:
            future.cancel()

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        task = self.loop.create_task(work)
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)

    async def _connect(self) -> None:
        try:
            self.client = Client(
                self.address, asynchronous=True, set_as_default=False, timeout=SECONDS_TO_CONNECT
            )  # type: ignore[no-untyped-call]
            await self.client
        except Exception as error:
            raise UsageError(
                f"The Dask scheduler at {self.address} cannot be reached: {error.__cause__ or error}\n"
                "Check that it is running, its address, and for tls:// the certificates (docs/running.md)."
            ) from None
        self._start(self._keep_roll())
        deadline = time.monotonic() + SECONDS_FOR_A_WORKER
        while not self.members.seen:
            if time.monotonic() > deadline:
                raise UsageError(f"The scheduler has no workers. Start one with: dask worker {self.address}")
            await asyncio.sleep(0.02)

    async def _keep_roll(self) -> None:
        members, last_staffed = self.members, time.monotonic()
        try:
            while True:
                threads = await asyncio.wait_for(self.client.nthreads(), SECONDS_OF_SILENCE)
                if members.usable:
                    last_staffed = time.monotonic()
                members.is_hopeless = (
                    self.may_run_here or time.monotonic() > last_staffed + SECONDS_FOR_A_WORKER
                )
                await members.update(self.client, threads)
                self.capacity = sum(member.threads for member in members.usable) or self.local.capacity
                await asyncio.sleep(SECONDS_BETWEEN_ROLL_CALLS)
        except Exception:
            self._warn(f"The scheduler at {self.address} was lost.")
            members.is_hopeless = True
            await members.update(self.client, {})

    def _inspect_for(self, language: Language) -> None:
        async def inspect_all() -> None:
            workers = self.members.usable
            if workers and not any(
                await asyncio.gather(*(self.members.is_fit(w, language) for w in workers))
            ):
                reasons = "".join(f"\n  {worker.address}: {worker.dismissed.result()}." for worker in workers)
                raise UsageError(
                    f"No worker can run {language.name} programs as this computer would.{reasons}"
                )

        if language not in self.members.wanted:
            self.members.wanted[language] = installed_tools(self.local.toolchains.of(language), language)
            self._wait_for(inspect_all())

    async def _see_through(self, job: Job, deliver: Callable[[Run], None]) -> None:
        outcome = await self._run_on_a_worker(job)
        # A worker that is being shut down may still report the program that was killed with it.
        if isinstance(outcome, Run) and outcome.stop is None and outcome.exit_status in SENT_FROM_OUTSIDE:
            outcome = await self._run_on_a_worker(job)
        if isinstance(outcome, Run):
            deliver(outcome)
        elif self.may_run_here:
            self._warn(f"Some programs ran on this computer, since {outcome}.")
            self.local.submit(job, deliver)
        else:
            deliver(Run(failure=outcome))

    async def _run_on_a_worker(self, job: Job) -> Run | str:
        """The run, or why there is none. Two attempts: a job that kills workers must not kill them all."""
        failures: list[str] = []
        while len(failures) < 2:
            async with self.members.least_busy() as member:
                if member is None:
                    return "no worker was left"
                if not await self.members.is_fit(member, job.program.language):
                    continue
                if package := _other_package(job, member):
                    return f"worker {member.address} and this computer differ in the package {package}"
                try:
                    run = await member.call(run_job, self.members.setup, job)
                except Exception as error:
                    run = Run(failure=str(error) or repr(error))
                if not run.failure:
                    return run
                failures.append(f"worker {member.address} failed: {run.failure}")
        return failures[-1]

    def _warn(self, text: str) -> None:
        if text not in self.warnings:
            self.warnings.append(text)

    async def _disconnect(self) -> None:
        # Before Python 3.12, `wait_for` loses a cancellation that comes together with its result.
        while running := [task for task in self.tasks if task.cancel()]:
            await asyncio.wait(running, timeout=SECONDS_PER_WAIT)
        used = [member.address for member in self.members.usable if member.inspections]
        # The results are in hand, whatever has become of the cluster.
        with contextlib.suppress(Exception):
            if used:
                ending = self.client.run(end_grading, self.members.setup, workers=used, on_error="ignore")
                await asyncio.wait_for(ending, SECONDS_TO_CONNECT)
        with contextlib.suppress(Exception):
            await asyncio.wait_for(self.client.close(), SECONDS_TO_CONNECT)


def _other_package(job: Job, member: Member) -> str | None:
    """One that the program imports: a right program would fail on a worker that lacks it."""
    if not member.other_packages:
        return None
    text = b"\n".join([*job.program.files.values(), *map(str.encode, job.request)]).lower()
    imports = b" ".join(re.findall(rb"\b(?:import|from)\b[^\n]*", text)).decode(errors="replace")
    return min(member.other_packages.intersection(re.findall(r"\w+", imports)), default=None)
