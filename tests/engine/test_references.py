"""A course that cannot be trusted grades nobody, and `validate` says why."""

import sys
from pathlib import Path

import pytest

from support.course_folder import DOUBLER

TWO_CASES = "cases:\n  - name: small\n    input: 1\n  - name: zero\n    input: 0\n"


@pytest.mark.parametrize(
    ("exercise", "reference", "words"),
    [
        (TWO_CASES, "print(1 // int(input()))", ["task.yaml:4", "'zero'", "ZeroDivisionError"]),
        (TWO_CASES + "    output: 5\n", DOUBLER, ["'zero'", "written:   5", "reference: 0"]),
        (TWO_CASES, "oops(", ["'small' (and 1 more)", "SyntaxError"]),
    ],
)
def test_a_failing_reference_names_the_case(course, exercise, reference, words):
    course.add_exercise(exercise, reference)
    course.hand_in("student", DOUBLER)
    for command in ("grade", "validate"):
        finished = course.grader(command)
        assert (finished.returncode, finished.stdout) == (2, "")
        assert [word for word in words if word not in finished.stderr] == []


def test_a_checker_that_rejects_the_reference_stops_grading(course):
    course.put("reference/never.py", "raise SystemExit(1)")
    course.add_exercise("checker: never.py\n" + TWO_CASES, DOUBLER)
    course.hand_in("student", DOUBLER)
    finished = course.grader("grade")
    assert finished.returncode == 2
    assert "checker" in finished.stderr


@pytest.mark.parametrize(
    ("reference", "cause"),
    [("import random\nprint(random.random())", "random"), ("print(set('abcdefgh'))", "order of a set")],
)
def test_validate_catches_a_varying_reference(course, reference, cause):
    course.add_exercise("cases:\n  - input: 1\n", reference)
    finished = course.grader("validate")
    assert finished.returncode == 2
    assert cause in finished.stderr


def test_validate_warns_of_ignored_layout_and_a_rule_that_the_reference_breaks(course):
    course.add_exercise("forbid: [sorted]\ncases:\n  - input: 1\n", "print(' ', sorted('ba'))")
    finished = course.grader("validate")
    assert finished.returncode == 0
    assert "whitespace: trailing" in finished.stderr
    assert "sorted" in finished.stderr


def test_validate_reports_every_exercise_at_once(course):
    course.add_exercise("casse: []\n", id="typo")
    course.add_exercise("cases:\n  - input: 1\n", "1 / 0", id="crash")
    course.put("reference/squares.py", "print(int(input()) ** 2)")
    course.add_exercise(
        "mistakes: [{file: squares.py, advice: Double it.}]\ncases:\n  - input: 2\n", DOUBLER, id="weak"
    )
    finished = course.grader("validate")
    assert finished.returncode == 2
    assert [
        word for word in ("casse", "ZeroDivisionError", "passes every case") if word not in finished.stderr
    ] == []


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="our own Python reads this syntax")
def test_rules_that_our_python_cannot_read_are_no_zero(course):
    newer = sorted(Path(sys.base_prefix).parent.glob("3.1[2-9]*/bin/python"))
    if not newer:
        pytest.skip("no newer Python is installed beside this one")
    course.add_doubling(forbid=["sorted"])
    course.hand_in("newer", "type Number = int\n" + DOUBLER)
    course.hand_in("broken", "type Number =\n")
    results = course.results("--python", newer[0])
    assert (results["newer"]["score"], results["broken"]["score"]) == (None, 0)


@pytest.mark.parametrize(("strict", "pausing_score"), [(False, 1), (True, 0)])
def test_a_closing_pause_is_forgiven_in_function_cases_too(course, strict, pausing_score):
    function = "def double(n):\n    return 2 * n\n"
    course.add_exercise({"strict": strict, "cases": [{"call": "double(2)"}]}, function)
    course.hand_in("pauses", function + "input('Press Enter')\n")
    course.hand_in("reads", function + "print(double(input()))\n")
    results = course.results()
    assert (results["pauses"]["score"], results["reads"]["score"]) == (pausing_score, pausing_score)
    assert bool(results["pauses"]["notes"]) is not strict


def test_validate_points_out_the_one_function_that_only_prints(course):
    calls = {"returns": "double(1)", "finds-nothing": "find(1)", "prints": "show(1)"}
    reference = "def double(n): return 2 * n\ndef find(n): pass\ndef show(n): print(n)\nprint('loaded')\n"
    course.add_exercise({"cases": [{"name": name, "call": call} for name, call in calls.items()]}, reference)
    assert "case 'prints': the reference prints, but returns None" in course.grader("validate").stderr
