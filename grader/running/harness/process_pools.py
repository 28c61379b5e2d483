"""Lets `multiprocessing` work in a confined program, which has no /dev/shm and no named sockets.

Its processes are always forks, so all that they share can be anonymous memory.
"""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Or the size of `Pool()`, and so whether it passes the limit on processes, would depend on the computer.
PROCESSORS = 2
SEMAPHORE_SIZE = 64


def always_fork(context: Any) -> None:
    fork = context._concrete_contexts["fork"]
    context._concrete_contexts.update(spawn=fork, forkserver=fork)
    context._default_context._default_context = fork
    for name in {"cpu_count", "process_cpu_count"}.intersection(vars(os)):
        setattr(os, name, lambda: PROCESSORS)


def use_nameless_semaphores(synchronize: Any) -> None:
    import ctypes
    import mmap

    extension = synchronize._multiprocessing
    real, libc, in_use = extension.SemLock, ctypes.CDLL(None), []

    class SemLock:
        SEM_VALUE_MAX = real.SEM_VALUE_MAX

        def __new__(cls, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> Any:
            semaphore = ctypes.c_char.from_buffer(mmap.mmap(-1, SEMAPHORE_SIZE))
            if libc.sem_init(ctypes.byref(semaphore), True, value):
                raise ValueError(f"a semaphore cannot start at {value}")
            # Without a name, this takes the address as it is.
            lock = real._rebuild(ctypes.addressof(semaphore), kind, maxvalue, None)
            in_use.append((lock, semaphore))
            return lock

    extension.SemLock = SemLock


def share_through_own_directory(heap: Any) -> None:
    heap.Arena._dir_candidates = []


def end_workers_through_the_group(popen_fork: Any) -> None:
    """Before Linux 6.12 a program may signal only itself, or all its processes at once."""
    import mmap
    import signal

    class Popen(popen_fork.Popen):  # type: ignore[misc]
        def _launch(self, process: Any) -> None:
            self.signal_meant = mmap.mmap(-1, 1)
            bootstrap = process._bootstrap

            def end_if_meant(*_: object) -> None:
                if self.signal_meant[0]:
                    os._exit(128 + self.signal_meant[0])

            def listen_and_bootstrap(**options: Any) -> Any:
                signal.signal(signal.SIGURG, end_if_meant)
                end_if_meant()
                return bootstrap(**options)

            process._bootstrap = listen_and_bootstrap
            super()._launch(process)

        def _send_signal(self, number: int) -> None:
            try:
                super()._send_signal(number)
            except PermissionError:
                self.signal_meant[0] = number
                os.kill(0, signal.SIGURG)  # Whoever does not listen for it ignores it.

    popen_fork.Popen = Popen


def find_no_thread_pools(threadpoolctl: Any) -> None:
    """scikit-learn asks it to limit them. They have one thread, and it would seek them in a closed /proc."""
    if controller := getattr(threadpoolctl, "ThreadpoolController", None):
        controller._load_libraries = lambda _: None


POOL_MENDS = {
    "threadpoolctl": find_no_thread_pools,
    "multiprocessing.context": always_fork,
    "multiprocessing.synchronize": use_nameless_semaphores,
    "multiprocessing.heap": share_through_own_directory,
    "multiprocessing.popen_fork": end_workers_through_the_group,
}
