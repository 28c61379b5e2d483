import json
import sys

import pytest

from support.course_folder import DOUBLER
from support.tools import require_tool
from support.wrong_life import RULES, publish_life, uncaught

SIGN = """\
n = int(input())
if n < 0:
    print("negative")
elif n == 0:
    print("zero")
else:
    print("positive")
"""
SIGN_CASES = """\
# Signs, week 1
generator: {file: make.py, count: 0}
cases:
    -   input: 5   # the usual
    -   input: 0

# The end
"""
many_runs = pytest.mark.skipif(sys.platform == "win32", reason="thousands of runs, each a new interpreter")
ONE_NUMBER = "def generate(pick):\n    print(pick.integer('n', -50, 50))\n"


def audit(course, *arguments):
    finished = course.grader("audit", "--format", "json", "--budget", 600, *arguments, timeout=600)
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout)["exercises"][0]


@pytest.fixture
def signs(course):
    course.put("reference/make.py", ONE_NUMBER)
    course.add_exercise(SIGN_CASES, SIGN)
    return course


@many_runs
@pytest.mark.slow
def test_the_eight_published_tests_grow_to_catch_programs_that_the_audit_never_saw(course):
    publish_life(course)
    found = audit(course, "--add")
    assert {"program": "echoes all but the first line", "score": 3} in found["trivial_programs"]
    assert {(bound["name"], bound["value"]) for bound in found["untouched_bounds"]} == {
        ("n", 20),
        ("m", 20),
        ("k", 10),
    }
    assert len(found["proposed_cases"]) <= 20
    assert uncaught(course) == []


@many_runs
@pytest.mark.slow
def test_without_a_generator_boards_are_redrawn_in_the_known_shapes(course):
    publish_life(course, with_generator=False)
    written = (course.root / "testcases/life.yaml").read_text("utf-8")
    found = audit(course, "--add")
    assert "STILL PASS" in found["notes"][0] and found["untouched_bounds"] is None
    assert all(case["input"].split("\n")[0] in written for case in found["proposed_cases"])
    assert {f"before: {rule}" for rule in RULES}.isdisjoint(uncaught(course))


def test_every_kind_of_gap_is_reported_and_nothing_is_changed(signs):
    signs.hand_in("right", SIGN)
    signs.hand_in("lucky", SIGN.replace("n < 0", "-20 < n < 0"))
    signs.hand_in("failing", "print('zero')")
    found = audit(signs)
    assert found["unreached_lines"] == [{"file": "task.py", "line": 3, "text": 'print("negative")'}]
    survivors = {each["after"]: each["caught_by"] for each in found["survivors"]}
    assert survivors["if n < -1:"] and survivors["elif n <= 0:"] is None
    assert [(each["id"], each["input"]) for each in found["wrong_students"]] == [("lucky", "-20\n")]
    assert [bound["value"] for bound in found["untouched_bounds"]] == [-50, 50]
    assert {"program": "always prints the same", "score": 1} in found["trivial_programs"]
    assert audit(signs, "--no-cache") == found
    table = signs.grader("audit").stdout
    assert "may be equivalent" in table and "+ if n < -1:" in table and "lucky" in table
    assert (signs.root / "testcases/task.yaml").read_text("utf-8") == SIGN_CASES


@pytest.mark.slow
def test_a_student_caught_by_a_huge_input_is_shown_a_small_one(course):
    numbers = "[pick.integer('a', 0, 99) for _ in range(pick.integer('n', 1, 100_000))]"
    course.put("reference/make.py", f"def generate(pick):\n    print(*{numbers})\n")
    definition = {"generator": {"file": "make.py", "count": 0}, "cases": [{"input": "2 1"}]}
    course.add_exercise(definition, "print(*sorted(map(int, input().split())))")
    course.hand_in("as-text", "print(*sorted(input().split()))")
    [student] = audit(course)["wrong_students"]
    assert len(student["input"].split()) == 2


def test_add_keeps_the_layout_and_leaves_nothing_more_to_add(signs):
    assert audit(signs, "--add")["added"]
    text = (signs.root / "testcases/task.yaml").read_text("utf-8")
    before, after = SIGN_CASES.split("\n\n")
    assert text.startswith(before) and text.endswith(after) and "hidden: true" in text
    again = audit(signs, "--add")
    assert not (again["added"] or again["unreached_lines"] or again["untouched_bounds"])
    assert not any(survivor["caught_by"] for survivor in again["survivors"])


def test_a_case_worth_nothing_catches_nobody(signs):
    signs.add_exercise(SIGN_CASES.replace("\n\n", "\n    -   {input: -1, points: 0}\n"), SIGN)
    assert any(survivor["after"] == "if n < -1:" for survivor in audit(signs)["survivors"])


def test_crashes_and_hangs_stop_nothing_else(course):
    course.put("reference/make.py", ONE_NUMBER.replace("print(", "print(100 // "))
    countdown = "n = int(input())\nassert n != 100\nn = abs(n)\nwhile n != 0:\n    print(n)\n    n -= 1\n"
    course.add_exercise({"generator": "make.py", "cases": [{"input": "3"}]}, countdown)
    found = audit(course)
    problems = "\n".join(found["problems"])
    assert "make.py:2" in problems and "ZeroDivisionError" in problems
    assert "input 100" in problems and "AssertionError" in problems
    assert found["mutants"] > 5 and found["inputs_tried"] > 5


def test_no_input_is_invented_for_other_exercises(course):
    mazes = ["#.#\n...", "..\n#.", "###\n#..", ".#.#\n####", ".\n."]
    course.add_exercise(
        {"cases": [{"input": f"2\n{maze}"} for maze in mazes]}, "input()\nprint(len(input()))"
    )
    found = audit(course, "--add")
    assert "no generator" in found["notes"][0] and found["mutants"]
    assert not found["proposed_cases"] and not found["added"]


def test_a_declared_grid_serves_as_a_generator(course):
    grid = {"input": "{rows}\n{board}\n", "max_size": 4}
    mirror = "for _ in range(int(input())):\n    print(input()[::-1])\n"
    course.add_exercise({"grid": grid, "cases": [{"input": "1\n#."}]}, mirror)
    found = audit(course)
    assert [(bound["name"], bound["value"]) for bound in found["untouched_bounds"]] == [
        ("rows", 4),
        ("columns", 1),
        ("columns", 4),
    ]
    assert found["proposed_cases"]


def test_without_a_reference_trivial_programs_are_still_scored(course):
    course.add_doubling()
    found = audit(course)
    assert "no reference" in found["notes"][0]
    assert {"program": "always prints the same", "score": 1} in found["trivial_programs"]


def test_a_reference_in_c_gets_bounds_and_students(course):
    require_tool("gcc")
    course.put("reference/make.py", ONE_NUMBER)
    course.put("reference/task.c", '#include <stdio.h>\nint main(){int n;scanf("%d",&n);printf("%d",2*n);}')
    course.add_exercise({"generator": {"file": "make.py", "count": 0}, "cases": [{"input": "21"}]})
    course.hand_in("unsigned", DOUBLER.replace("2 *", "2 * abs(").replace("\n", ")"))
    found = audit(course)
    assert "Only Python" in found["notes"][0] and found["unreached_lines"] is None
    assert [student["input"] for student in found["wrong_students"]] == ["-1\n"]


def test_function_cases_are_audited_and_added(course):
    course.put("reference/make.py", "def generate(pick):\n    return f'size({pick.integer(\"n\", -9, 9)})'\n")
    reference = '# A comment.\n"""Sizes."""\nfrom __future__ import annotations\n'
    reference += "def size(n):\n    if n < 0:\n        n = -n\n    return n\n"
    course.add_exercise(
        {"generator": {"file": "make.py", "count": 0}, "cases": [{"call": "size(3)"}]}, reference
    )
    found = audit(course, "--add")
    assert [line["line"] for line in found["unreached_lines"]] == [6]
    assert {"program": "returns its first argument", "score": 1} in found["trivial_programs"]
    assert "wrong_answer" in course.verdicts("def size(n): return n")


def test_a_spent_budget_is_said_aloud(signs):
    signs.add_exercise(SIGN_CASES, "import time\ntime.sleep(0.1)\n" + SIGN)
    assert audit(signs, "--budget", 1)["out_of_time"]
