"""The shipped Life exercise, in a headless browser."""

import json

import pytest

from support.browser import BROWSER, chosen_browser
from support.course_folder import REPOSITORY, CourseFolder
from support.self_check import Student, copy_shipped_course, pinned_assets, plain_host, published

pytestmark = pytest.mark.slow

RIGHT = (REPOSITORY / "submissions/correct/life.py").read_text(encoding="utf-8")
CDN = "https://cdn.jsdelivr.net/npm/"
ALL_PASSED = ["passed"] * 9


@pytest.fixture(scope="module")
def life(tmp_path_factory):
    return copy_shipped_course(CourseFolder(tmp_path_factory.mktemp("life")))


@pytest.fixture(scope="module")
def browser():
    with chosen_browser() as browser:
        yield browser


@pytest.fixture(scope="module")
def visitor(life, browser):
    with published(life, life.root / "site", "-e", "life") as url:
        yield Student(browser, url)


@pytest.fixture
def student(visitor):
    visitor.open("life")
    yield visitor
    assert not visitor.script_errors
    assert not visitor.outside_requests


def test_a_solution_passes_and_is_kept(student):
    assert student.of_cases("state") == ["not-run"] * 9
    assert student.run(RIGHT) == ALL_PASSED
    assert "All tests passed: 9 of 9" in student.text(".summary")
    assert student.page.locator(".case figcaption").all_text_contents()[:3] == [
        "Input",
        "Expected",
        "Your output",
    ]
    assert student.download("Download") == ("life.py", RIGHT.encode())

    tab = student.context.new_page()
    tab.goto(student.url)
    entry = '.entry[href="#/life"]'
    assert tab.text_content(f"{entry} .state") == "solved"
    tab.click(entry)
    tab.reload()
    tab.wait_for_selector(".cm-line")
    assert "\n".join(tab.locator(".cm-line").all_text_contents()) == RIGHT
    tab.focus(".cm-content")
    tab.keyboard.type("# from another tab")
    student.wait_for(".cm-content", "# from another tab")
    tab.close()


def test_example_submissions_get_the_verdicts_and_advice_of_check(student, life):
    seen = set()
    for path in sorted(life.root.glob("submissions/*/life*.py")):
        finished = life.grader("check", path, "-e", "life", "--format", "json")
        [result] = json.loads(finished.stdout)["students"][0]["exercises"]
        verdicts = [case["verdict"] for case in result["cases"]]
        source = path.read_bytes().decode("cp1250" if "cp1250" in path.parent.name else "utf-8")
        assert student.run(source) == verdicts, path
        shown = student.text(".tests")
        assert all(note in shown for note in result["notes"] if "cp1250" not in note), path
        assert all(case["message"] in shown for case in result["cases"] if case["verdict"] == "wrong_answer")
        seen.update(verdicts)
    assert seen >= {"passed", "wrong_answer", "time_limit", "compile_error"}


def test_an_endless_loop_can_be_stopped_or_overtaken(student):
    student.write("while True:\n    pass\n")
    student.press("Run tests")
    student.wait_for('.case[data-verdict="time_limit"]', "ran out of time")
    student.press("Run the rest (8)")
    student.press("Stop")
    student.wait_for(".summary", "stopped before the end")
    assert student.of_cases("state")[-1] == "not-run"
    student.press("Run tests")
    assert student.run(RIGHT) == ALL_PASSED


def test_a_drawn_glider_flies(student):
    student.write(RIGHT)
    student.choose("Animation")
    student.press("Clear")
    for label in ("Rows", "Columns"):
        student.retype(label, "6")
    for row, column in ((1, 2), (2, 3), (3, 1), (3, 2), (3, 3)):
        student.cell(row, column).click()
    glider = [".#....", "..#...", "###...", "......", "......", "......"]
    for step in range(5):
        student.press("Step")
        student.wait_for(".counter", f"Step {step} of")
    assert student.board() == ["......", *("." + row[:-1] for row in glider[:-1])]

    student.page.get_by_label("Speed").fill("12")
    student.press("Play")
    student.wait_for(".counter", "Step 10 of 10")
    assert student.board() == ["......", "......", "......", "....#.", "..#.#.", "...##."]
    student.page.get_by_label("Speed").fill("1")
    student.press("Play")
    student.press("Pause")
    student.press("Rewind")
    assert student.board() == glider


@pytest.mark.parametrize(
    ("printed", "reason"),
    [
        ("'oops'", "made of these characters"),
        ("'\\n'.join(rows) + '#'", "differ in length"),
        ("'\\n'.join(rows * 2)", "size that you drew"),
        ("'...'", "it is 1 x 3"),
    ],
)
def test_frames_come_from_the_students_own_program_and_must_be_boards(student, printed, reason):
    reading = "n, m, k = map(int, input().split())\nrows = ['#' * m] * n\n"
    student.write(f"{reading}print({printed} if k else '\\n'.join(rows))\n")
    student.choose("Animation")
    student.press("Play")
    student.wait_for(".player .outcome", reason)
    assert set("".join(student.board())) == {"#"} and student.text(".counter") == "Step 0 of 10"


def test_no_slip_destroys_the_drawing(student):
    student.write(RIGHT)
    student.choose("Animation")
    student.press("Example")
    drawing = student.board()
    for step in range(2):
        student.press("Step")
        student.wait_for(".counter", f"Step {step} of")
    student.cell(6, 6).click()
    assert student.board() == drawing
    student.retype("Rows", "")
    assert student.board() == drawing and student.page.get_by_label("Rows", exact=True).input_value() == "8"
    student.retype("Rows", "1")
    student.press("Clear")
    student.cell(1, 1).drag_to(student.cell(1, 2))
    assert student.board() == ["##......"]
    student.press("Undo")
    student.press("Undo")
    assert student.board() == drawing


def test_solved_lasts_only_while_the_code_is_that_which_passed(student):
    def state_in_list():
        student.page.goto(f"{student.url}#/")
        state = student.text('.entry[href="#/life"] .state')
        student.open("life")
        return state

    student.run(RIGHT)
    student.write(RIGHT + "oops")
    assert student.page.is_visible(".tests .outdated")
    assert state_in_list() == "started"
    student.write(RIGHT)
    assert state_in_list() == "solved"
    student.page.once("dialog", lambda dialog: dialog.accept())
    student.press("Start again")
    assert state_in_list() == "started"


def test_on_a_phone_the_result_and_stop_come_into_sight(student):
    with student.on_a_phone():
        student.run("print('#')\n" + "\n" * 40)
        assert student.sees(".score") and student.sees(".case[open] .message")
        student.write("while True:\n    pass\n" + "\n" * 40)
        student.choose("My own data")
        student.press("Run with my own data")
        student.page.wait_for_selector(".activity")
        assert student.sees(".activity")
        student.press("Stop")
        student.wait_for(".own-data .outcome", "stopped before the end")
        assert student.sees(".own-data .outcome")


def test_own_data(student):
    student.write("import sys\nprint(input('word? ')[::-1])\nprint('trace', file=sys.stderr)\n")
    student.choose("My own data")
    student.page.get_by_label("Input for your program").fill("żółw")
    student.press("Run with my own data")
    student.wait_for(".own-data .outcome", "Your output")
    assert student.page.locator(".own-data pre").all_text_contents() == ["włóż\n", "trace\n"]
    assert not student.page.is_visible(".own-data .outdated")
    for data, is_old in (("kot", True), ("żółw", False)):
        student.page.get_by_label("Input for your program").fill(data)
        assert student.page.is_visible(".own-data .outdated") == is_old
    student.write("print(1)")
    assert student.page.is_visible(".own-data .outdated")


def test_typing_with_tab_and_escape(student):
    student.write("x")
    keyboard = student.page.keyboard
    keyboard.press("Tab")
    keyboard.type("#\n")
    keyboard.press("Tab")
    keyboard.type("if x:\nprint(x)")
    assert student.code() == "x   #\n    if x:\n        print(x)"
    keyboard.press("Escape")
    keyboard.press("Tab")
    assert student.page.evaluate("document.activeElement.textContent") == "Run tests"


def test_nothing_is_wider_than_a_phone(visitor, browser):
    student = Student(browser, visitor.url, viewport={"width": 340, "height": 700})
    student.open("life")
    student.write("# " + "long " * 40)
    for tab in ("Tests", "My own data", "Animation"):
        student.choose(tab)
        assert student.page.evaluate("document.documentElement.scrollWidth") <= 340
    assert not student.page.workers, "Python must wait for the first run"


def test_by_default_assets_come_from_the_cdn_and_must_match_their_pins(life, browser):
    site = life.root / "online"
    assert life.grader("page", "-o", site, "-e", "life", "--locale", "pl").returncode == 0
    assert not (site / "assets").exists()
    altered = {"w3c-keyname", "pyodide-lock"}

    def answer(route):
        url = route.request.url
        body = (pinned_assets() / url.removeprefix(CDN)).read_bytes() + (
            b"\n" if any(name in url for name in altered) else b""
        )
        route.fulfill(body=body, content_type="text/javascript", headers={"Access-Control-Allow-Origin": "*"})

    with plain_host(site) as url:
        student = Student(browser, url)
        student.context.route(f"{CDN}**", answer)
        student.open("life")
        assert "Nie udało się wczytać edytora" in student.text(".workspace")

        altered.remove("w3c-keyname")
        student.page.reload()
        assert student.run(RIGHT) == [""] * 9
        assert "To nie wina Twojego kodu" in student.text("[role=alert]")

        altered.clear()
        assert student.run() == ALL_PASSED
        assert "Wszystkie testy zaliczone" in student.text(".summary")
        assert not student.outside_requests


def test_cells_answer_to_finger_mouse_and_keyboard(visitor, browser):
    student = Student(browser, visitor.url, has_touch=True)
    student.open("life")
    student.choose("Animation")
    student.press("Clear")
    # Playwright cannot tap in Firefox.
    getattr(student.cell(1, 1), "tap" if BROWSER == "chromium" else "click")()
    student.cell(2, 1).drag_to(student.cell(2, 2))
    student.cell(3, 1).press("ArrowRight")
    student.page.keyboard.press("Space")
    student.page.reload()
    student.choose("Animation")
    assert [row[:3] for row in student.board()[:4]] == ["#..", "##.", ".#.", "..."]


def test_a_full_store_is_said_aloud_and_the_code_lasts_for_the_visit(visitor, browser):
    student = Student(browser, visitor.url)
    student.context.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    student.open("life")
    student.write("# mine")
    student.wait_for(".saved", "Not saved")
    student.open("life")
    assert student.code() == "# mine"
    student.page.on("dialog", lambda dialog: dialog.accept())
    student.press("Start again")
    assert student.code() == (REPOSITORY / "starter/life.py").read_text(encoding="utf-8")
    student.page.keyboard.press("ControlOrMeta+z")
    assert student.code() == "# mine"
