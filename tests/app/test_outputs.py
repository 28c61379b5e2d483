"""No command writes over anything that the course or a student owns."""

import sys

import pytest

from support.course_folder import DOUBLER, InProcessCourse

REPORTING = {
    "grade": "grade -e task --format table",
    "check": "check work/task.py --format text",
    "audit": "audit -e task --format table",
    "similar": "similar -e task --format table",
}
OWNED = [
    "testcases/task.yaml",
    "reference/task.py",
    "starter/task.py",
    "submissions/student/notes.txt",
    "decisions.yaml",
    "data/other.txt",
    "work/helper.py",
]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = InProcessCourse(tmp_path_factory.mktemp("outputs") / "course")
    course.add_exercise({"cases": [{"input": "21"}]}, DOUBLER)
    course.add_exercise({"cases": [{"input_file": "../data/other.txt", "output": "2"}]}, id="other")
    course.hand_in("student", DOUBLER)
    for name in ("starter/task.py", "submissions/student/notes.txt", "data/other.txt", "work/helper.py"):
        course.put(name, "1\n")
    course.put("work/task.py", "print(int(open('rate.txt').read()) * int(input()))")
    course.put("work/rate.txt", "2")
    course.put("decisions.yaml", "format: 1\n")
    return course


def assert_refused(course, command):
    def contents():
        return {p: p.read_bytes() for p in course.root.rglob("*") if p.is_file() and ".grader" not in p.parts}

    before = contents()
    finished = course.grader(*command.split())
    assert finished.returncode == 2 and "Choose another place" in finished.stderr
    assert contents() == before


@pytest.mark.parametrize("target", OWNED)
@pytest.mark.parametrize("command", REPORTING)
def test_a_report_overwrites_nothing(course, command, target):
    assert_refused(course, f"{REPORTING[command]} -o {target}")


@pytest.mark.parametrize(
    "command",
    [
        "check work/task.py -o work/rate.txt",
        "grade -e task --format table -o grader.yaml",
        "grade -e task -o testcases/../submissions/scores.csv",
        "grade -e task --feedback starter",
        "audit work -e task -o work/audit.txt",
        "bundle -e task -o submissions/course.zip",
        "gradescope -e task -o reference/autograder.zip",
        "page -e task -o starter/site",
    ],
)
def test_nothing_is_written_among_what_is_read(course, command):
    assert_refused(course, command)


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_a_link_does_not_hide_an_owner(course):
    (course.root / "inwards.txt").symlink_to("testcases/task.yaml")
    (course.root / "submissions/student/outwards.txt").symlink_to(course.put("far.txt", "kept"))
    assert_refused(course, "grade -e task -o inwards.txt")
    assert_refused(course, "grade -e task -o submissions/student/outwards.txt")


@pytest.mark.parametrize("command", REPORTING)
def test_an_earlier_report_is_replaced(course, command):
    report = course.put("work/report.txt", "old")
    assert course.grader(*REPORTING[command].split(), "-o", report).returncode == 0
    assert len(report.read_text("utf-8")) > 20
