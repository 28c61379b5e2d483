"""How many wrong Life programs the audit's cases catch: python benchmarks/audit.py [SEEDS]"""

import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.course_folder import CourseFolder
from support.wrong_life import publish_life, uncaught, wrong_programs


def measure(seed, with_generator):
    with tempfile.TemporaryDirectory() as folder:
        course = CourseFolder(Path(folder))
        publish_life(course, with_generator)
        started = time.perf_counter()
        if seed is not None:
            course.grader("audit", "--add", "--no-cache", "--seed", seed)
        seconds = time.perf_counter() - started
        cases = (course.root / "testcases/life.yaml").read_text("utf-8").count("input:")
        missed = uncaught(course)
    total = len(wrong_programs())
    label = "no audit" if seed is None else f"seed {seed}, {'with' if with_generator else 'no'} generator"
    print(
        f"{label}: {seconds:.1f} s, {cases} cases, {total - len(missed)} of {total} caught",
        *missed[:3],
        sep="; ",
    )


measure(None, False)
measure(0, False)
for number in range(int(sys.argv[1]) if sys.argv[1:] else 5):
    measure(number, True)
