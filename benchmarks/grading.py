"""Whole `grader` commands on a class of right Life programs, against plain `python file.py` runs.

Usage: python benchmarks/grading.py [--large]    (--large adds the class of 2,000)
"""

import compileall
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
REPEATS = 15
FRESH = ("grade", "--no-cache", "-j", "2")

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


def write_files(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def make_course(root, cases, template, students):
    files = {"testcases/life.yaml": yaml.dump({"cases": cases}), "reference/life.py": template.format(n="x")}
    files |= {f"submissions/student-{n}/life.py": template.format(n=n) for n in range(students)}
    write_files(root, files)
    return root


def run_plainly(script, case):
    finished = subprocess.run([sys.executable, script], input=case["input"], capture_output=True, text=True)
    assert finished.stdout == case["output"]


def plain_runs(scripts, cases, threads):
    start = time.perf_counter()
    with ThreadPoolExecutor(threads) as pool:
        runs = [pool.submit(run_plainly, script, case) for script in scripts for case in cases]
        for run in runs:
            run.result()
    return time.perf_counter() - start


def two_at_a_time(pool_type, action, paths):
    start = time.perf_counter()
    with pool_type(2) as pool:
        list(pool.map(action, paths))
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


def require_full_marks(root, students, points=8):
    table = subprocess.check_output([GRADER, "grade", "--format", "csv"], cwd=root).decode("utf-8-sig")
    assert [row["score"] for row in csv.DictReader(io.StringIO(table))] == [str(points)] * students


def in_turns(repeats, **measures):
    """Seconds by name for each round, so that a change in the machine's speed touches all alike."""
    return [{name: take() for name, take in measures.items()} for _ in range(repeats)]


def show(label, rounds, name, above, below):
    seconds = statistics.median(each[name] for each in rounds)
    ratios = sorted(each[above] / each[below] for each in rounds)
    spread = f"{ratios[0]:.2f} to {ratios[-1]:.2f}"
    print(f"{label:18}{seconds:7.3f} s   {above}/{below} {statistics.median(ratios):.2f} ({spread})")


def main(folder):
    # As `pip install .` does; an editable install may have no bytecode.
    compileall.compile_dir(REPOSITORY / "grader", quiet=2)
    cases = published_tests()
    course = make_course(folder / "scripts", cases, SCRIPT, STUDENTS)
    functions = make_course(folder / "functions", list(map(as_call, cases)), FUNCTION, STUDENTS)
    scripts = sorted(course.glob("submissions/*/life.py"))
    require_full_marks(course, STUDENTS)
    require_full_marks(functions, STUDENTS)
    rounds = in_turns(
        REPEATS,
        loop=lambda: plain_runs(scripts, cases, threads=2),
        fresh=lambda: measure(course, *FRESH)[0],
        calls=lambda: measure(functions, *FRESH)[0],
        cached=lambda: measure(course, "grade")[0],
    )
    print(f"{'two-thread loop':18}{statistics.median(each['loop'] for each in rounds):7.3f} s")
    show("grade --no-cache", rounds, "fresh", "loop", "fresh")
    show("regrade", rounds, "cached", "loop", "cached")
    show("function cases", rounds, "calls", "calls", "fresh")
    rounds = in_turns(
        3 * REPEATS,
        check=lambda: measure(course, "check", "--no-cache", scripts[0])[0],
        eight=lambda: plain_runs(scripts[:1], cases, threads=1),
    )
    show("check --no-cache", rounds, "check", "check", "eight")
    if "--large" in sys.argv:
        large = make_course(folder / "large", cases, SCRIPT, LARGE_CLASS)
        before, (seconds, memory), after = (measure(root, *FRESH) for root in (course, large, course))
        growth = 2 * seconds / (before[0] + after[0])
        print(f"{f'{LARGE_CLASS} students':18}{seconds:7.3f} s   large/fresh {growth:.2f}, {memory:.0f} MiB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
