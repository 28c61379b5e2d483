"""How long the class report takes to write, to open and to sort, with 100 students and with 1,000."""

import random
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from grader.model.exercise import Case, Exercise, Grid
from grader.model.results import Gradebook, StudentResult
from grader.reports.class_report import render_class_report

from support.browser import chromium
from support.judged_class import judged
from support.random_programs import program

CASES = 20
MOST_GROWTH = 10
"""Of the time to open, for ten times the students."""
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"


def board(seed, size):
    chance = random.Random(seed)
    return "".join("".join(chance.choices(".#", k=size)) + "\n" for _ in range(size))


def gradebook(size):
    """Programs of about 50 lines. Half the class gets a third of the boards wrong, each differently."""
    cases = tuple(Case(f"case-{n}", board(-n, n), board(n, n)) for n in range(1, CASES + 1))
    exercise = Exercise("boards", cases, grid=Grid())

    def student(number):
        def prints(case):
            is_wrong = number % 2 and random.Random(f"{number} {case.name}").random() < 1 / 3
            return board(f"{number} {case.name}", case.output.count("\n")) if is_wrong else case.output

        result = judged(exercise, prints, source=program(number, functions=4))
        return StudentResult(str(number), f"Student {number}", (result,))

    return Gradebook((exercise,), tuple(map(student, range(size))))


def milliseconds_to_open(browser, path, size):
    book = gradebook(size)
    start = time.process_time()
    path.write_text(render_class_report(book), "utf-8")
    writing = time.process_time() - start
    openings, sortings = [], []
    for _ in range(3):
        page = browser.new_page()
        page.goto(path.as_uri())
        openings.append(page.evaluate(PAINTED))
        before = page.evaluate("const now = performance.now(); document.querySelector('.case').click(); now")
        sortings.append(page.evaluate(PAINTED) - before)
        assert page.locator(".map tbody tr").count() == size
        page.close()
    print(
        f"{size:>5} students: {path.stat().st_size / 1e6:.1f} MB, written in {writing:.2f} s, "
        f"opens in {min(openings):.0f} ms, sorts in {min(sortings):.0f} ms"
    )
    return min(openings)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        small, large = (milliseconds_to_open(browser, Path(folder, "class.html"), n) for n in (100, 1000))
    print(f"Opening 1,000 against 100: {large / small:.1f} times (at most {MOST_GROWTH})")
    sys.exit(large / small > MOST_GROWTH)
