"""How long the class report takes to write, open, sort and show a student, for 100 students and 1,000."""

import random
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.browser import chromium
from support.course_folder import CourseFolder
from support.random_programs import program

CASES = 20
MOST_GROWTH = 10
"""Of the time to open, for ten times the students."""
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
SHOWN = """new Promise(function wait(done) {
    requestAnimationFrame(() => document.querySelector("dialog[open]") ? done(performance.now()) : wait(done))
})"""
SOLVER = """
import random, sys
size = sys.stdin.read().count("\\n")
chance = random.Random(f"{number} {{size}}")
if not ({number} % 2 and chance.random() < 1 / 3):
    chance = random.Random(size)
for _ in range(size):
    print("".join(chance.choices(".#", k=size)))
"""


def board(seed, size):
    chance = random.Random(seed)
    return "".join("".join(chance.choices(".#", k=size)) + "\n" for _ in range(size))


def class_of(folder, size):
    """Programs of about 50 lines. Half the class gets a third of the boards wrong, each differently."""
    course = CourseFolder(folder)
    cases = [{"input": board(-n, n), "output": board(n, n)} for n in range(1, CASES + 1)]
    course.add_exercise({"cases": cases, "grid": True})
    for number in range(size):
        course.hand_in(f"Student {number}", program(number, functions=4) + SOLVER.format(number=number))
    return course


def seconds_to_grade(course, output):
    start = time.perf_counter()
    finished = course.grader("grade", "-o", output, timeout=3600)
    assert finished.returncode == 0, finished.stderr
    return time.perf_counter() - start


def milliseconds_to_open(browser, folder, size):
    course, path = class_of(folder, size), folder / "class.html"
    seconds_to_grade(course, "class.csv")
    # With every run in the cache, what the report adds to a regrade is the time to write it.
    regrading = seconds_to_grade(course, "class.csv")
    writing = seconds_to_grade(course, path) - regrading
    openings, sortings, showings = [], [], []
    for _ in range(3):
        page = browser.new_page()
        page.goto(path.as_uri())
        openings.append(page.evaluate(PAINTED))
        before = page.evaluate("const now = performance.now(); document.querySelector('.case').click(); now")
        sortings.append(page.evaluate(PAINTED) - before)
        assert page.locator(".map tbody tr").count() == size
        before = page.evaluate("document.querySelector('.map [data-student]').click(); performance.now()")
        showings.append(page.evaluate(SHOWN) - before)
        page.close()
    print(
        f"{size:>5} students: {path.stat().st_size / 1e6:.1f} MB, written in {writing:.2f} s "
        f"({writing / regrading:.1f} times a regrade from the cache), "
        f"opens in {min(openings):.0f} ms, sorts in {min(sortings):.0f} ms, "
        f"shows a student in {min(showings):.0f} ms"
    )
    return min(openings)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        small, large = (milliseconds_to_open(browser, Path(folder, str(n)), n) for n in (100, 1000))
    print(f"Opening 1,000 against 100: {large / small:.1f} times (at most {MOST_GROWTH})")
    sys.exit(large / small > MOST_GROWTH)
