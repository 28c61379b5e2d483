import csv
import json
import re
import zipfile
from io import BytesIO
from pathlib import PureWindowsPath

import pytest

from support.classes import (
    MISSING,
    RIGHT,
    UNCLEAR,
    WRONG,
    add_doubling,
    feedback_pages,
    graded,
    hand_in_export,
    hand_in_folders,
)
from support.tables import as_yaml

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
    start = "[grader] task: Punkty: 0 z 200. Niezaliczone testy (błędna odpowiedź): 200. [test-1]"
    assert summary.startswith(start)
    assert len(summary) < 400 and "Wejście" in page


@pytest.mark.parametrize("is_settled", [False, True])
def test_advice_for_the_teacher_reaches_no_student(course, is_settled):
    add_doubling(course, 1)
    course.put("grader.yaml", "languages:\n  c:\n    compile: teachers-own-compiler {sources}\n")
    works = {
        "document": {"task.docx": b"PK\3\4"},
        "archive": {"task.rar": b"Rar!"},
        "two": UNCLEAR,
        "package": "import some_package",
        "compiler": {"task.c": "int main() {}"},
    }
    hand_in_folders(course, works)
    course.put("sheet.csv", "Full name,Grade,Feedback\n" + "".join(f"{name},,\n" for name in works))
    scores = [{"student": name, "score": 1, "reason": "Shown in class."} for name in works]
    course.put("decisions.yaml", as_yaml({"scores": scores * is_settled}))
    pages = feedback_pages(course, "--gradebook", "sheet.csv", "-o", "filled.csv", "-o", "class.html")
    read = "".join(pages.values()) + (course.root / "filled.csv").read_text("utf-8")
    course.put("one/student/task.docx", b"PK\3\4")
    read += graded(course, "one", "--format", "gradescope")
    assert "task.docx" in pages["document.html"] and read.count("Shown in class.") == 10 * is_settled
    assert not re.search("decisions.yaml|grader review|7-Zip|install|teachers-own", read)
    assert ("7-Zip" in (course.root / "class.html").read_text("utf-8")) != is_settled


@pytest.mark.in_process
def test_the_teacher_can_show_hints_and_later_the_hidden_cases(course):
    passed = SECRET | {"name": "passed", "input": "0", "output": "0", "hint": "needless-hint"}
    course.add_exercise({"cases": [SECRET, passed], "reveal": "hints"})
    course.hand_in("a", "print(0)")
    for text in (*handed_back(course, "a"), graded(course, "--format", "gradescope")):
        assert "secret-hint" in text and not re.search("987654|secret-name|needless", text)
    assert "secret" not in "".join(handed_back(course, "a", "--reveal", "nothing"))
    page, cell = handed_back(course, "a", "--reveal", "cases")
    assert "987654" in page and "1975308" in page and "[secret-name]" in cell
    tests = json.loads(graded(course, "--format", "gradescope", "--reveal", "cases"))["tests"]
    assert "987654" in tests[0]["output"] and {test["visibility"] for test in tests} == {"after_published"}
    course.add_exercise({"cases": [OPEN, SECRET], "reveal": "cases"})
    assert not re.search(b"987654|secret", b"".join(course.packed("bundle").values()))


def test_a_syntax_error_is_explained_once_even_if_every_case_is_hidden(course):
    course.add_exercise({"cases": [SECRET, SECRET | {"name": "other"}]})
    forger = "open('m.py', 'w').write(input() + ' (')\nimport m\n"
    hand_in_folders(course, {"a": "print(1", "forger": forger})
    honest, forged = feedback_pages(course).values()
    assert honest.count("does not compile") == 1 and "syntax error on line 1" in honest
    assert "987654" not in forged


def test_a_page_counts_as_the_sheet_does_and_in_the_readers_language(course):
    course.add_exercise({"cases": [{"input": "1", "output": "2"}, {"input": "2", "output": "0"}, SECRET]})
    course.hand_in("a", RIGHT)
    course.put("decisions.yaml", "adjust: [{student: a, points: -0.5}]")
    course.put("sheet.csv", "Full name,Grade,Maximum Grade,Feedback\na,,25,\n")
    options = "--gradebook", "sheet.csv", "-o", "filled.csv", "--locale", "pl"
    text = re.sub("<.*?>", "", feedback_pages(course, *options)["a.html"].partition("<body>")[2])
    assert text.count("12,5 / 25") == 2 and "8,33 / 8,33" in text and "-0,5" in text and "do 3." in text
    assert "test-2" in text and "ukryty-1" in text and not re.search(r"case-|hidden-|\d\.\d", text)
    assert "Punkty: 12,5 z 25." in (course.root / "filled.csv").read_text("utf-8")


@pytest.mark.in_process
def test_a_regrade_removes_our_outdated_pages_and_nothing_else(course):
    add_doubling(course, 1)
    hand_in_folders(course, dict.fromkeys(["stays", "renamed", "edited", "copied"], RIGHT))
    pages = feedback_pages(course)
    course.put("feedback/edited.html", pages["edited.html"].replace("</main>", "Well done!</main>"))
    course.put("feedback/copy.html", pages["copied.html"])
    for name in ("renamed", "edited", "copied"):
        (course.root / "submissions" / name).rename(course.root / "submissions" / f"new-{name}")
    kept = {f"{name}.html" for name in ("stays", "edited", "copy", "new-renamed", "new-edited", "new-copied")}
    assert set(feedback_pages(course)) == kept
    # Neither another class nor one student's late work replaces the class.
    for path in ("other/someone/task.py", "late/stays/task.py"):
        course.put(path, RIGHT)
        assert set(feedback_pages(course, path.partition("/")[0])) == kept | {"someone.html"}
    for name in ("stays", "new-renamed", "new-edited"):
        course.put(f"download/{name}/task.py", RIGHT)
    assert set(feedback_pages(course, "download")) == kept - {"new-copied.html"} | {"someone.html"}
