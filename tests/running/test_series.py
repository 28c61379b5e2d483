"""Runs that the fork server makes in a row, in one directory.

A program can tell: its file is written anew for each series, and for each run outside one.
"""

import re
from collections import Counter

import pytest

from support.tools import linux_only

pytestmark = [linux_only, pytest.mark.in_process]

# It waits for the clock that dates files to tick, so that a file written later has another date.
OBSERVER = """\
import mmap, os, sys, time
number = int(input())
written = os.stat('task.py').st_ctime_ns
COARSE_CLOCK = 5
while time.clock_gettime_ns(COARSE_CLOCK) <= written: time.sleep(0.001)
others = [n for n in range(3, 99) if os.path.exists(f'/proc/self/fd/{n}')]
print('<', written, number, *os.listdir(), open('task.py').read(2), len(others), '>', flush=True)
"""


def observe(course, count, ending="", **keys):
    """The verdicts, and when each run's file was written. Every run must have started clean."""
    course.add_exercise({"cases": [{"input": n, "output": "?", **keys} for n in range(count)]})
    verdicts = course.verdicts(OBSERVER + ending, "-j", 1)
    dates = []
    for number in range(count):
        # This shows the output of the run just made, from the cache.
        shown = course.grader("check", "submissions/student/task.py", f"--case=case-{number + 1}")
        [(date, seen)] = re.findall(r"│ < (\d+) (.*) >$", shown.stdout, re.MULTILINE)
        # The one other descriptor is the program's own report.
        assert seen == f"{number} task.py im 1"
        dates.append(date)
    return verdicts, dates


def assert_some_were_within_a_series(dates, numbers):
    """Not all: a busy computer ends a series early."""
    assert any(dates[number] == dates[number - 1] for number in numbers), "no series formed"


def test_quick_runs_of_a_long_grading_form_series_of_at_most_eight(course):
    _, dates = observe(course, 40)
    assert 1 < max(Counter(dates).values()) <= 8


def test_runs_that_leave_files_to_collect_form_none(course):
    """A control, which shows that lone runs can be told from a series."""
    _, dates = observe(course, 24, output_files={"out.txt": ""})
    assert len(set(dates)) == 24


@pytest.mark.parametrize(
    "mischief",
    [
        "open('note', 'w')",
        "open('task.py', 'a').write('print(1)')",
        "os.remove('task.py')",
        "os.mkdir('folder')",
        "memory = mmap.mmap(os.open('task.py', os.O_RDWR), 0); memory[0:1] = memory[1:2]",
        "time.sleep(0.05)",
        "os.abort()",
        "print('x' * 200_000, file=sys.stderr)",
    ],
)
def test_in_a_long_series_each_run_starts_clean_and_sees_only_its_own_streams(course, mischief):
    _, dates = observe(course, 50, f"if number % 5 == 0: {mischief}\n")
    assert_some_were_within_a_series(dates, range(5, 50, 5))


def test_limits_hold_within_a_series(course):
    endless = (19, 26, 33, 38)
    ending = f"while number in {endless} and time.process_time() < 10: pass\n"
    verdicts, dates = observe(course, 40, ending, limits={"time": 0.2})
    assert verdicts == ["time_limit" if number in endless else "wrong_answer" for number in range(40)]
    assert_some_were_within_a_series(dates, endless)
