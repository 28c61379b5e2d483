"""The interpreter goes on working from huge pages, and is left alone where there are none."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(
    not os.path.isdir("/sys/kernel/mm/transparent_hugepage"), reason="only some Linux kernels have huge pages"
)

PROGRAM = """
import ctypes, mmap, os, sys
from grader.running.server import huge_pages

def code():
    lines = map(str.split, open("/proc/self/maps"))
    spans = [line[0].split("-") for line in lines if line[1] == "r-xp" and line[4:] == ["0"]]
    return [(int(start, 16), int(end, 16)) for start, end in spans]

PR_SET_THP_DISABLE = 41
ctypes.CDLL(None).prctl(*map(ctypes.c_long, (PR_SET_THP_DISABLE, int(sys.argv[1]), 0, 0, 0)))
spans = huge_pages.read_only_parts_of_programs()
before = {(start, end): ctypes.string_at(start, end - start) for start, end in spans}
huge_pages.move_code_to_huge_pages()
assert all(ctypes.string_at(start, end - start) == data for (start, end), data in before.items())
if not os.fork():
    huge = huge_pages.kib_in_huge_pages() << 10
    trial = mmap.mmap(-1, 4 << 20, mmap.MAP_PRIVATE)
    trial.madvise(mmap.MADV_HUGEPAGE)
    trial.write(bytes(4 << 20))
    is_offered = huge_pages.kib_in_huge_pages() << 10 > huge
    fits = any((end >> 21) + (-start >> 21) > 0 for start, end in spans)
    print(sum(end - start for start, end in code()), huge, int(is_offered and fits), flush=True)
    os._exit(0)
assert os.wait()[1] == 0
"""


def after_moving(is_disabled):
    """Bytes of code that no file backs, bytes in huge pages, and whether a move was possible."""
    printed = subprocess.check_output([sys.executable, "-c", PROGRAM, str(int(is_disabled))], timeout=60)
    return tuple(map(int, printed.split()))


def test_a_child_inherits_the_same_code_in_huge_pages():
    moved, huge, is_possible = after_moving(is_disabled=False)
    if not is_possible:
        pytest.skip("no huge page is free, or none fits in this interpreter")
    assert 0 < moved <= huge


def test_without_huge_pages_nothing_is_moved():
    assert after_moving(is_disabled=True) == (0, 0, 0)
