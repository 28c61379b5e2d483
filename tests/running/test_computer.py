"""The shell and the computer that a teacher happens to have decide no grade."""

import json
import signal
import subprocess

import pytest

from support.course_folder import DOUBLER
from support.engines import open_runner, run
from support.tools import linux_only, require_tool

pytestmark = linux_only

DEEP_C = """\
#include <stdio.h>
int f(int n) { volatile char room[1000]; room[0] = n; return n ? f(n - 1) + (room[0] != (char)n) : 42; }
int main(void) { printf("%d\\n", f(50000)); }
"""
THREADS = """\
import threading
all_there = threading.Barrier(41)
for _ in range(40): threading.Thread(target=all_there.wait, args=[5], daemon=True).start()
all_there.wait(5)
"""
NEEDS = {
    "-s 256": "import functools\nf = functools.cache(lambda n: n and f(n - 1))\nf(450)\n"
    "import sys\nsys.setrecursionlimit(9999)\nf(2000 if sys.version_info[:2] != (3, 12) else 0)\n",
    "-v 1000000": "import mmap\nmmap.mmap(-1, 1 << 30)\n",
    "-d 300000": THREADS,
    "-n 64": "files = [open(__file__) for _ in range(200)]\n",
    "-f 1000": "with open('f', 'wb') as file: file.write(bytes(5 << 20))\n",
    "-t 1": "import time\nwhile time.process_time() < 1.1: pass\n",
}


def grade_under(course, ulimit):
    command = ["bash", "-c", f'ulimit {ulimit} && exec "$@"', "-", *course.command("grade", "-j", 1)]
    finished = subprocess.run([*command, "--format", "json"], cwd=course.root, capture_output=True)
    students = json.loads(finished.stdout)["students"]
    return {student["id"]: student["exercises"][0]["cases"][0] for student in students}


@pytest.mark.parametrize("ulimit", NEEDS)
def test_a_hard_limit_is_our_failure_and_a_soft_one_is_lifted(course, ulimit):
    course.add_doubling(limits={"time": 5})
    course.hand_in("needy", NEEDS[ulimit] + DOUBLER)
    course.hand_in("modest", DOUBLER)
    course.hand_in("crashing", "1 / 0")
    cases = grade_under(course, ulimit)
    assert [cases[name]["verdict"] for name in ("needy", "modest", "crashing")] == [
        "grader_error",
        "passed",
        "runtime_error",
    ]
    assert f"`ulimit {ulimit[:2]}`" in cases["needy"]["message"]
    assert grade_under(course, f"-S {ulimit}")["needy"]["verdict"] == "passed"


def test_a_large_stack_limit_leaves_room_for_threads(course):
    course.add_doubling()
    course.hand_in("student", THREADS + DOUBLER)
    assert grade_under(course, "-S -s 500000")["student"]["verdict"] == "passed"


def test_the_stack_of_c(course):
    require_tool("gcc")
    course.add_doubling()
    course.hand_in("student", DEEP_C, "task.c")
    assert grade_under(course, "-s 8192")["student"]["verdict"] == "grader_error"
    assert grade_under(course, "-S -s 1024")["student"]["verdict"] == "passed"


def test_a_refusal_that_the_program_hid_is_not_served_later(course):
    course.add_doubling()
    course.hand_in("student", f"try:\n    {NEEDS['-n 64']}    print(42)\nexcept OSError: pass")
    grade_under(course, "-n 64")
    assert course.results()["student"]["score"] == 1


POOLS = """\
import multiprocessing as mp, time
from concurrent.futures import ProcessPoolExecutor
def count(total, queue):
    for _ in range(500):
        with total.get_lock(): total.value += 1
    queue.put("done")
if __name__ == "__main__":
    with mp.Pool() as pool: print(pool.map(abs, [-1, -2]))
    with mp.get_context("spawn").Pool(2) as pool: pool.apply_async(time.sleep, [20]), time.sleep(0.05)
    with ProcessPoolExecutor() as pool: print(sum(pool.map(abs, range(-9, 0))))
    total, queue = mp.Value("i"), mp.Queue()
    workers = [mp.Process(target=count, args=(total, queue)) for _ in range(2)]
    for worker in workers: worker.start()
    print(queue.get(), queue.get(), total.value)
"""


@pytest.mark.parametrize("runner", ["warm", "cold", "Landlock 1"])
def test_pools_work_where_processes_are_allowed(tmp_path, runner):
    with open_runner(tmp_path, runner) as engine:
        finished = run(engine, POOLS, processes=3)
        assert (finished.printed, finished.stop) == ("[1, 2]\n45\ndone done 1000\n", None), finished.stderr
        assert finished.stderr == b""
        assert run(engine, POOLS).reported["error"]["type"] == "BlockingIOError"
        listing = run(engine, "import multiprocessing, os\nos.listdir('/dev/shm')", processes=3)
        assert listing.reported["error"]["type"] == "PermissionError"


@pytest.mark.parametrize("arguments", [["--help"], ["grade"], ["grade", "--format", "xlsx", "-o", "-"]])
def test_a_full_disk_is_said_in_one_line(course, arguments):
    course.add_doubling()
    course.hand_in("student", DOUBLER)
    with open("/dev/full", "w") as full:
        finished = subprocess.run(
            course.command(*arguments), cwd=course.root, stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert finished.returncode == 2
    assert finished.stderr == "Error: Cannot write the output: No space left on device.\n"


@pytest.mark.parametrize("module", ["click", "yaml"])
def test_ctrl_c_during_an_import_ends_quietly(course, module):
    """From a finalizer, where Python would print the exception and go on."""
    interrupt = "import signal\nclass A:\n    def __del__(self): signal.raise_signal(signal.SIGINT)\nA()"
    course.put(f"{module}.py", interrupt)
    finished = subprocess.run(
        course.command("grade"),
        cwd=course.root,
        capture_output=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert (finished.returncode, finished.stderr) == (130, b"")
