"""The wasm runner against the system's own: the same verdicts, and how much faster than a cold start.

Usage: python benchmarks/wasm.py [COURSE...]    (to compare beside the shipped one)
Run it with Windows Python too, where `--runner cold` is all that there is beside it.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from grading import FRESH, REPOSITORY, SCRIPT, STUDENTS, in_turns, make_course, published_tests, show

ROUNDS = 3


def graded(course, runner):
    """Each exercise's result, by the student and the exercise."""
    command = [sys.executable, "-m", "grader", *FRESH, "--runner", runner, "--format", "json"]
    done = subprocess.run(command, cwd=course, stdin=subprocess.DEVNULL, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    students = json.loads(done.stdout)["students"]
    return {(student["id"], result["id"]): result for student in students for result in student["exercises"]}


def compare(course):
    native, inside = graded(course, "warm"), graded(course, "wasm")
    counts = Counter()
    for key, result in native.items():
        if result["status"] != "missing":
            first, second = ([case["verdict"] for case in each["cases"]] for each in (result, inside[key]))
            is_same = first == second and result["score"] == inside[key]["score"]
            outcome = "equal" if is_same else "review" if inside[key]["score"] is None else "DIFFERENT"
            counts.update({outcome: 1, "cases": len(first)})
            if not is_same:
                print(f"  {outcome}: {key}", first, second, *inside[key]["notes"])
    print(f"{course}: {dict(counts)}")


def seconds(course, runner):
    start = time.perf_counter()
    assert {result["score"] for result in graded(course, runner).values()} == {8}
    return time.perf_counter() - start


def main(folder):
    for course in (REPOSITORY, *sys.argv[1:]):
        compare(course)
    course = make_course(folder, published_tests(), SCRIPT, STUDENTS)
    rounds = in_turns(ROUNDS, cold=lambda: seconds(course, "cold"), wasm=lambda: seconds(course, "wasm"))
    show("--runner wasm", rounds, "wasm", "cold", "wasm")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
