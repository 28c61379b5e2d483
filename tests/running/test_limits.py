"""Time, memory, output and disk, on every runner. Each program ends by itself if its limit fails."""

import os
import sys

import pytest

from support.engines import open_runner, run
from support.tools import linux_only

MIB = 1 << 20
BUSY = "import time\nend = time.process_time() + {}\nwhile time.process_time() < end: pass\n"
LINGER = "import time\ntime.sleep(2)"
ON_WINDOWS = sys.platform == "win32"
# Wine forgets a program's use of memory and time when it ends.
BE_SEEN = "\n" + LINGER if ON_WINDOWS else ""
FILLS_AND_WAITS = """\
import time
for n in range(20):
    open(str(n), 'wb').write(bytes(2 << 20))
    time.sleep(0.05)
time.sleep(20)
"""


@pytest.fixture(scope="module", params=["warm", "cold", "posix"])
def engine(request, tmp_path_factory):
    with open_runner(tmp_path_factory.mktemp("course"), request.param) as opened:
        yield opened


@pytest.mark.parametrize(
    ("source", "limits", "stop"),
    [
        (BUSY.format(10), {"time": 0.25}, "cpu_time"),
        ("for _ in range(10**6): print('x' * 99)", {"output": 1}, "output"),
        ("print('x' * 2000)", {"output": 0.001}, "output"),
        ("x = b'x' * (200 << 20)\n" + LINGER, {"memory": 64}, "memory"),
        ("x = b'x' * (80 << 20)" + BE_SEEN, {"memory": 64}, "memory"),
        ("with open('f', 'wb') as f: f.write(bytes(3 << 20))", {"disk": 2}, "disk"),
        ("for n in range(50): open(str(n), 'wb').write(bytes(1 << 20))", {"disk": 2}, "disk"),
        ("for n in range(1000): open(str(n), 'w').close()", {"disk": 2}, "disk"),
        (FILLS_AND_WAITS, {"disk": 2}, "disk"),
    ],
)
def test_a_limit_stops_the_program(engine, source, limits, stop):
    finished = run(engine, source, **limits)
    assert finished.stop == stop
    assert len(finished.stdout) < MIB
    assert run(engine, "import os\nprint(os.listdir())").printed == "['main.py']\n"


def test_watching_the_disk_keeps_no_folder_from_being_removed(engine):
    source = "import os, time\nend = time.time() + 1\nwhile time.time() < end: os.mkdir('d'); os.rmdir('d')"
    finished = run(engine, source, time=5)
    assert (finished.stop, finished.exit_status) == (None, 0), finished.stderr


def test_a_sleeper_meets_the_wall_clock(engine):
    limit = 1 if ON_WINDOWS else 0.25  # Starting an interpreter is charged there.
    assert run(engine, "import time\ntime.sleep(20)", time=limit).stop == "wall_time"


def test_a_program_within_its_limits_is_left_alone(engine):
    source = BUSY.format(0.2) + "x = b'x' * (60 << 20)\nopen('f', 'wb').write(bytes(1 << 20))\nprint(1)"
    finished = run(engine, source + BE_SEEN, time=10, memory=128, disk=2)
    assert (finished.stop, finished.printed) == (None, "1\n")
    assert finished.cpu_time >= 0.19
    assert finished.memory > 60 * MIB


def test_large_streams_do_not_stall_and_stderr_stays_small(engine):
    data = b"word " * 400_000
    source = "import sys\nsys.stderr.write('e' * 500_000 + 'end')\nsys.stdout.write(sys.stdin.read())"
    echo = run(engine, source, data)
    assert echo.stdout == data
    assert echo.stderr.endswith(b"end")
    assert len(echo.stderr) < 40_000
    assert run(engine, "print(1)", data).printed == "1\n"


@linux_only
@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import threading, time\nfor _ in range(400):\n    threading.stack_size(1 << 16)\n"
         "    threading.Thread(target=time.sleep, args=[3]).start()", "more processes"),
        ("import tempfile\nfiles = [tempfile.TemporaryFile() for _ in range(20)]\n"
         "for file in files: file.write(bytes(1 << 20))\n" + LINGER, "too much to files"),
    ],
    ids=["threads", "deleted files"],
)  # fmt: skip
def test_hidden_use_is_counted(course, source, cause):
    course.add_doubling(limits={"disk": 2})
    assert cause in course.messages(source)[0]


@linux_only
def test_an_exercise_may_allow_some_processes(course):
    source = "import os, time\nfor _ in range({}):\n    if not os.fork():\n"
    source += "        time.sleep({})\n        os._exit(0)\nos.wait()\nprint(42)"
    course.add_doubling(limits={"processes": 4})
    assert course.verdicts(source.format(3, 0.3)) == ["passed"]
    assert "more processes" in course.messages(source.format(10, 4))[0]


@linux_only
def test_a_maze_of_folders_is_cleared_away(course, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    course.add_doubling()
    maze = "import os\nfor _ in range(1500):\n    os.mkdir('deep', 0o300)\n    os.chdir('deep')"
    course.hand_in("a-maze", maze)
    clean = f"os.listdir() == ['task.py'] and os.getcwd().startswith({str(scratch)!r})"
    course.hand_in("b-next", f"import os\nassert {clean}\nprint(42)")
    results = course.results("-j", 1, env={"TMPDIR": str(scratch)})
    assert results["b-next"]["score"] == 1
    assert not os.listdir(scratch)


@pytest.mark.skipif(ON_WINDOWS, reason="starting an interpreter is charged there")
def test_load_does_not_cause_time_outs(course):
    course.add_exercise({"limits": {"time": 0.25}, "cases": [{"input": n, "output": 42} for n in range(16)]})
    assert course.verdicts(BUSY.format(0.15) + "print(42)", "-j", 16) == ["passed"] * 16
