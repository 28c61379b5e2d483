"""asyncio where there are no sockets, with a loop that turns only while the program runs.

Pyodide's own loop hands its callbacks to the browser, which would call them after the run has ended:
outside every limit, and in memory that has been put back meanwhile.
"""

import asyncio
import selectors
import time


class _Clock(selectors.SelectSelector):
    """There are no sockets or threads to wait for, only time."""

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        time.sleep(0.01 if timeout is None else min(timeout, 0.01))  # Briefly, so that limits are checked.
        return []


class _EventLoop(asyncio.SelectorEventLoop):
    def __init__(self) -> None:
        super().__init__(_Clock())

    def _make_self_pipe(self) -> None:
        """No thread or signal can wake the loop, and there are no socket pairs."""
        self._csock = None

    def _close_self_pipe(self) -> None:
        """None was made."""


def use_loop_without_sockets() -> None:
    asyncio._set_running_loop(None)
    asyncio.run = asyncio.runners.run
    policy = asyncio.DefaultEventLoopPolicy()
    vars(policy)["_loop_factory"] = _EventLoop
    asyncio.set_event_loop_policy(policy)
    # Before 3.14, which teachers may have, `get_event_loop` makes one when there is none.
    asyncio.set_event_loop(_EventLoop())
