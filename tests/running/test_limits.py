"""Time, memory, output and disk, on every runner. Each program ends by itself if its limit fails."""

import os
import sys
from dataclasses import replace

import pytest

from grader.model.run import MIB, Stop

from support.engines import job, linux_only, open_engine, open_runner, printed, run

BUSY = "import time\nend = time.process_time() + {}\nwhile time.process_time() < end: pass\n"
LINGER = "import time\ntime.sleep(2)"
ON_WINDOWS = sys.platform == "win32"
# Wine forgets a program's use of memory and time when it ends.
BE_SEEN = "\n" + LINGER if ON_WINDOWS else ""


@pytest.fixture(scope="module", params=["warm", "cold", "posix"])
def engine(request, tmp_path_factory):
    with open_runner(tmp_path_factory.mktemp("course"), request.param) as opened:
        yield opened


@pytest.mark.parametrize(
    ("source", "limits", "stop"),
    [
        (BUSY.format(10), {"time": 0.25}, Stop.CPU_TIME),
        ("for _ in range(10**6): print('x' * 99)", {"output": 1}, Stop.OUTPUT),
        ("print('x' * 2000)", {"output": 0.001}, Stop.OUTPUT),
        ("x = b'x' * (200 << 20)\n" + LINGER, {"memory": 64}, Stop.MEMORY),
        ("x = b'x' * (80 << 20)" + BE_SEEN, {"memory": 64}, Stop.MEMORY),
        ("with open('f', 'wb') as f: f.write(bytes(3 << 20))", {"disk": 2}, Stop.DISK),
        ("for n in range(50): open(str(n), 'wb').write(bytes(1 << 20))", {"disk": 2}, Stop.DISK),
        ("for n in range(1000): open(str(n), 'w').close()", {"disk": 2}, Stop.DISK),
    ],
)
def test_a_limit_stops_the_program(engine, source, limits, stop):
    finished = run(engine, source, **limits)
    assert finished.stop is stop
    assert len(finished.stdout) < MIB
    assert printed(run(engine, "import os\nprint(os.listdir())")) == "['main.py']\n"


@linux_only
@pytest.mark.parametrize(
    "mischief",
    [
        "open('note', 'w')",
        "open('main.py', 'a').write('print(1)')",
        "os.remove('main.py')",
        "os.mkdir('folder')",
        "memory = mmap.mmap(os.open('main.py', os.O_RDWR), 0); memory[0:1] = memory[1:2]",
        "time.sleep(0.05)",
        "os.abort()",
        "print('x' * 200_000, file=sys.stderr)",
    ],
)
def test_in_a_long_series_each_run_starts_clean_and_sees_only_its_own_streams(tmp_path, mischief):
    source = (
        "import mmap, os, sys, time\nnumber = int(input())\n"
        "others = [n for n in range(3, 99) if os.path.exists(f'/proc/self/fd/{n}')]\n"
        "print(number, os.listdir(), open('main.py').read(2), len(others), flush=True)\n"
        f"if number % 5 == 0: {mischief}\n"
    )
    first = job(source)
    with open_engine(tmp_path, jobs=1) as engine:
        runs = engine.run_all([replace(first, stdin=b"%d" % number) for number in range(50)])
    # The one other descriptor is the program's own report.
    assert list(map(printed, runs)) == [f"{number} ['main.py'] im 1\n" for number in range(50)]


@linux_only
def test_limits_hold_within_a_series(tmp_path):
    first = job(f"if input() == '30':\n    exec({BUSY.format(10)!r})", time=0.2)
    with open_engine(tmp_path, jobs=1) as engine:
        runs = engine.run_all([replace(first, stdin=b"%d" % number) for number in range(40)])
    assert {number: run.stop for number, run in enumerate(runs) if run.stop} == {30: Stop.CPU_TIME}


def test_a_sleeper_meets_the_wall_clock(engine):
    limit = 1 if ON_WINDOWS else 0.25  # Starting an interpreter is charged there.
    assert run(engine, "import time\ntime.sleep(20)", time=limit).stop is Stop.WALL_TIME


def test_a_program_within_its_limits_is_left_alone(engine):
    source = BUSY.format(0.2) + "x = b'x' * (60 << 20)\nopen('f', 'wb').write(bytes(1 << 20))\nprint(1)"
    finished = run(engine, source + BE_SEEN, time=10, memory=128, disk=2)
    assert (finished.stop, printed(finished)) == (None, "1\n")
    assert finished.cpu_time >= 0.19
    assert finished.memory > 60 * MIB


def test_large_streams_do_not_stall_and_stderr_stays_small(engine):
    data = b"word " * 400_000
    source = "import sys\nsys.stderr.write('e' * 500_000 + 'end')\nsys.stdout.write(sys.stdin.read())"
    echo = run(engine, source, data)
    assert echo.stdout == data
    assert echo.stderr.endswith(b"end")
    assert len(echo.stderr) < 40_000
    assert printed(run(engine, "print(1)", data)) == "1\n"


@linux_only
@pytest.mark.parametrize(
    ("source", "stop"),
    [
        ("import threading, time\nfor _ in range(400):\n    threading.stack_size(1 << 16)\n"
         "    threading.Thread(target=time.sleep, args=[3]).start()", Stop.PROCESSES),
        ("import tempfile\nfiles = [tempfile.TemporaryFile() for _ in range(20)]\n"
         "for file in files: file.write(bytes(1 << 20))\n" + LINGER, Stop.DISK),
    ],
    ids=["threads", "deleted files"],
)  # fmt: skip
def test_hidden_use_is_counted(tmp_path, source, stop):
    with open_engine(tmp_path) as engine:
        assert run(engine, source, disk=2).stop is stop


@linux_only
def test_an_exercise_may_allow_some_processes(tmp_path):
    source = "import os, time\nfor _ in range({}):\n    if not os.fork():\n"
    source += "        time.sleep({})\n        os._exit(0)\nos.wait()"
    with open_engine(tmp_path) as engine:
        few, many = (run(engine, source.format(*each), processes=4) for each in ((3, 0.3), (10, 4)))
    assert (few.stop, few.exit_status, many.stop) == (None, 0, Stop.PROCESSES)


@linux_only
def test_a_maze_of_folders_is_cleared_away(tmp_path):
    source = "import os\nprint(os.getcwd())\nfor _ in range(1500):\n"
    source += "    os.mkdir('deep', 0o300)\n    os.chdir('deep')"
    with open_engine(tmp_path) as engine:
        run(engine, source)
        directory = printed(run(engine, "import os\nassert os.listdir() == ['main.py']\nprint(os.getcwd())"))
        assert os.path.isdir(directory.strip())
    assert not os.path.exists(directory.strip())


@pytest.mark.skipif(ON_WINDOWS, reason="starting an interpreter is charged there")
def test_load_does_not_cause_time_outs(tmp_path):
    with open_engine(tmp_path, jobs=16) as engine:
        runs = engine.run_all([job(BUSY.format(0.15), time=0.25) for _ in range(16)])
    assert [finished.stop for finished in runs] == [None] * 16
