"""The review screen in a real browser, from the keyboard."""

import csv
import zipfile

import openpyxl
import pytest
import yaml

from support.browser import chosen_browser, downloaded
from support.course_folder import DOUBLER
from support.downloads import zipped
from support.reviewing import open_page, press, reviewing

pytestmark = pytest.mark.slow

RUBRIC = [
    {
        "name": "style",
        "points": 2,
        "levels": [{"name": "clear", "points": 2}, {"name": "tangled", "points": 1}],
    },
    {"name": "names", "points": 2},
]
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    with chosen_browser() as browser:
        yield browser


def decisions_of(course):
    return yaml.safe_load((course.root / "decisions.yaml").read_bytes())


def test_a_class_goes_from_moodles_download_to_both_uploads(course, browser):
    course.add_exercise({"cases": [{"input": "21", "output": "42", "points": 6}], "rubric": RUBRIC})
    sources = {n: "n = int(input())\nprint(n + 2)\n" if n < 6 else DOUBLER for n in range(1, 29)}
    files = {f"Student {n}_{100 + n}_assignsubmission_file/task.py": text for n, text in sources.items()}
    files |= {
        f"Student 29_129_assignsubmission_file/{name}.py": DOUBLER if name == "b" else "print(input())"
        for name in "ab"
    }
    course.put("download.zip", zipped(files))
    rows = "".join(f"Participant {100 + n},Student {n},,10.00,\n" for n in range(1, 31))
    course.put("worksheet.csv", "Identifier,Full name,Grade,Maximum Grade,Feedback comments\n" + rows)
    with reviewing(course, "download.zip", "--gradebook", "worksheet.csv") as server:
        page = open_page(browser, server.address)
        assert page.inner_text("#heading h1") == "Student 29" and page.inner_text("#done") == "0 of 29 done"
        press(page, "f", "ArrowDown", "Enter", "1", "2", "a", ["-1"], "Tab", ["Two files."], "Enter")
        press(page, "G", "Enter", "2", "1", "ArrowDown", "ArrowDown", "c", ["Twice, not plus two."], "Enter")
        assert page.inner_text("#status") == "Saved for 5" and page.inner_text("#done") == "6 of 29 done"
        press(page, "t", "Backspace", "Backspace", ["n)"], "Enter")
        assert "6 of 6" in page.inner_text("#trial")
        press(page, "Escape", *["n", "1", "2"] * 23)
        press(page, "C", ["plus"], "ArrowDown", "Enter", "l", ["50%"], "Enter", "u", "u", "U")
        assert page.inner_text("#marking .remark") == "Twice, not plus two."
        press(page, "/", ["student 1"], "Enter", "p", "Tab", ["0,5"], "Enter", "n", ahead=True)
        assert "All done" in page.inner_text("#status")
        press(page, "x")
        for name in ("filled.csv", "feedback.zip", "grades.xlsx"):
            saved_as, content = downloaded(browser, page, lambda: press(page, "Enter", "ArrowDown"))
            assert saved_as == name
            course.put(name, content)
    assert page.complaints == []
    with (course.root / "filled.csv").open(encoding="utf-8-sig", newline="") as sheet:
        grades = [row["Grade"] and float(row["Grade"]) for row in csv.DictReader(sheet)]
    assert grades == [1.5] * 5 + [10] * 23 + [9, ""]
    with zipfile.ZipFile(course.root / "feedback.zip") as archive:
        assert len(archive.namelist()) == 29
        assert b"Twice, not plus two." in archive.read("Student 4_104_assignsubmission_file_/feedback.html")
    assert openpyxl.load_workbook(course.root / "grades.xlsx").active.max_row == 31


def test_text_stays_text_and_a_failed_save_keeps_what_was_typed(course, browser):
    course.add_doubling(rubric=[{"name": "design", "points": 20}])
    course.put("download.zip", zipped({f"{MARKUP}/task.py": f"print({MARKUP!r})", "other/task.py": DOUBLER}))
    with reviewing(course, "download.zip") as server:
        page = open_page(browser, server.address, color_scheme="dark")
        press(page, ["12.5"], "Enter")
        saved = (course.root / "decisions.yaml").read_text()
        course.put("decisions.yaml", saved + "late: [")
        press(page, "ArrowDown", "c", [MARKUP], "Enter")
        assert page.inner_text("dialog[open] .problem").startswith("Not saved. decisions.yaml:")
        assert page.input_value("textarea") == MARKUP and page.is_visible("#trouble")
        course.put("decisions.yaml", saved)
        press(page, "Enter")
        for part in ("#heading h1", "#rows", "#code code", "#failures", "#code .remark"):
            assert MARKUP in page.inner_text(part)
        assert page.locator("img").count() == 0 and page.is_hidden("#trouble")

        second = open_page(browser, server.address)
        press(second, "/", ["img"], "Enter", "s", ["3"], "Tab", ["Theirs."])
        press(page, "s", ["4"], "Tab", ["Mine."], "Enter")
        press(second, "Enter")
        assert "changed meanwhile" in second.inner_text("dialog[open] .problem")
        assert decisions_of(course)["scores"][0]["score"] == 4
        press(second, "Enter")
        assert [each["score"] for each in decisions_of(course)["scores"]] == [3]

        theirs = course.put("theirs.yaml", saved.replace("12.5", "7"))
        press(page, "w")
        page.click("[data-do=merge]")
        page.set_input_files("#theirs", theirs)
        page.click("[data-dispute] [data-takes]")
        press(page, "Escape", "h")
        page.reload()
        page.wait_for_selector("#heading h1:has-text('Student')")
        assert decisions_of(course)["marks"][0]["score"] == 7
        press(page, "u")
        assert decisions_of(course)["marks"][0]["score"] == 12.5
        press(page, "C", ["Unsent."])
    press(page, "Enter")
    assert "does not answer" in page.inner_text("dialog[open] .problem")
    assert page.input_value("textarea") == "Unsent." and page.complaints == []
