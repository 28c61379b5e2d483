"""The API, the commands and the page are three ways into one grader, so they must agree."""

import json
import warnings
from fractions import Fraction

import pytest

import grader

from support.browser import chosen_browser
from support.course_folder import DOUBLER, CourseFolder
from support.self_check import Student, published

RIGHT = """\
def half(n):
    return n / 2
if __name__ == "__main__":
    print(int(open("rate.txt").read()) * int(input()))
"""
PROGRAMS = {
    "right": (RIGHT, ["passed", "passed", "passed"]),
    "whole-division": (RIGHT.replace("/", "//"), ["passed", "wrong_answer", "passed"]),
    "no-function": (RIGHT.replace("half", "halve"), ["passed", "runtime_error", "runtime_error"]),
    "adds": (RIGHT.replace("*", "+"), ["wrong_answer", "passed", "passed"]),
    "uses-eval": (RIGHT.replace("int(input())", "eval(input())"), ["rule_violation"] * 3),
    "syntax-error": ("def half(n)\n", ["compile_error"] * 3),
}


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    course = CourseFolder(tmp_path_factory.mktemp("mixed") / "course")
    cases = [
        {"input": "21", "files": {"rate.txt": "2"}, "points": "0.5"},
        {"call": "half(5)"},
        {"call": "half('x')", "raises": "TypeError"},
    ]
    course.add_exercise({"forbid": ["eval"], "cases": cases}, RIGHT)
    course.add_exercise({"cases": [{"input": "1"}]}, DOUBLER, id="unanswered")
    for name, (source, _) in PROGRAMS.items():
        course.hand_in(name, source)
    course.put("decisions.yaml", "late:\n  - {student: adds, exercise: task, penalty: 50%}\n")
    return course


def as_json(result):
    return {
        "id": result.id,
        "status": result.status.value,
        "score": result.score,
        "max_score": result.max_score,
        "notes": list(map(str, result.notes)),
        "cases": [(c.name, c.verdict.value, c.score, str(c.message or "")) for c in result.cases],
        "marks": list(map(vars, result.marks)),
        "comments": list(map(vars, result.comments)),
    }


def from_json(result):
    return result | {"cases": [(c["name"], c["verdict"], c["score"], c["message"]) for c in result["cases"]]}


@pytest.mark.parametrize(
    "named, most",
    [([], Fraction(5, 2)), (["task"], Fraction(5, 2)), (["task", "unanswered"], Fraction(7, 2))],
)
def test_the_api_grades_as_the_command_does(mixed, named, most):
    printed = mixed.grader("grade", "--format", "json", *(f"--exercise={name}" for name in named)).stdout
    by_command = {s["id"]: list(map(from_json, s["exercises"])) for s in json.loads(printed)["students"]}
    book = grader.grade(grader.load_course(str(mixed.root), exercises=named))
    assert {s.id: list(map(as_json, s.exercises)) for s in book.students} == by_command
    assert {student.max_score for student in book.students} == {most}
    assert by_command["adds"][0]["score"] == 1


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_api_checks_as_the_command_does(mixed, name):
    file = mixed.root / "submissions" / name / "task.py"
    [student] = json.loads(mixed.grader("check", file, "--format", "json").stdout)["students"]
    result = grader.check(grader.load_course(mixed.root), file)
    assert as_json(result) == from_json(student["exercises"][0])
    assert [case.verdict.value for case in result.cases] == PROGRAMS[name][1]


@pytest.mark.slow
def test_the_page_checks_as_the_api_does(mixed, tmp_path):
    course = grader.load_course(mixed.root)
    with chosen_browser() as browser, published(mixed, tmp_path / "site") as url:
        student = Student(browser, url)
        student.open("task")
        for name, (source, verdicts) in PROGRAMS.items():
            assert student.run(source) == verdicts
            failed = [
                c for c in grader.check(course, mixed.root / f"submissions/{name}/task.py").cases if c.message
            ]
            assert all(str(case.message) in student.text(".tests") for case in failed[:1])


def test_hidden_cases_are_checked_only_on_request(course):
    course.add_exercise({"cases": [{"input": "2"}, {"input": "3", "hidden": True}]}, DOUBLER)
    squares, loaded = course.hand_in("squares", "print(int(input()) ** 2)"), grader.load_course(course.root)
    assert [case.verdict.value for case in grader.check(loaded, squares).cases] == ["passed"]
    assert [case.verdict.value for case in grader.check(loaded, squares, hidden=True).cases] == [
        "passed",
        "wrong_answer",
    ]


def test_the_courses_warnings_reach_the_caller(course):
    course.add_exercise("cases:\n  - input: 1\\n2\n    output: 2\n")
    course.hand_in("student", DOUBLER)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        grader.grade(grader.load_course(course.root))
    [warning] = [each for each in caught if "task.yaml:2" in str(each.message)]
    assert warning.filename == __file__
    assert str(warning.message) in course.grader("grade").stderr


def test_a_mistake_in_the_course_is_a_usage_error(course):
    course.add_exercise("casse: []")
    with pytest.raises(grader.UsageError, match=r"task\.yaml:1"):
        grader.load_course(course.root)


def test_every_public_name_loads():
    assert [getattr(grader, name).__name__ for name in grader.__all__] == grader.__all__
