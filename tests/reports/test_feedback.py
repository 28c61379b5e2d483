import csv
import re
import zipfile
from io import BytesIO
from pathlib import PureWindowsPath

import pytest

from support.classes import (
    MISSING,
    RIGHT,
    WRONG,
    add_doubling,
    feedback_pages,
    graded,
    hand_in_export,
    hand_in_folders,
)

OPEN = {"name": "open", "input": "4321", "output": "8642"}
SECRET = {
    "name": "secret-name",
    "input": "987654",
    "output": "1975308",
    "hidden": True,
    "hint": "secret-hint",
}
TELLTALE = "import sys\nn = input()\nprint(n)\nprint(n, file=sys.stderr)\nraise ValueError(n)\n"
CHOKING = """\
import sys
given, printed, answer = (open(path).read().strip() for path in sys.argv[1:])
if printed != answer: raise type('ChokedOn' + given, (Exception,), {})('secret-checker-line')
"""


def handed_back(course, student, *arguments):
    """The student's page, and their cell of feedback in a grade sheet."""
    course.put("sheet.csv", f"Full name,Grade,Feedback\n{student},,\n")
    pages = feedback_pages(course, "--gradebook", "sheet.csv", "-o", "filled.csv", *arguments)
    with open(course.root / "filled.csv", encoding="utf-8-sig", newline="") as sheet:
        [line] = csv.DictReader(sheet)
    return pages[student.replace(" ", "-") + ".html"], line["Feedback"]


def test_feedback_explains_visible_cases_and_holds_nothing_hidden_and_no_classmate(course):
    course.add_exercise({"cases": [OPEN, SECRET]})
    hand_in_folders(course, {"Student A": TELLTALE, "Student B": TELLTALE})
    page, summary = handed_back(course, "Student A")
    assert all(part in page for part in ("Student A", "ValueError: 4321", "8642", "hidden-1"))
    assert "[open]" in summary
    assert not re.search("987654|1975308|secret-|Student B", page + summary)


def test_the_words_of_a_failing_checker_stay_with_the_teacher(course):
    course.put("reference/choking.py", CHOKING)
    course.add_exercise({"cases": [OPEN, SECRET], "checker": "choking.py"})
    course.hand_in("a", WRONG)
    # Under review a page shows no case at all.
    course.put("decisions.yaml", "scores: [{student: a, score: 1, reason: Read by hand.}]")
    page, summary = handed_back(course, "a", "-o", "teacher.xml")
    assert "ChokedOn4321" in page
    assert not re.search("987654|secret-", page + summary)
    teachers = (course.root / "teacher.xml").read_text("utf-8")
    assert "ChokedOn987654" in teachers and "secret-checker-line" in teachers


@pytest.mark.parametrize(("found", "is_shown"), [("555777", True), ("987654", False)])
def test_a_counterexample_is_shown_unless_it_is_a_hidden_case(course, found, is_shown):
    course.put("reference/make.py", f"def generate(pick):\n    print({found})\n")
    # With its argument the hidden case is another question, so the search does try its input.
    cases = [OPEN, SECRET | {"args": ["x"]}]
    course.add_exercise({"cases": cases, "generator": {"file": "make.py", "count": 0}}, RIGHT)
    course.hand_in("a", "print(8642)")
    assert (found in "".join(handed_back(course, "a", "-o", "class.html"))) == is_shown
    assert "A small input" in (course.root / "class.html").read_text("utf-8")


def test_file_names_are_safe_and_unique_on_every_system(course):
    names = ["../up", "a/b", "a\\b", "A B", "a b", "CON", "nul", "...", "???", "Żółć", "ż" * 300, "ż" * 301]
    who = [*names, ("11", "Student A"), ("12", "Student A")]
    add_doubling(course, 1)
    hand_in_export(course, dict.fromkeys(who, RIGHT))
    files = feedback_pages(course)
    assert len({name.lower() for name in files}) == len(who)
    for name in files:
        assert re.fullmatch(r"\w[\w-]*\.html", name) and len(name.encode()) < 140
        assert PureWindowsPath(name).stem.upper() not in ("CON", "NUL")
    assert {"Żółć.html", "Student-A_11.html", "Student-A_12.html"} <= set(files)


def test_missing_work_and_work_under_review_get_a_page_too(course):
    add_doubling(course)
    course.put("grader.yaml", "languages:\n  c:\n    compile: teachers-own-compiler {sources}\n")
    hand_in_folders(course, {"a": MISSING, "b": {"task.c": "int main() {}"}})
    missing, waiting = feedback_pages(course).values()
    assert "Nothing was handed in." in missing
    assert "no score yet" in waiting and "teachers-own" not in waiting
    assert "teachers-own" in graded(course)


def test_a_student_under_review_learns_what_was_wrong_with_their_file(course):
    add_doubling(course)
    zipfile.ZipFile(archive := BytesIO(), "w").close()
    hand_in_folders(course, {"a": {"hw.zip": archive.getvalue()}, "b": RIGHT})
    assert feedback_pages(course)["a.html"].count("hw.zip is an empty archive.") == 1


def test_the_summary_is_short_and_translated(course):
    add_doubling(course, 200)
    course.hand_in("a", WRONG)
    page, summary = handed_back(course, "a", "--locale", "pl")
    start = "[grader] task: Punkty: 0 z 200. Niezaliczone testy (błędna odpowiedź): 200. [case-1]"
    assert summary.startswith(start)
    assert len(summary) < 400 and "Wejście" in page
