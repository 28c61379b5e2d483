"""Whole `grader` commands on a class of right Life programs, against plain `python file.py` runs.

Usage: python benchmarks/grading.py [--large]    (--large adds the class of 2,000)
"""

import csv
import io
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import yaml

REPOSITORY = Path(__file__).resolve().parents[1]
GRADER = str(Path(sys.executable).with_name("grader"))
STUDENTS, LARGE_CLASS = 200, 2000
REPEATS = 5

FUNCTION = """\
def evolve_{n}(board, steps):
    rows, columns = len(board), len(board[0])
    for _ in range(steps):
        new = []
        for r in range(rows):
            row = ""
            for c in range(columns):
                around = 0
                for y in range(max(r - 1, 0), min(r + 2, rows)):
                    for x in range(max(c - 1, 0), min(c + 2, columns)):
                        around += (y, x) != (r, c) and board[y][x] == "#"
                row += "#" if around == 3 or (around == 2 and board[r][c] == "#") else "."
            new.append(row)
        board = new
    return board
evolve = evolve_{n}
"""
SCRIPT = (
    FUNCTION
    + 'n, m, k = map(int, input().split())\nprint(*evolve([input() for _ in range(n)], k), sep="\\n")\n'
)


def published_tests():
    life = yaml.load((REPOSITORY / "testcases/life.yaml").read_text("utf-8"), yaml.BaseLoader)
    # The first visible case is the statement's example.
    return [{"input": case["input"], "output": case["output"]} for case in life["cases"][1:9]]


def as_call(case):
    size, *board = case["input"].splitlines()
    return {"call": f"evolve({board}, {size.split()[2]})", "returns": repr(case["output"].splitlines())}


def make_course(root, cases, template, students):
    files = {"testcases/life.yaml": yaml.dump({"cases": cases}), "reference/life.py": template.format(n="x")}
    files |= {f"submissions/student-{n}/life.py": template.format(n=n) for n in range(students)}
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def run_plainly(script, case):
    finished = subprocess.run([sys.executable, script], input=case["input"], capture_output=True, text=True)
    assert finished.stdout == case["output"]


def plain_runs(scripts, cases, threads):
    start = time.perf_counter()
    with ThreadPoolExecutor(threads) as pool:
        list(
            pool.map(
                lambda pair: run_plainly(*pair), [(script, case) for script in scripts for case in cases]
            )
        )
    return time.perf_counter() - start


def measure(root, *arguments):
    """Seconds, and the peak MiB of the largest process."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [GRADER, *arguments], cwd=root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    output = process.stdout.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, output
    assert "Warning" not in output, output
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def require_full_marks(root, students):
    table = subprocess.check_output([GRADER, "grade", "--format", "csv"], cwd=root).decode("utf-8-sig")
    assert [row["score"] for row in csv.DictReader(io.StringIO(table))] == ["8"] * students


def medians(*measures, repeats=REPEATS):
    """Taken in turns, so that a change in the machine's speed touches all alike."""
    rounds = [[each() for each in measures] for _ in range(repeats)]
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def main(folder):
    cases = published_tests()
    course = make_course(folder / "scripts", cases, SCRIPT, STUDENTS)
    functions = make_course(folder / "functions", list(map(as_call, cases)), FUNCTION, STUDENTS)
    scripts = sorted(course.glob("submissions/*/life.py"))
    require_full_marks(course, STUDENTS)
    require_full_marks(functions, STUDENTS)
    loop = plain_runs(scripts, cases, threads=2)
    fresh, calls, cached = medians(
        lambda: measure(course, "grade", "--no-cache", "-j", "2")[0],
        lambda: measure(functions, "grade", "--no-cache", "-j", "2")[0],
        lambda: measure(course, "grade")[0],
    )
    check, eight = medians(
        lambda: measure(course, "check", "--no-cache", scripts[0])[0],
        lambda: plain_runs(scripts[:1], cases, threads=1),
        repeats=4 * REPEATS,
    )
    print(f"two-thread loop      {loop:7.2f} s")
    print(f"grade --no-cache     {fresh:7.2f} s  {loop / fresh:5.1f} times faster than the loop")
    print(f"regrade              {cached:7.2f} s  {loop / cached:5.1f} times faster than the loop")
    print(f"function cases       {calls:7.2f} s  {calls / fresh:5.2f} times the time of stdin cases")
    print(f"check --no-cache     {check:7.3f} s  {check / eight:5.2f} times eight cold runs ({eight:.3f} s)")
    if "--large" in sys.argv:
        large = make_course(folder / "large", cases, SCRIPT, LARGE_CLASS)
        seconds, memory = measure(large, "grade", "--no-cache", "-j", "2")
        print(
            f"{LARGE_CLASS} students        {seconds:7.2f} s  {seconds / fresh:5.1f} times the time, {memory:.0f} MiB"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
