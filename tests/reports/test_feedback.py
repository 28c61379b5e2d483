import json
import re
from dataclasses import replace
from pathlib import PureWindowsPath

from grader.model.exercise import Case, Exercise
from grader.model.message import say, verbatim
from grader.model.results import Counterexample, Verdict
from grader.model.run import Run
from grader.reports.feedback import feedback_files, feedback_summary

from support.judged_class import class_of, doubling, right, wrong

SECRET = Case("secret-name", "987654\n", "1975308\n", hidden=True, hint="secret-hint")
EXERCISE = Exercise("task", (Case("open", "4321\n", "8642\n"), SECRET))


def telltale(case):
    traceback = f'  File "task.py", line 1, in <module>\nValueError: {case.input}'
    error = {"phase": "run", "type": "ValueError", "message": case.input, "traceback": traceback}
    return Run(case.input.encode(), case.input.encode(), 1, report=json.dumps({"error": error}).encode())


def everything_for_first(book, catalogue=None):
    page = next(iter(feedback_files(book, catalogue or {}).values())).decode()
    return page + feedback_summary(book, book.students[0], catalogue or {})


def with_result(book, **changes):
    (student,) = book.students
    return replace(book, students=(replace(student, exercises=(replace(student.exercises[0], **changes),)),))


def test_feedback_explains_visible_cases_and_holds_nothing_hidden_and_no_classmate():
    text = everything_for_first(class_of(EXERCISE, {"Student A": telltale, "Student B": telltale}))
    assert all(part in text for part in ("Student A", "ValueError: 4321", "8642", "hidden-1"))
    assert not re.search("987654|1975308|secret-|Student B", text)


def test_the_words_of_a_failing_checker_stay_with_the_teacher():
    book = class_of(EXERCISE, {"a": wrong})
    said = verbatim("The checker choked on 987654.")
    first, second = (replace(c, verdict=Verdict.GRADER_ERROR) for c in book.students[0].exercises[0].cases)
    cases = replace(first, error="secret-checker-line"), replace(second, message=said)
    assert not re.search(
        "987654|secret-", everything_for_first(with_result(book, cases=cases, notes=(said,)))
    )


def test_a_counterexample_is_shown_unless_it_is_a_hidden_case():
    book = class_of(EXERCISE, {"a": wrong})
    failure = book.students[0].exercises[0].cases[0]
    for case, is_shown in [(Case("found", "§§\n", "0\n"), True), (replace(SECRET, hidden=False), False)]:
        text = everything_for_first(with_result(book, counterexample=Counterexample(case, failure)))
        assert (case.input.strip() in text) == is_shown


def test_file_names_are_safe_and_unique_on_every_system():
    names = ["../up", "a/b", "a\\b", "A B", "a b", "CON", "nul", "...", "???", "Żółć", "ż" * 300, "ż" * 301]
    who = [*names, ("11", "Student A"), ("12", "Student A")]
    files = feedback_files(class_of(doubling(1), dict.fromkeys(who, right)), {})
    assert len({name.lower() for name in files}) == len(who)
    for name in files:
        assert re.fullmatch(r"\w[\w-]*\.html", name) and len(name.encode()) < 140
        assert PureWindowsPath(name).stem.upper() not in ("CON", "NUL")
    assert {"Żółć.html", "Student-A_11.html", "Student-A_12.html"} <= set(files)


def test_missing_work_and_work_under_review_get_a_page_too():
    book = class_of(doubling(), {"a": "missing", "b": "Looks like Student C's archive."})
    missing, waiting = (page.decode() for page in feedback_files(book, {}).values())
    assert "Nothing was handed in." in missing
    assert "no score yet" in waiting and "Student C" not in waiting


def test_a_student_under_review_learns_what_was_wrong_with_their_file():
    book = with_result(
        class_of(doubling(), {"a": "?"}), notes=(say("{file} is an empty archive.", file="hw.zip"),)
    )
    assert everything_for_first(book).count("hw.zip is an empty archive.") == 2


def test_the_summary_is_short_and_translated():
    book = class_of(doubling(200), {"a": wrong})
    catalogue = {"wrong answer": "zła odpowiedź", "Input": "Wejście"}
    summary = feedback_summary(book, book.students[0], catalogue)
    assert summary.startswith("task: Points: 0 of 200. Failed cases (zła odpowiedź): 200. [case-1]")
    assert len(summary) < 400 and "Wejście" in everything_for_first(book, catalogue)
