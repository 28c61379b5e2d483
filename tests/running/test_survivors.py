"""Nothing outlives a run, however the run or the grader ends. Every program here stops by itself."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from support.engines import open_runner, run
from support.tools import linux_only

HEARTBEAT = "import sys, time\nfor _ in range(200):\n"
HEARTBEAT += "    with open(sys.argv[1], 'a') as f: f.write('.')\n    time.sleep(0.05)"


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def has_stopped(heartbeat):
    before = heartbeat.stat().st_size
    time.sleep(0.5)
    return heartbeat.stat().st_size == before < 200


@pytest.mark.parametrize("ending", ["", "for _ in range(10**6): print('x' * 99)"], ids=["exit", "limit"])
@pytest.mark.parametrize("system", ["unconfined", "posix"])
def test_a_programs_children_end_with_it(tmp_path, system, ending):
    heartbeat = tmp_path / "heartbeat"
    leaves_group = (system, sys.platform) == ("unconfined", "linux")
    source = (
        f"import os, subprocess, sys, time\n"
        f"argv = [sys.executable, '-c', {HEARTBEAT!r}, {str(heartbeat)!r}]\n"
        f"subprocess.Popen(argv, start_new_session={leaves_group})\n"
        f"while not os.path.exists(argv[-1]): time.sleep(0.01)\n{ending}"
    )
    with open_runner(tmp_path, system) as engine:
        run(engine, source, processes=2, time=10, output=1)
        assert has_stopped(heartbeat)


def test_a_killed_grader_takes_its_programs_along(course, tmp_path):
    heartbeat = tmp_path / "heartbeat"
    course.add_exercise({"limits": {"time": 20}, "cases": [{"args": [str(heartbeat)], "output": "1"}]})
    course.hand_in("student", HEARTBEAT)
    with subprocess.Popen(course.command("grade", "--unconfined"), cwd=course.root) as grader:
        wait_until(heartbeat.exists)
        grader.kill()
    wait_until(lambda: has_stopped(heartbeat))


def processes_under(folder):
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            found += [int(entry.name)] if os.readlink(entry / "cwd").startswith(str(folder)) else []
    return found


@linux_only
@pytest.mark.parametrize(
    ("number", "status"), [("SIGINT", 130), ("SIGTERM", -15), ("SIGHUP", -1), ("SIGKILL", -9)]
)
def test_an_interrupted_grading_leaves_nothing_and_keeps_finished_runs(course, tmp_path, number, status):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    course.add_doubling(limits={"time": 20})
    course.hand_in("a-quick", "import time\nprint(time.time())")
    course.hand_in("b-slow", "import time\ntime.sleep(0.6)\nopen('waiting', 'w')\ntime.sleep(15)")
    with subprocess.Popen(
        course.command("grade", "-j", 1),
        cwd=course.root,
        env=os.environ | {"TMPDIR": str(scratch)},
        preexec_fn=lambda: [signal.signal(each, signal.SIG_DFL) for each in (signal.SIGINT, signal.SIGHUP)],
    ) as grader:
        wait_until(lambda: list(scratch.glob("*/waiting")))
        assert len(processes_under(scratch)) == 2
        interrupted = time.time()
        grader.send_signal(getattr(signal, number))
    assert grader.returncode == status
    wait_until(lambda: not processes_under(scratch) and not list(scratch.iterdir()))
    assert time.time() < interrupted + 14, "the program ended by itself"
    course.hand_in("b-slow", "print(42)")
    course.grader("grade", "--feedback", "out")
    [feedback] = (path.read_text("utf-8") for path in (course.root / "out").rglob("a-quick*"))
    printed_times = [float(word) for word in re.findall(r"\d{10}\.\d+", re.sub("<.*?>", "", feedback))]
    assert printed_times
    assert max(printed_times) < interrupted
