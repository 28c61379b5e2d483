import re
import sys
import zlib

import pytest

from support.browser import BROWSER, chosen_browser
from support.classes import (
    LOOPING,
    MISSING,
    RIGHT,
    UNCLEAR,
    UNCLEAR_NOTE,
    WRONG,
    add_doubling,
    feedback_pages,
    graded,
    hand_in_export,
    hand_in_folders,
)
from support.tables import BRIEF, as_yaml, new_course
from support.tools import require_packages

pytestmark = pytest.mark.slow

MARKUP = '</script><!--<script><img src=x onerror="window.ran=1">&amp;'
ONLY_FIRST = "print(2 * (int(input()) == 1))\n"


def report_of(course, works, count=3, **keys):
    add_doubling(course, count, **keys)
    hand_in_folders(course, works)
    return graded(course, "--format", "html")


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    works = {
        "s10": RIGHT,
        "s9": ONLY_FIRST,
        "Żółć": ONLY_FIRST,
        "loop": LOOPING,
        "gone": MISSING,
        "odd": UNCLEAR,
    }
    return report_of(new_course(tmp_path_factory), works, limits=BRIEF)


@pytest.fixture(scope="module")
def browser():
    with chosen_browser() as running:
        yield running


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page from disk, and fails the test on any error or any further request."""
    page = browser.new_page()
    trouble = []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or trouble.append(request.url))

    def open_page(html):
        path = tmp_path / "page.html"
        path.write_text(html, "utf-8")
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert not trouble


def names(page):
    return page.locator(".map tbody tr:visible th").all_inner_texts()


def test_the_overview_reads_without_colour(visit, report):
    page = visit(report)
    rows = [row.split() for row in page.locator(".map tbody tr").all_inner_texts()]
    assert rows[:3] == [["gone", "0", "missing"], ["loop", "0", "T", "T", "T"], ["odd", "?", "review"]]
    assert rows[3] == ["s9", "1", "✓", "✗", "✗"]
    assert page.locator(".histogram b").all_inner_texts() == ["1", "", "", "2", "", "", "", "", "", "1"]
    assert page.locator(".rates .number").all_inner_texts() == ["25%", "25%", "75%"]
    assert page.locator("#mistakes button").all_inner_texts() == ["s9", "Żółć"]
    assert UNCLEAR_NOTE in page.inner_text("#reviews")


def test_sorting_and_finding(visit, report):
    page = visit(report)
    page.get_by_role("button", name="Score").click()
    page.get_by_role("button", name="Score").click()
    assert names(page) == ["s10", "s9", "Żółć", "gone", "loop", "odd"]
    assert page.inner_text("[aria-sort=descending]") == "Score"
    page.get_by_role("button", name="case-2").click()
    assert names(page) == ["gone", "odd", "loop", "s9", "Żółć", "s10"]
    page.get_by_role("button", name="Student").press("Enter")
    assert names(page) == ["gone", "loop", "odd", "s9", "s10", "Żółć"]
    page.fill("#filter", "zolc")
    assert names(page) == ["Żółć"]


def test_a_large_class_shows_its_last_rows_on_scrolling_searching_and_paper(visit, course):
    html = report_of(course, {f"s{n}": RIGHT for n in range(150)}, 1)
    page = visit(html)
    page.locator(".map").press("PageDown")
    page.locator("tbody tr", has_text="s149").wait_for()
    visit(html).fill("#filter", "s149")
    assert names(page) == ["s149"]
    page.get_by_role("button", name="s149").click()
    assert page.inner_text(".listing li") == RIGHT.strip() and "int(" not in html.partition("</main>")[2]
    if BROWSER == "chromium":
        visit(html).emulate_media(media="print")
        assert len(names(page)) == 150


def test_a_students_work_opens_by_keyboard(visit, report):
    page = visit(report)
    assert page.locator(".source").count() == 0
    page.locator(".map").get_by_role("button", name="s9").press("Enter")
    assert page.inner_text("#student-name") == "s9"
    assert page.locator(".listing .f").all_inner_texts() == ["print", "int", "input"]
    assert page.locator("dialog mark").all_inner_texts() == ["4", "0", "6", "0"]
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    page.locator("#student-name", has_text="s10").wait_for()
    page.keyboard.press("Escape")
    page.locator(".map button:focus", has_text="s10").wait_for()
    assert not page.is_visible("dialog")


@pytest.mark.skipif(BROWSER != "chromium", reason="Playwright cannot make Firefox lay a page out for paper")
def test_paper_gets_the_whole_table_or_the_open_student(visit, course):
    # A broken rule fills the 4,800 cells without a run.
    page = visit(report_of(course, {f"s{n}": RIGHT for n in range(80)}, 60, forbid=["print"]))
    page.set_viewport_size({"width": 690, "height": 900})
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") <= 690
    assert page.locator(".map").evaluate("map => map.scrollHeight - map.clientHeight") == 0
    assert page.locator("#mistakes button:visible").count() == 80
    page.add_style_tag(content="thead th:first-child * { color: #00f } tbody * { color: #f00 !important }")
    streams = re.findall(rb"(?s)stream\n(x.*?)\nendstream", page.pdf())
    sheets = [drawn for drawn in map(zlib.decompress, streams) if b"1 0 0 rg" in drawn]
    assert len(sheets) > 1 and all(b"0 0 1 rg" in drawn for drawn in sheets)
    page.click(".map tbody button")
    assert page.is_visible(".listing") and not page.is_visible("main")


def test_several_exercises_have_a_map_each(visit, course):
    add_doubling(course, 2, "first")
    add_doubling(course, 3, "second", limits=BRIEF)
    course.put("grader.yaml", "grade_bands: {A: 90, C: 0}")
    hand_in_folders(course, {"a": {"first.py": RIGHT, "second.py": LOOPING}})
    page = visit(graded(course, "--format", "html"))
    assert page.inner_text(".by-exercise tbody").split() == ["a", "2", "C", "2", "0", "T"]
    page.click("summary:has-text('second')")
    assert page.inner_text(".by-case:visible tbody").split() == ["a", "0", "T", "T", "T"]


def test_everyones_text_stays_text(visit, course):
    lines = [f"print('{MARKUP}')", f"# {MARKUP}"]
    # A file's name cannot hold all of it.
    id = "&lt;img src=x&gt;'" if sys.platform == "win32" else "<img src=x onerror='window.ran=1'>&amp;"
    case = {"name": MARKUP, "input": MARKUP, "output": "1\n", "hint": MARKUP}
    course.add_exercise(as_yaml({"title": MARKUP, "cases": [case]}), id=id)
    course.put("grader.yaml", as_yaml({"title": MARKUP}))
    late = [{"student": student, "penalty": 1, "reason": MARKUP} for student in (MARKUP, f"absent {MARKUP}")]
    course.put("decisions.yaml", as_yaml({"late": late}))
    hand_in_export(course, dict.fromkeys([MARKUP, "twin"], "\n".join(lines)))
    feedback = next(iter(feedback_pages(course, "-o", "class.html").values()))
    for html in (course.root / "class.html").read_text("utf-8"), feedback:
        page = visit(html)
        if page.locator(".map").count():
            assert page.inner_text("#notes").count(MARKUP) >= 2
            page.click(".map tbody button")
        assert page.locator(".listing li").all_inner_texts() == lines
        assert page.locator("figure li").all_inner_texts() == [MARKUP, "1", MARKUP]
        assert page.locator("img").count() == 0 and page.evaluate("window.ran") is None


def test_feedback_draws_boards_and_fits_a_phone(visit, course):
    course.add_exercise(
        {"cases": [{"name": "long-" * 30, "input": "x" * 300, "output": "#..\n..#\n"}], "grid": True}
    )
    course.hand_in("a" * 100, "print('#.#\\n#.')\n" + "x" * 300 + " = 1")
    page = visit(next(iter(feedback_pages(course).values())))
    page.set_viewport_size({"width": 360, "height": 700})
    assert [board.locator(".wrong").all_inner_texts() for board in page.locator(".board").all()] == [
        ["#"],
        ["#", "#"],
    ]
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_phone_shows_the_wrong_cell_the_error_and_the_indentation(visit, course):
    course.add_exercise(
        {"cases": [{"input": "0", "output": "." * 70}, {"input": "1", "output": "."}], "grid": True}
    )
    source = "if input() == '0':\n        print('.' * 69 + '#'" + " + ''" * 20 + ")\nelse: int('word ' * 20)"
    course.hand_in("a", source)
    page = visit(feedback_pages(course)["a.html"])
    page.set_viewport_size({"width": 390, "height": 700})
    assert 200 < page.locator(".wrong").bounding_box()["x"] < 380
    assert max(box["right"] for box in boxes_of(page.locator(".error span").last)) < 380
    line = page.locator(".listing li").nth(1)
    start = line.locator(".f").bounding_box()
    wrapped = [box for box in boxes_of(line.locator("code")) if box["top"] > start["y"] + 5]
    assert wrapped and min(box["left"] for box in wrapped) > start["x"]


def test_a_phone_shows_the_wrong_column_of_a_wide_table(visit, course):
    require_packages("numpy")
    source = "import numpy\ndef f(): return numpy.array([[1e6] * 7 + [{}]] * 2)"
    course.add_exercise({"cases": [{"call": "f()"}], "packages": ["numpy"]}, source.format(1))
    hand_in_folders(course, {"a": source.format(2), "b": source.format(3)})
    page = visit(feedback_pages(course, "-o", "class.html")["a.html"])
    page.set_viewport_size({"width": 390, "height": 700})
    assert page.locator(".frame table").last.bounding_box()["width"] > 390
    assert page.locator(".frame mark").last.bounding_box()["x"] < 370
    assert "Shared mistakes" not in (course.root / "class.html").read_text("utf-8")


def boxes_of(locator):
    return locator.evaluate("""node => {
        const range = new Range();
        range.selectNodeContents(node);
        return [...range.getClientRects()].map(box => box.toJSON());
    }""")


def test_back_closes_the_student_and_forward_opens_them_again(visit, report):
    # Firefox keeps no entry for a new tab's blank page.
    visit("").evaluate("history.replaceState(null, '', '?before')")
    page = visit(report)
    page.locator(".map").get_by_role("button", name="s9").click()
    page.click("text=Next")
    page.go_back()
    page.locator("dialog").wait_for(state="hidden")
    assert page.is_visible(".map")
    page.go_forward()
    page.locator("dialog[open] #student-name", has_text="s10").wait_for()
    page.reload()
    page.click("#close")
    page.wait_for_function("!location.hash")
    page.evaluate("setTimeout(() => history.back())")
    page.wait_for_function("() => location.search === '?before'")


def test_decisions_gaps_and_spare_files_stand_where_they_belong(visit, course):
    for id in ("add", "life", "life-density"):
        add_doubling(course, 1, id)
    both = {"add.py": RIGHT, "life.py": RIGHT}
    works = {
        ("4711", "First Last"): both | {"life-old.py": WRONG, "notes.txt": "x", "life-density.py": RIGHT},
        ("12", "Other Person"): both,
        ("13", "Third Person"): {"add.py": RIGHT},
    }
    hand_in_export(course, works)
    scores = [{"student": id, "exercise": "add", "score": 0, "reason": f"Why {id}."} for id in ("12", "13")]
    course.put("decisions.yaml", as_yaml({"scores": scores}))
    page = visit(graded(course, "--format", "html"))
    assert page.inner_text("#missing dd").split() == ["3", "from", "2", "students"]
    assert [" ".join(text.split()) for text in page.locator("#notes li:has(button)").all_inner_texts()] == [
        "add The teacher changed the score from 1 to 0. Reason: Why 12. Other Person",
        "add The teacher changed the score from 1 to 0. Reason: Why 13. Third Person",
        "life Not used: life-old.py. First Last",
        "Not used: notes.txt. First Last",
    ]
    marked = page.locator(".by-exercise tbody td:has(abbr)").all_inner_texts()
    assert [text.strip() for text in marked] == ["*1", "*0", "*0", "*0"]
    for typed in ("4711", "last first", "Last, First"):
        page.fill("#filter", typed)
        assert names(page) == ["First Last"]
    page.fill("#filter", "last person")
    assert not names(page) and page.is_visible("#nobody")


@pytest.mark.parametrize("works", [{"a": MISSING}, {"a": WRONG}])
def test_a_class_with_little_in_it(visit, course, works):
    assert names(visit(report_of(course, works))) == list(works)


def test_highlighting_keeps_the_line_numbers(visit, course):
    page = visit(report_of(course, {"a": '\r\n"""a\r\n\r\nb"""\x0c\r\nif\r\n'}))
    page.click(".map tbody button")
    lines = page.locator(".listing li").all()
    assert len(lines) == 5 and lines[4].locator(".k").all_inner_texts() == ["if"]


def test_python_is_highlighted_by_its_tokens(visit, course):
    source = 'def if_1(a2):  # \'if\n    return rf\'\\\'#if\' + a2.len < len(""""\nif""") & 1.5'
    page = visit(report_of(course, {"a": source}, 1))
    page.click(".map tbody button")
    assert page.locator(".listing li").all_inner_texts() == source.split("\n")
    assert {name: page.locator(f".listing .{name}").all_inner_texts() for name in "kfcsn"} == {
        "k": ["def", "return"],
        "f": ["if_1", "len"],
        "c": ["# 'if"],
        "s": ["rf'\\'#if'", '""""', 'if"""'],
        "n": ["1.5"],
    }
