"""What a browser's Python lacks for limits on time. It writes to devices that static/python/disk.js makes."""

import os
import signal
import sys
import time

from grader.running.harness.shutdown import flush

# A suite's timer already allows more than the test's limit. Here it counts by the clock.
_SLOWDOWN = 2
_SPARE_SECONDS = 2


def lend_clocks(wall_seconds: float) -> None:
    real_sleep, slept = time.sleep, 0.0

    def sleep(seconds: float, /) -> None:
        """Nothing could interrupt a sleep that is too long, so it is never begun."""
        nonlocal slept
        if isinstance(seconds, int | float) and (slept := slept + seconds) > wall_seconds:
            flush(sys.__stdout__)
            _tell("/dev/overslept", slept)
        real_sleep(seconds)

    def setitimer(which: int, seconds: float) -> None:
        _tell("/dev/timer", seconds and _SLOWDOWN * seconds + _SPARE_SECONDS)

    time.sleep = sleep  # type: ignore[assignment]
    vars(signal).update(setitimer=setitimer, ITIMER_PROF=2)


def _tell(device: str, seconds: float) -> None:
    descriptor = os.open(device, os.O_WRONLY)
    os.write(descriptor, str(seconds).encode())
    os.close(descriptor)
