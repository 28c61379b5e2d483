"""Moves the interpreter's machine code to huge pages, on Linux.

`fork` does not copy a file's mapping, so each child would fault the code in again, 64 KiB at a time.
A huge page is inherited as one entry. Where there is none to be had, everything stays as it was.
"""

from __future__ import annotations

import ctypes
from ctypes import c_int, c_long, c_size_t, c_void_p

HUGE_PAGE = 2 << 20
READ_WRITE, READ_EXECUTE = 0x3, 0x5
PRIVATE_ANONYMOUS = 0x22
MADV_HUGEPAGE = 14
MREMAP_MAYMOVE_FIXED = 0x3


def move_code_to_huge_pages() -> None:
    libc = ctypes.CDLL(None)
    libc.mmap.argtypes = (c_void_p, c_size_t, c_int, c_int, c_int, c_long)
    libc.mremap.argtypes = (c_void_p, c_size_t, c_size_t, c_int, c_void_p)
    libc.madvise.argtypes = libc.mprotect.argtypes = (c_void_p, c_size_t, c_int)
    libc.munmap.argtypes = (c_void_p, c_size_t)
    libc.mmap.restype = libc.mremap.restype = c_long
    try:
        for start, end in read_only_parts_of_programs():
            for address in range(rounded_up(start), end - HUGE_PAGE + 1, HUGE_PAGE):
                replace_with_copy(libc, address)
    except OSError:  # No /proc, or an old one.
        pass


def read_only_parts_of_programs() -> list[tuple[int, int]]:
    """Each unbroken stretch of one file's code and constants."""
    stretches: list[tuple[int, int, bool]] = []
    last = None
    with open("/proc/self/maps", "rb") as mappings:
        for span, rights, _, _, inode, *_ in map(bytes.split, mappings):
            if rights in (b"r--p", b"r-xp") and inode != b"0":
                start, end = (int(address, 16) for address in span.split(b"-"))
                has_code = b"x" in rights
                if last == (inode, start):
                    start, _, had_code = stretches.pop()
                    has_code |= had_code
                stretches.append((start, end, has_code))
                last = inode, end
    return [(start, end) for start, end, has_code in stretches if has_code]


def replace_with_copy(libc: ctypes.CDLL, address: int) -> None:
    """`mremap` swaps the pages in one step, so the code may be running meanwhile."""
    before = kib_in_huge_pages()
    room = libc.mmap(None, 2 * HUGE_PAGE, READ_WRITE, PRIVATE_ANONYMOUS, -1, 0)
    if room == -1:
        return
    copy = rounded_up(room)
    libc.munmap(room, copy - room)
    libc.munmap(copy + HUGE_PAGE, room + HUGE_PAGE - copy)
    libc.madvise(copy, HUGE_PAGE, MADV_HUGEPAGE)
    ctypes.memmove(copy, address, HUGE_PAGE)
    is_ready = kib_in_huge_pages() > before and libc.mprotect(copy, HUGE_PAGE, READ_EXECUTE) == 0
    if not is_ready or libc.mremap(copy, HUGE_PAGE, HUGE_PAGE, MREMAP_MAYMOVE_FIXED, address) == -1:
        libc.munmap(copy, HUGE_PAGE)


def kib_in_huge_pages() -> int:
    with open("/proc/self/smaps_rollup", "rb") as totals:
        return sum(int(line.split()[1]) for line in totals if line.startswith(b"AnonHugePages:"))


def rounded_up(address: int) -> int:
    return address + -address % HUGE_PAGE
