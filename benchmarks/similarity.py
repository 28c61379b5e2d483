"""How long `grader similar` takes for 1,000 submissions, and how that grows with the class."""

import json
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.course_folder import CourseFolder
from support.random_programs import program

MOST_SECONDS = 10
MOST_GROWTH = 1.5
"""Of the time per submission, from 500 to 2,000. Comparing every pair would make it 4."""


def write_class(course, size):
    """About 60 lines each. A fifth of the class is one ring, a twentieth copies a neighbour,
    and every program holds one of five common passages, so that the index is crowded."""
    course.add_doubling()
    for number in range(size):
        seed = "ring" if number % 5 == 0 else number - (number % 20 == 2)
        common = program(f"common {number // 20 % 5}", functions=2)
        course.hand_in(f"s{number}", common + program(seed, disguise=number, functions=4))


def seconds(size):
    with tempfile.TemporaryDirectory() as folder:
        course = CourseFolder(Path(folder))
        write_class(course, size)
        elapsed = float("inf")
        for _ in range(3):
            start = time.perf_counter()
            finished = course.grader("similar", "--format", "json")
            elapsed = min(elapsed, time.perf_counter() - start)
    pairs = {frozenset((pair["a"], pair["b"])) for pair in json.loads(finished.stdout)["pairs"]}
    assert all({f"s{number - 1}", f"s{number}"} in pairs for number in range(2, size, 20))
    print(f"{size:>5} submissions: {elapsed:.2f} s")
    return elapsed


if __name__ == "__main__":
    small, middle, large = map(seconds, (500, 1000, 2000))
    growth = large / small / 4
    print(f"Time per submission at 2,000 against 500: {growth:.2f} (at most {MOST_GROWTH})")
    sys.exit(middle > MOST_SECONDS or growth > MOST_GROWTH)
