"""Measures a running program and what it started, through /proc."""

import contextlib
import os

from grader.running.backends.posix.server.family import descendants
from grader.running.supervision import Usage

# Positions in /proc/PID/stat, counted from the field after the name; see proc_pid_stat(5).
STATE, CPU_TICKS, THREADS = 0, slice(11, 15), 17


def usage_from_proc(server: int, program: int) -> Usage:
    return usage_of(descendants(server) or [program])


def usage_of(family: list[int]) -> Usage:
    ticks = pages = processes = threads = deleted = queued = 0
    for process in family:
        # It may end while we read.
        with contextlib.suppress(OSError, IndexError, ValueError):
            with open(f"/proc/{process}/stat", "rb") as file:
                fields = file.read().rpartition(b")")[2].split()
            ticks += sum(map(int, fields[CPU_TICKS]))
            processes += fields[STATE] != b"Z"
            threads += int(fields[THREADS])
            # A process whose first thread has ended shows its memory and files only through the others.
            tasks = [f"/proc/{process}/task/{task}" for task in os.listdir(f"/proc/{process}/task")]
            pages += resident_pages(tasks[-1])
            deleted += size_of_deleted_files(tasks[-1])
            queued = max(queued, *map(nanoseconds_queued, tasks))
    memory = pages * os.sysconf("SC_PAGE_SIZE")
    return Usage(ticks / os.sysconf("SC_CLK_TCK"), memory, processes, threads, deleted, queued / 1e9)


def resident_pages(task: str) -> int:
    with open(f"{task}/statm", "rb") as file:
        return int(file.read().split()[1])


def nanoseconds_queued(task: str) -> int:
    with open(f"{task}/schedstat", "rb") as file:
        return int(file.read().split()[1])


def size_of_deleted_files(task: str) -> int:
    sizes = {}
    with contextlib.suppress(OSError):
        for descriptor in os.listdir(f"{task}/fd"):
            with contextlib.suppress(OSError):
                status = os.stat(f"{task}/fd/{descriptor}")
                if status.st_nlink == 0 and descriptor != "0":
                    sizes[status.st_ino] = status.st_size
    return sum(sizes.values())


def out_of_memory_kills() -> int:
    """How often the kernel has killed a process to free memory, on the whole computer."""
    with contextlib.suppress(OSError), open("/proc/vmstat", "rb") as file:
        return sum(int(line.split()[1]) for line in file if line.startswith(b"oom_kill "))
    return 0
