import re
from fractions import Fraction

import pytest

import grader

from support.classes import MISSING, graded, hand_in_folders
from support.tables import bundled, new_course

CASES = [{"name": n, "input": n, "output": n, "hidden": n == "d", "hint": "Hm."} for n in "abcd"]
# No program is to blame for being run where Windows's own modules are absent.
UNJUDGEABLE = "raise ModuleNotFoundError(\"No module named 'msvcrt'\")"
MATCHES = [
    ("xbcd", "one"),
    ("axyd", "two"),
    ("axyz", "two"),
    ("xbcz", ""),
    ("zbcd", ""),
    ("axcd", ""),
    ("abcd", ""),
]


def printing(outputs):
    """A program with an output for each case, by its place in `outputs`."""
    return f"print({outputs!r}['abcd'.index(input())])\n"


def unjudgeable_on(names):
    return f"name = input()\nif name in {names!r}: {UNJUDGEABLE}\nprint(name)"


def add_exercise(course, cases=CASES, **mistakes):
    for name, outputs in mistakes.items():
        course.put(f"reference/{name}.py", printing(outputs))
    known = [{"file": f"{name}.py", "advice": f"Advice on {name}."} for name in mistakes]
    course.add_exercise({"cases": cases, "mistakes": known})


def scored(course, source, cases=CASES):
    add_exercise(course, cases)
    course.hand_in("student", source)
    return grader.grade(grader.load_course(course.root)).students[0].exercises[0]


def test_points_add_exactly(course):
    result = scored(course, printing("abcx"), [case | {"points": "1/3"} for case in CASES])
    assert (result.score, result.max_score) == (1, Fraction(4, 3))


def test_points_are_written_short(course):
    for number, points in enumerate(["10", "5/2", "4/3", "1/8", "1999/1000", "1/1000"]):
        course.add_exercise({"cases": [{"output": "1", "points": points}]}, id=f"task{number}")
    written = re.findall(r"points: (.*)\)", course.grader("validate").stdout)
    assert written == ["10", "2.5", "1.33", "0.13", "2", "0"]


def test_a_group_scores_all_or_nothing(course):
    cases = [case | {"group": group} for case, group in zip(CASES, "ggh", strict=False)] + CASES[3:]
    result = scored(course, printing("axcd"), cases)
    assert [case.score for case in result.cases] == [0, 0, 1, 1]
    assert result.score == 2 and "group" in str(result.notes[0])


def test_our_fault_is_no_zero(course):
    result = scored(course, unjudgeable_on("cd"))
    assert (result.status, result.score) == (grader.Status.NEEDS_REVIEW, None)
    assert ["msvcrt" in str(note) for note in result.notes] == [True]


def test_a_forgiven_habit_is_noted_once(course):
    result = scored(course, "print(input())\ninput()")
    assert (result.score, len(result.notes)) == (4, 1)


@pytest.fixture(scope="module")
def with_known_mistakes(tmp_path_factory):
    course = new_course(tmp_path_factory)
    add_exercise(course, one="xbcd", two="axyd")
    hand_in_folders(course, {outputs: printing(outputs) for outputs, _ in MATCHES})
    return course.results()


@pytest.mark.parametrize(("outputs", "mistake"), MATCHES)
def test_known_mistakes_match_by_their_wrong_answers(with_known_mistakes, outputs, mistake):
    assert with_known_mistakes[outputs]["notes"] == ([f"Advice on {mistake}."] if mistake else [])


def test_known_mistakes_match_on_the_visible_cases_alone(course):
    add_exercise(course, shown="xbcx", unseen="abcy")
    bundled(course)
    copy = grader.load_course(course.root / "bundle.zip")
    results = [grader.check(copy, course.put("task.py", printing(outputs))) for outputs in ("xbcd", "abcy")]
    assert [list(map(str, result.notes)) for result in results] == [["Advice on shown."], []]


def test_the_summary_leaves_out_the_absent_and_those_under_review(course):
    add_exercise(course)
    hand_in_folders(course, {"missing": MISSING})
    assert "Nobody has a score yet." in graded(course)
    works = {outputs: printing(outputs) for outputs in ("abcd", "abcx", "xxxx", "xxxd")}
    hand_in_folders(course, works | {"review": unjudgeable_on("a")})
    assert "Mean 2, median 2, out of 4 (4 students)" in graded(course, "-o", "-", "-o", "class.html")
    page = (course.root / "class.html").read_text("utf-8")
    assert re.findall(r'<li title="(\d+ of \d+)"', page) == ["2 of 4", "3 of 5", "3 of 5", "3 of 5"]
    assert re.findall(r'"From \d+%: (\d+)"', page) == list("1010000101")


def test_students_who_fail_in_the_same_way_are_grouped(course):
    add_exercise(course, known="xbcd")
    plain = map(printing, ["abzz", "abzz", "abzz", "abzy", "xbcd", "xbcd", "abcd", "abcd"])
    prompted = [f"print({prompt!r}, input())" for prompt in ("Answer:", "Result:")]
    crashed = ["\n" * line + "print({n: n for n in 'abc'}[input()])" for line in (1, 2)]
    hand_in_folders(course, {f"s{n}": source for n, source in enumerate([*plain, *prompted, *crashed])})
    section = graded(course, COLUMNS="500").partition("Shared mistakes\n")[2].partition("\n\n")[0]
    groups = re.findall(r"  - (.*?): (.*)\n    \d+ students: (.*)", section)
    assert [(title, students) for title, _, students in groups] == [
        ("The same failure on c, d", "s0, s1, s2"),
        ("known", "s4, s5"),
        ("The same failure on a, b, c, d", "s8, s9"),
        ("The same failure on d", "s10, s11"),
    ]
    for group, words in zip(groups, ["“z”", "Advice on known", "prompt", "KeyError"], strict=True):
        assert words in group[1]


def test_a_remark_that_everyone_gets_makes_no_group(course):
    course.add_exercise({"cases": [{"output": "a\nb", "ignore_order": True}]})
    hand_in_folders(course, {letter: f"print('a\\n{letter}')" for letter in "xy"})
    assert "Shared mistakes" not in graded(course)


def test_errors_are_the_same_failure_only_if_they_have_the_same_cause(course):
    add_exercise(course)
    unrelated = ["x = = 1", "for in x: pass", "print(", "  print(1)", "print(total)", "print(count)"]
    alike = {
        "colon-1": "if 1\n  pass",
        "colon-2": "\nwhile 1\n  pass",
        "sign-1": "a = * ",
        "sign-2": "\na = *",
    }
    hand_in_folders(course, {f"s{n}": source for n, source in enumerate(unrelated)} | alike)
    section = graded(course, COLUMNS="500").partition("Shared mistakes\n")[2].partition("\n\n")[0]
    assert re.findall(r"students: (.*)", section) == ["colon-1, colon-2", "sign-1, sign-2"]
    assert "expected ':'" in section
