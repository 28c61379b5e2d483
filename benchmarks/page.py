"""How long the page takes over the nine Life cases, beside `grader check`: python benchmarks/page.py"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.browser import chromium
from support.course_folder import CourseFolder
from support.self_check import Student, copy_shipped_course, published

ROUNDS = 9
# Timed inside the page, from the click until the last result is shown.
TIMED_RUN = """() => new Promise((resolve) => {
  const tests = document.querySelector(".tests");
  const started = performance.now();
  document.querySelector(".editor .primary").click();
  new MutationObserver(() => resolve(performance.now() - started)).observe(tests, { attributes: true });
})"""


def in_page(student):
    milliseconds = student.page.evaluate(TIMED_RUN)
    assert student.of_cases("verdict") == ["passed"] * 9
    return milliseconds


def on_command_line(course, solution):
    started = time.perf_counter()
    assert course.grader("check", solution, "--no-cache").returncode == 0
    return 1000 * (time.perf_counter() - started)


with tempfile.TemporaryDirectory() as folder:
    course = copy_shipped_course(CourseFolder(Path(folder)))
    solution = course.root / "submissions/correct/life.py"
    with chromium() as browser, published(course, course.root / "site", "-e", "life") as url:
        student = Student(browser, url)
        student.open("life")
        student.write(solution.read_text(encoding="utf-8"))
        first = in_page(student)
        rounds = [(in_page(student), on_command_line(course, solution)) for _ in range(ROUNDS)]
page, check = map(statistics.median, zip(*rounds, strict=True))
print(f"first run, with loading Python from this computer: {first:.0f} ms")
print(f"later runs: {page:.0f} ms (slowest {max(rounds)[0]:.0f} ms)")
print(f"grader check: {check:.0f} ms; the page takes {page / check:.1f} times as long")
