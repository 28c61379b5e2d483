"""Two one-thread workers on loopback against `-j 2`, from cases that cost nothing to CPU-heavy ones."""

import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.cluster import Cluster
from support.course_folder import CourseFolder

MOST_RATIO = 1.2
CASES = 8
# Name, students, CPU seconds a case.
CLASSES = (("one student", 1, 0), ("light", 100, 0), ("heavy", 5, 1))
BUSY = """
import time
end = time.process_time() + {}
while time.process_time() < end:
    sum(range(9999))
print(42)
"""


def seconds(course, *arguments):
    start = time.perf_counter()
    results = course.results("--no-cache", *arguments, timeout=600)
    elapsed = time.perf_counter() - start
    assert all(result["score"] == CASES for result in results.values())
    return elapsed


def main(folder):
    times = {}
    with Cluster(folder) as cluster:
        cluster.wait_for(cluster.add_worker(), cluster.add_worker())
        for name, students, cpu_time in CLASSES:
            course = CourseFolder(folder / name)
            course.add_exercise(
                {"cases": [{"input": str(number), "output": "42"} for number in range(CASES)]}
            )
            for number in range(students):
                course.hand_in(f"s{number}", BUSY.format(cpu_time) + f"# {number}\n")
            local, remote = times[name] = (
                seconds(course, "-j", 2),
                seconds(course, "--cluster", cluster.address),
            )
            print(f"{name:12}{students * CASES:4} cases   -j 2: {local:6.2f} s   cluster: {remote:6.2f} s")
    few, many = (remote - local for local, remote in (times["one student"], times["light"]))
    print(f"The cluster adds {few:.1f} s to start, and {(many - few) / (99 * CASES) * 1000:.1f} ms a case.")
    ratio = times["heavy"][1] / times["heavy"][0]
    print(f"Heavy cases, cluster against -j 2: {ratio:.2f} (at most {MOST_RATIO})")
    return ratio > MOST_RATIO


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Path(folder)))
