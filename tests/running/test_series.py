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
date = f'{written // 1000 % 16**6:x}'
source = open('task.py').read()
print(date, number, *os.listdir(), source[0] + source[-1], len(others), sep='_', flush=True)
"""


def observe(course, count, ending="", **keys):
    """The verdicts, and when each run's file was written. Every run must have started clean."""
    course.add_exercise({"cases": [{"input": n, "output": "?", **keys} for n in range(count)]})
    course.hand_in("student", OBSERVER + ending + "\n# end")
    results = course.results("-j", 1)["student"]["cases"]
    dates = []
    for number, result in enumerate(results):
        shown = result["message"]
        if result["verdict"] != "wrong_answer":
            # This shows the output of the run just made, from the cache.
            shown = course.grader("check", "submissions/student/task.py", "--case", result["name"]).stdout
        [(date, seen)] = re.findall(r"\b([0-9a-f]+)_(\d[^\s”]*)", shown)
        # The one other descriptor is the program's own report.
        assert seen == f"{number}_task.py_id_1"
        dates.append(date)
    return [result["verdict"] for result in results], dates


def observe_within_a_series(course, count, numbers, ending="", **keys):
    """A grading in which one of the runs `numbers` followed another in a series."""
    # On a busy computer any run may be slow enough to end its series.
    for attempt in range(10):
        verdicts, dates = observe(course, count, f"{ending}# {attempt}", **keys)
        if any(dates[number] == dates[number - 1] for number in numbers):
            return verdicts, dates
    pytest.fail("no series formed")


def test_quick_runs_of_a_long_grading_form_series_of_at_most_eight(course):
    _, dates = observe_within_a_series(course, 40, range(1, 40))
    assert max(Counter(dates).values()) <= 8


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
    observe_within_a_series(course, 50, range(5, 50, 5), f"if number % 5 == 0: {mischief}\n")


def test_limits_hold_within_a_series(course):
    endless = (21, 30)
    ending = f"while number in {endless} and time.process_time() < 10: pass\n"
    verdicts, _ = observe_within_a_series(course, 40, endless, ending, limits={"time": 0.2})
    assert verdicts == ["time_limit" if number in endless else "wrong_answer" for number in range(40)]
