"""Waits for a program, and finds and ends the processes that it started."""

from __future__ import annotations

import os
import select

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from resource import struct_rusage

SIGKILL = 9
SECONDS_BETWEEN_POLLS = 0.002
MILLISECONDS_UNWATCHED = 20


def no_handle(child: int) -> int:
    raise OSError("only Linux has descriptors for processes")


def ends_quickly(child: int, open_handle: Callable[[int], int]) -> bool:
    """Leaves it uncollected. False where the system cannot tell without collecting it."""
    try:
        handle = open_handle(child)
    except OSError:
        return False
    poll = select.poll()
    poll.register(handle)
    has_ended = poll.poll(MILLISECONDS_UNWATCHED)
    os.close(handle)
    return bool(has_ended)


def wait_for(
    child: int, connection: int, seconds: float, open_handle: Callable[[int], int]
) -> tuple[int, int, struct_rusage] | None:
    """`None` if it is still running. The grader is silent during a run, unless it hangs up."""
    try:
        watched = [connection, open_handle(child)]
    except OSError:
        watched, seconds = [connection], min(seconds, SECONDS_BETWEEN_POLLS)
    ready = select.select(watched, (), (), seconds)[0]
    if watched[1:]:
        os.close(watched[1])
    if connection in ready:
        raise ConnectionError
    ending = os.wait4(child, os.WNOHANG)
    return ending if ending[0] else None


def descendants(process: int) -> list[int]:
    """Empty where the system has no such list."""
    found = [process]
    for parent in found:
        try:
            for thread in os.listdir(f"/proc/{parent}/task"):
                with open(f"/proc/{parent}/task/{thread}/children", "rb") as children:
                    found += map(int, children.read().split())
        except OSError:
            continue
    return found[1:]


def kill(target: int) -> None:
    """A negative target is a process group."""
    try:  # noqa: SIM105 - contextlib would slow every fork
        os.kill(target, SIGKILL)
    except (ProcessLookupError, PermissionError):  # macOS refuses a group that has only zombies.
        pass


def end_leftovers(group: int) -> float:
    """Returns their CPU time. On Linux orphans become our children, even those that left the group."""
    kill(-group)
    cpu_time = 0.0
    try:
        while True:
            ended, _, usage = os.wait4(-1, os.WNOHANG)
            if ended:
                cpu_time += usage.ru_utime + usage.ru_stime
                continue
            kill(-group)
            for process in descendants(os.getpid()):
                kill(process)
            os.sched_yield()
    except ChildProcessError:
        return cpu_time
