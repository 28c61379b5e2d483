"""Every command reads the course, the decisions and the class as `grade` does."""

import json

import pytest

from support.course_folder import DOUBLER

pytestmark = pytest.mark.in_process

GENERATOR = "def generate(pick):\n    print(pick.integer('n', 1, 9))\n"


def test_own_data_comes_with_a_visible_cases_files_and_arguments(course):
    program = "import sys\nprint(open(sys.argv[1]).read() if sys.argv[1:] else '', input())\n"
    cases = [{"input": "1"}] + [
        {
            "name": f"rate-{rate}",
            "input": "1",
            "args": ["r.txt"],
            "files": {"r.txt": f"{rate}"},
            "hidden": rate == 6,
        }
        for rate in (6, 7, 8)
    ]
    course.add_exercise({"cases": cases}, program)
    course.put("task.py", program)
    for options, printed in (([], "7 5"), (["--case", "rate-8"], "8 5")):
        finished = course.grader("check", "task.py", "--input", "5", *options)
        assert finished.returncode == 0 and printed in finished.stdout


@pytest.mark.parametrize(
    "decisions",
    [
        "dropped: [{case: no-such-case}]",
        "dropped: [{case: case-1}]",
        "scores: [{student: student, score: 9, reason: Bonus}]",
        "scores: [{student: student, score: 1}]",
        "late: [{student: student, penalty: 1}, {student: student, penalty: 2}]",
        "scores: [",
    ],
)
def test_validate_refuses_the_decisions_that_stop_grade(course, decisions):
    course.add_doubling()
    course.hand_in("student", DOUBLER)
    course.put("decisions.yaml", decisions)
    graded, validated = course.grader("grade"), course.grader("validate")
    assert (graded.returncode, validated.returncode) == (2, 2)
    assert validated.stderr == graded.stderr


def test_validate_leaves_dropped_cases_out_and_warns_of_a_stranger(course):
    course.add_exercise({"cases": [{"input": "1"}, {"name": "bad", "input": "1", "output": "3"}]}, DOUBLER)
    course.hand_in("student", DOUBLER)
    course.put("decisions.yaml", "dropped: [{case: bad}]\nlate: [{student: studnet, penalty: 1}]")
    finished = course.grader("validate")
    assert finished.returncode == 0 and "cases: 1," in finished.stdout
    assert "Did you mean `student`?" in finished.stderr


def test_audit_finds_each_students_file_as_grade_does(course):
    course.add_exercise({"generator": {"file": "make.py", "count": 0}, "cases": [{"input": "2"}]}, DOUBLER)
    course.put("reference/make.py", GENERATOR)
    course.put("flat/hw+squares+old.py", DOUBLER)
    course.put("flat/hw+squares+new.py", "print(int(input()) ** 2)")
    course.put("decisions.yaml", "files: [{student: squares, file: new.py}]")
    reading = ["flat", "--pattern", "hw+{id}+{file}"]
    assert course.results(*reading)["squares"]["score"] == 1
    [audit] = json.loads(course.grader("audit", *reading, "--format", "json").stdout)["exercises"]
    assert [student["id"] for student in audit["wrong_students"]] == ["squares"]


def test_validate_warns_of_a_chosen_file_that_is_not_there(course):
    course.add_doubling()
    course.hand_in("student", DOUBLER)
    course.put("decisions.yaml", "files: [{student: student, file: nope.py}]")
    assert "decisions.yaml:1: warning: The teacher chose nope.py" in course.grader("validate").stderr
