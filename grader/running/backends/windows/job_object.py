"""A Windows Job Object: limits, measures and ends a whole tree of processes."""

import ctypes
import sys
from ctypes import c_int64, c_size_t, c_uint32, c_void_p

from grader.running.supervision import Usage

assert sys.platform == "win32"

BASIC_ACCOUNTING, PROCESS_ID_LIST, EXTENDED_LIMITS = 1, 3, 9
LIMIT_ACTIVE_PROCESS, LIMIT_JOB_MEMORY = 0x8, 0x200
DIE_ON_UNHANDLED_EXCEPTION, KILL_ON_JOB_CLOSE = 0x400, 0x2000
TERMINATE, VM_READ, SET_QUOTA, QUERY_INFORMATION, SUSPEND_RESUME = 0x1, 0x10, 0x100, 0x400, 0x800
SYNCHRONIZE = 0x100000
PROCESS_RIGHTS = TERMINATE | VM_READ | SET_QUOTA | QUERY_INFORMATION | SUSPEND_RESUME | SYNCHRONIZE
QUERY_THREAD = 0x40
TICKS_PER_SECOND = 10_000_000
MILLISECONDS_TO_DIE = 2000


class BasicLimits(ctypes.Structure):
    _fields_ = (
        ("time_limits", c_int64 * 2),
        ("flags", c_uint32),
        ("working_set", c_size_t * 2),
        ("active_processes", c_uint32),
        ("affinity", c_size_t),
        ("classes", c_uint32 * 2),
    )


class ExtendedLimits(ctypes.Structure):
    _fields_ = (
        ("basic", BasicLimits),
        ("io_counters", c_int64 * 6),
        ("process_memory", c_size_t),
        ("job_memory", c_size_t),
        ("peaks", c_size_t * 2),
    )


class Accounting(ctypes.Structure):
    _fields_ = (("user_and_kernel", c_int64 * 2), ("this_period", c_int64 * 2), ("counts", c_uint32 * 4))


class ProcessIds(ctypes.Structure):
    _fields_ = (("assigned", c_uint32), ("listed", c_uint32), ("ids", c_size_t * 256))


class MemoryCounters(ctypes.Structure):
    _fields_ = (("size_and_faults", c_uint32 * 2), ("peak_working_set", c_size_t), ("rest", c_size_t * 7))


class WindowsJob:
    """Windows ends its processes when the last handle closes, so even a killed grader leaves none."""

    def __init__(self, processes: int, committed_memory: int | None) -> None:
        self.api = ctypes.WinDLL("kernel32", use_last_error=True)
        self.api.CreateJobObjectW.restype = self.api.OpenProcess.restype = c_void_p
        self.handle = c_void_p(or_raise(self.api.CreateJobObjectW(None, None)))
        self.members: dict[int, c_void_p] = {}
        self.first_thread = c_void_p()
        self.ticks = 0
        limits = ExtendedLimits()
        limits.basic.flags = KILL_ON_JOB_CLOSE | DIE_ON_UNHANDLED_EXCEPTION | LIMIT_ACTIVE_PROCESS
        limits.basic.active_processes = processes
        if committed_memory is not None:
            limits.basic.flags |= LIMIT_JOB_MEMORY
            limits.job_memory = min(committed_memory, sys.maxsize)
        size = ctypes.sizeof(limits)
        or_raise(self.api.SetInformationJobObject(self.handle, EXTENDED_LIMITS, ctypes.byref(limits), size))

    def adopt_and_resume(self, process_id: int) -> None:
        """The process starts suspended, so that it cannot start others before it is in the job."""
        process = self.members[process_id] = c_void_p(
            or_raise(self.api.OpenProcess(PROCESS_RIGHTS, 0, process_id))
        )
        or_raise(self.api.AssignProcessToJobObject(self.handle, process))
        ntdll = ctypes.WinDLL("ntdll")
        ntdll.NtGetNextThread(process, None, QUERY_THREAD, 0, 0, ctypes.byref(self.first_thread))
        if ntdll.NtResumeProcess(process) != 0:
            raise OSError("the program could not be resumed")

    def usage(self) -> Usage:
        self.find_members()
        memory = 0
        for process in self.members.values():
            counters = MemoryCounters()
            self.api.K32GetProcessMemoryInfo(process, ctypes.byref(counters), ctypes.sizeof(counters))
            memory = max(memory, counters.peak_working_set)
        accounting = Accounting()
        self.query(BASIC_ACCOUNTING, accounting)
        # Wine keeps no account for a job, only for a living thread.
        _, _, kernel, user = times = [c_int64() for _ in range(4)]
        self.api.GetThreadTimes(self.first_thread, *map(ctypes.byref, times))
        self.ticks = max(self.ticks, sum(accounting.user_and_kernel), kernel.value + user.value)
        return Usage(self.ticks / TICKS_PER_SECOND, memory)

    def find_members(self) -> None:
        found = ProcessIds()
        self.query(PROCESS_ID_LIST, found)
        for process_id in found.ids[: found.listed]:
            if process_id not in self.members and (
                process := self.api.OpenProcess(PROCESS_RIGHTS, 0, process_id)
            ):
                self.members[process_id] = c_void_p(process)

    def query(self, kind: int, answer: ctypes.Structure) -> None:
        self.api.QueryInformationJobObject(
            self.handle, kind, ctypes.byref(answer), ctypes.sizeof(answer), None
        )

    def end(self) -> None:
        """Waits, since a dying process still holds its files."""
        self.find_members()
        self.api.TerminateJobObject(self.handle, 1)
        for process in self.members.values():
            self.api.WaitForSingleObject(process, MILLISECONDS_TO_DIE)

    def close(self) -> None:
        for handle in (*self.members.values(), self.first_thread, self.handle):
            self.api.CloseHandle(handle)


def or_raise(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result
