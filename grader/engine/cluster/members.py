"""The workers of a cluster, as they come and go, and which of them may be trusted with a grade."""

import asyncio
import contextlib
import pickle
from collections.abc import AsyncIterator, Callable
from typing import Any, TypeVar

from grader.engine.cluster.worker import InstalledTools, WorkerSetup, grader_version, inspect_worker
from grader.engine.scheduling.local import LocalExecutor
from grader.model import Language
from grader.running import NETWORK, READING

# One runs while the next is on its way.
JOBS_PER_THREAD = 2
# Whoever reaches the scheduler can run anything on every worker, and its keys are in files.
ESSENTIAL_PROTECTIONS = frozenset((NETWORK, READING))
Result = TypeVar("Result")


class WorkerTrouble(Exception):
    """The text completes "Worker X is left out: ..."."""


class Call:
    """Unpickling it makes the call. So the scheduler sees only bytes, and needs no grader of its own."""

    def __init__(self, function: Callable[..., object], *arguments: object) -> None:
        self.parts = function, arguments

    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]:
        return self.parts


class Member:
    def __init__(self, client: Any, address: str, threads: int) -> None:
        self.client = client
        self.address = address
        self.threads = threads
        self.jobs = 0
        self.dismissed: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        self.inspections: dict[Language, asyncio.Task[None]] = {}
        self.other_packages: set[str] = set()
        """Those that only one side has, or each in another version."""

    async def call(self, function: Callable[..., Result], *arguments: object) -> Result:
        """Dask would wait for ever for a lost worker that a task is tied to."""
        message = pickle.dumps(Call(pickle.dumps, Call(function, *arguments)))
        answer = asyncio.ensure_future(self._answer(message))
        try:
            either: list[asyncio.Future[Any]] = [answer, self.dismissed]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if not answer.done() or answer.cancelled():
                raise WorkerTrouble("it was lost")
            result: Result = pickle.loads(answer.result())
            return result
        finally:
            answer.cancel()

    async def _answer(self, message: bytes) -> bytes:
        future = self.client.submit(pickle.loads, message, workers=[self.address], pure=False)
        try:
            answer: bytes = await future
            return answer
        finally:
            future.release()


class Members:
    def __init__(self, setup: WorkerSetup, local: LocalExecutor, warnings: list[str]) -> None:
        self.setup = setup
        self.version = grader_version()
        self.tolerated = set(local.backend.missing_protections) - ESSENTIAL_PROTECTIONS
        self.warnings = warnings
        self.wanted: dict[Language, InstalledTools] = {}
        self.seen: dict[str, Member] = {}
        self.changed = asyncio.Condition()
        self.is_hopeless = False
        """No worker is left, and none is waited for."""

    @property
    def usable(self) -> list[Member]:
        return [member for member in self.seen.values() if not member.dismissed.done()]

    async def update(self, client: Any, threads: dict[str, int]) -> None:
        for member in self.usable:
            if member.address not in threads:
                self.dismiss(member, "it was lost, and its jobs were run again")
        # A worker that comes back, mended or not, is inspected anew.
        self.seen = {
            address: self.seen.get(address) or Member(client, address, count)
            for address, count in threads.items()
        }
        async with self.changed:
            self.changed.notify_all()

    def dismiss(self, member: Member, why: str) -> None:
        if not member.dismissed.done():
            member.dismissed.set_result(why)
            self.warnings.append(f"Worker {member.address} is left out: {why}.")

    @contextlib.asynccontextmanager
    async def least_busy(self) -> AsyncIterator[Member | None]:
        def free() -> list[Member]:
            return [member for member in self.usable if member.jobs < member.threads * JOBS_PER_THREAD]

        async with self.changed:
            await self.changed.wait_for(lambda: free() or (self.is_hopeless and not self.usable))
            chosen = min(free(), key=lambda member: member.jobs / member.threads, default=None)
        if chosen is None:
            yield None
            return
        chosen.jobs += 1
        try:
            yield chosen
        finally:
            chosen.jobs -= 1
            async with self.changed:
                self.changed.notify()

    async def is_fit(self, member: Member, language: Language) -> bool:
        if language not in member.inspections:
            member.inspections[language] = asyncio.ensure_future(self._inspect(member, language))
        await member.inspections[language]
        return not member.dismissed.done()

    async def _inspect(self, member: Member, language: Language) -> None:
        try:
            if (version := await member.call(grader_version)) != self.version:
                raise WorkerTrouble(f"it has grader {version}, and this computer has {self.version}")
            found, wanted = await member.call(inspect_worker, self.setup, language), self.wanted[language]
            self._compare(found, wanted)
            differing = found.packages ^ wanted.packages
            member.other_packages |= {name.partition("-")[0].partition(".")[0].lower() for name in differing}
        except WorkerTrouble as trouble:
            self.dismiss(member, str(trouble))
        except Exception as error:
            self.dismiss(member, f"install this version of the grader there; it answered {error!r}")

    def _compare(self, found: InstalledTools, wanted: InstalledTools) -> None:
        if found.problem:
            raise WorkerTrouble(found.problem)
        if weaker := [each for each in found.missing_protections if each not in self.tolerated]:
            raise WorkerTrouble(f"nothing there keeps programs from {'; '.join(weaker)}")
        if found.toolchain != wanted.toolchain:
            raise WorkerTrouble(f"it has {found.toolchain}, and this computer has {wanted.toolchain}")
