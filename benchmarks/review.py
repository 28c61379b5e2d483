"""The review screen, with 30 students and with 1,000 (or the number given), most of them marked."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.browser import chromium
from support.course_folder import DOUBLER, CourseFolder
from support.random_programs import program
from support.reviewing import LAPTOP, reviewing

ITEMS = 5
TURNS = 10
MOST_TO_OPEN = 1000
"""Milliseconds from the end of grading, when the address is printed."""
MOST_FOR_A_KEY = 100
# From the key to the first frame after its answer.
TIME_A_KEY = """async key => {
    const { events } = await import("./static/session.js");
    const start = performance.now();
    await new Promise(done => {
        events.addEventListener("idle", done, { once: true });
        dispatchEvent(new KeyboardEvent("keydown", { key }));
    });
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
}"""


def class_of(folder, size):
    """Programs of about 50 lines, half of them wrong. All but `TURNS` have a comment and every mark."""
    course = CourseFolder(folder)
    cases = [{"input": str(n), "output": str(2 * n)} for n in range(8)]
    course.add_exercise(
        {"cases": cases, "rubric": [{"name": f"item {n}", "points": 3} for n in range(ITEMS)]}
    )
    for number in range(size):
        course.hand_in(f"s{number}", program(number, functions=4) + (DOUBLER if number % 2 else "print(0)\n"))
    marked = range(TURNS, size)
    marks = (f"  - {{student: s{n}, item: item {item}, score: 1}}\n" for n in marked for item in range(ITEMS))
    comments = (f"  - {{student: s{n}, line: 2, text: Remark {n % 50}.}}\n" for n in marked)
    course.put("decisions.yaml", "".join(["marks:\n", *marks, "comments:\n", *comments]))
    return course


def measure(browser, folder, size):
    course = class_of(folder, size)
    course.grader("grade", timeout=3600)
    start = time.perf_counter()
    assert course.grader("grade", "-o", "class.csv").returncode == 0
    grading = time.perf_counter() - start
    page = browser.new_page(viewport=LAPTOP)
    start = time.perf_counter()
    with reviewing(course) as server:
        graded = time.perf_counter()
        page.goto(server.address)
        page.wait_for_selector("#code li")
        opening, whole = 1000 * (time.perf_counter() - graded), time.perf_counter() - start
        marking, moving = [], []
        for _ in range(TURNS):
            marking += [page.evaluate(TIME_A_KEY, "2") for _ in range(ITEMS)]
            moving.append(page.evaluate(TIME_A_KEY, "j"))
        assert page.inner_text("#done") == f"{size} of {size} done"
    page.close()
    mark, move = map(statistics.median, (marking, moving))
    print(
        f"{size:>5} students, {size * ITEMS} marks: opens {opening:.0f} ms after grading "
        f"({whole:.1f} s in all, against {grading:.1f} s for `grade`), "
        f"a mark takes {mark:.0f} ms (at worst {max(marking):.0f}), "
        f"moving on {move:.0f} ms (at worst {max(moving):.0f})"
    )
    return opening, mark, move


if __name__ == "__main__":
    sizes = (30, int(sys.argv[1]) if sys.argv[1:] else 1000)
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        small, large = (measure(browser, Path(folder, str(size)), size) for size in sizes)
    print(f"Against 30: a mark {large[1] / small[1]:.1f} times, moving on {large[2] / small[2]:.1f} times")
    print(f"At most {MOST_TO_OPEN} ms to open, and {MOST_FOR_A_KEY} ms for a key")
    sys.exit(large[0] > MOST_TO_OPEN or max(large[1:]) > MOST_FOR_A_KEY)
