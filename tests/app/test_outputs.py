"""No command writes over anything that the course or a student owns."""

import sys

import pytest

from support.course_folder import DOUBLER, InProcessCourse
from support.downloads import zipped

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
    "work/notes.txt",
    "README.md",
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
    for name in ("work/rate.txt", "work/notes.txt", "work/student.html", "README.md"):
        course.put(name, "2")
    course.put("download.zip", zipped({"student/task.py": DOUBLER}))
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
        "grade -e task --feedback work",
        "bundle -e task -o download.zip",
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
    report = course.put("reports/report.txt", "old")
    assert course.grader(*REPORTING[command].split(), "-o", report).returncode == 0
    assert len(report.read_text("utf-8")) > 20


@pytest.mark.parametrize(
    "command",
    [
        "check work/task.py -o work/result.txt",
        "check work/task.py -o work/result.json",
        "bundle -o copy.zip",
        "grade -o scores.csv",
    ],
)
def test_a_command_can_be_repeated(course, command):
    assert [course.grader(*command.split()).returncode for _ in range(2)] == [0, 0]


def test_a_sheet_is_not_lost_for_want_of_a_flag(course):
    sheet = course.put("sheet.csv", "Name,Grade\nstudent,\n")
    finished = course.grader("grade", "-o", "sheet.csv")
    assert finished.returncode == 2 and "--gradebook sheet.csv" in finished.stderr
    assert sheet.read_text() == "Name,Grade\nstudent,\n"


def test_feedback_does_not_replace_the_class_report(course):
    finished = course.grader("grade", "-o", "pages/student.html", "--feedback", "pages")
    assert finished.returncode == 2 and "both" in finished.stderr
