from dataclasses import replace

import pytest

from grader.model.exercise import Case, Exercise, Grid
from grader.model.message import verbatim
from grader.model.results import Gradebook, StudentResult
from grader.reports.class_report import render_class_report
from grader.reports.feedback import feedback_files
from grader.reports.html_pages import Highlighter

from support.browser import chromium
from support.judged_class import class_of, doubling, judged, looping, right, wrong

MARKUP = '</script><!--<script><img src=x onerror="window.ran=1">&amp;'


def only_first(case):
    return case.output if case.name == "case-1" else "0\n"


CLASS = class_of(
    doubling(),
    {
        "s10": right,
        "s9": only_first,
        "Żółć": only_first,
        "loop": looping,
        "gone": "missing",
        "odd": "Two files.",
    },
)


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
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


def test_the_overview_reads_without_colour(visit):
    page = visit(render_class_report(CLASS))
    rows = [row.split() for row in page.locator(".map tbody tr").all_inner_texts()]
    assert rows[1] == ["s9", "1", "✓", "✗", "✗"] and rows[3] == ["loop", "0", "T", "T", "T"]
    assert rows[4:] == [["gone", "0", "missing"], ["odd", "?", "review"]]
    assert page.locator(".histogram b").all_inner_texts() == ["1", "", "", "2", "", "", "", "", "", "1"]
    assert page.locator(".rates .number").all_inner_texts() == ["75%", "25%", "25%"]
    assert page.locator("#mistakes button").all_inner_texts() == ["s9", "Żółć"]
    assert "Two files." in page.inner_text("#reviews")


def test_sorting_and_finding(visit):
    page = visit(render_class_report(CLASS))
    page.get_by_role("button", name="Student").press("Enter")
    assert names(page) == ["gone", "loop", "odd", "s9", "s10", "Żółć"]
    page.get_by_role("button", name="Score").click()
    page.get_by_role("button", name="Score").click()
    assert names(page) == ["s10", "s9", "Żółć", "gone", "loop", "odd"]
    assert page.inner_text("[aria-sort=descending]") == "Score"
    page.get_by_role("button", name="case-2").click()
    assert names(page) == ["gone", "odd", "loop", "s9", "Żółć", "s10"]
    page.fill("#filter", "zolc")
    assert names(page) == ["Żółć"]


def test_a_large_class_shows_its_last_rows_on_scrolling_searching_and_paper(visit):
    html = render_class_report(class_of(doubling(1), {f"s{n}": right for n in range(150)}))
    page = visit(html)
    page.locator(".map").press("PageDown")
    page.locator("tbody tr", has_text="s149").wait_for()
    visit(html).fill("#filter", "s149")
    assert names(page) == ["s149"]
    visit(html).emulate_media(media="print")
    assert len(names(page)) == 150


def test_a_students_work_opens_by_keyboard(visit):
    page = visit(render_class_report(CLASS))
    assert page.locator(".source").count() == 0
    page.locator(".map").get_by_role("button", name="s9").press("Enter")
    assert page.inner_text("#student-name") == "s9"
    assert page.locator(".listing .f").all_inner_texts() == ["print", "int", "input"]
    assert page.locator("dialog mark").all_inner_texts() == ["4", "0", "6", "0"]
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    assert page.inner_text("#student-name") == "Żółć"
    page.keyboard.press("Escape")
    page.locator(".map button:focus", has_text="Żółć").wait_for()
    assert not page.is_visible("dialog")


def test_paper_gets_the_whole_table_or_the_open_student(visit):
    page = visit(render_class_report(class_of(doubling(60), {f"s{n}": only_first for n in range(80)})))
    page.set_viewport_size({"width": 690, "height": 900})
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") <= 690
    assert page.locator(".map").evaluate("map => map.scrollHeight - map.clientHeight") == 0
    assert page.locator("#mistakes button:visible").count() == 80
    page.click(".map tbody button")
    assert page.is_visible(".listing") and not page.is_visible("main")


def test_several_exercises_have_a_map_each(visit):
    exercises = doubling(2, "first"), doubling(3, "second")
    student = StudentResult("a", "a", (judged(exercises[0], right), judged(exercises[1], looping)), grade="C")
    page = visit(render_class_report(Gradebook(exercises, (student,))))
    assert page.inner_text(".by-exercise tbody").split() == ["a", "2", "C", "2", "0", "T"]
    page.click("summary:has-text('second')")
    assert page.inner_text(".by-case:visible tbody").split() == ["a", "0", "T", "T", "T"]


def test_everyones_text_stays_text(visit):
    exercise = Exercise(MARKUP, (Case(MARKUP, MARKUP, "1\n", hint=MARKUP),), title=MARKUP)
    behaviours = dict.fromkeys([MARKUP, "twin"], lambda case: MARKUP)
    book = class_of(exercise, behaviours, notes=[verbatim(MARKUP)], source=f"x = '{MARKUP}'\n{MARKUP}")
    book = replace(book, title=MARKUP, notes=(verbatim(MARKUP),))
    for html in render_class_report(book), next(iter(feedback_files(book, {}).values())).decode():
        page = visit(html)
        if page.locator(".map").count():
            page.click(".map tbody button")
        assert page.locator(".listing li").all_inner_texts() == [f"x = '{MARKUP}'", MARKUP]
        assert page.locator("figure li").all_inner_texts() == [MARKUP, "1", MARKUP]
        assert page.locator("img").count() == 0 and page.evaluate("window.ran") is None


def test_feedback_draws_boards_and_fits_a_phone(visit):
    exercise = Exercise("board", (Case("long-" * 30, "x" * 300, "#..\n..#\n"),), grid=Grid())
    book = class_of(exercise, {"a" * 100: lambda case: "#.#\n#.\n"}, source="x" * 300)
    page = visit(next(iter(feedback_files(book, {}).values())).decode())
    page.set_viewport_size({"width": 360, "height": 700})
    assert [board.locator(".wrong").all_inner_texts() for board in page.locator(".board").all()] == [
        ["#"],
        ["#", "#"],
    ]
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize("behaviours", [{}, {"a": "missing"}, {"a": wrong}])
def test_a_class_with_little_in_it(visit, behaviours):
    assert names(visit(render_class_report(class_of(doubling(), behaviours)))) == list(behaviours)


def test_highlighting_keeps_the_line_numbers():
    lines = Highlighter().lines('\r\n"""a\r\n\r\nb"""\x0c\r\nif\r\n', "task.py")
    assert len(lines) == 5 and lines[4].startswith("<span class=k>if</span>")
