"""The late rule, where an LMS says how late work is."""

import pytest

from support.downloads import RIGHT, WRONG, zipped

pytestmark = pytest.mark.in_process

RULE = "late_rules: [{per_day: 10%, grace_minutes: 15, cap: 50%}]\n"
STATUSES = {
    "Submitted for grading": 10,
    "Submitted for grading - Graded - Extension granted until: Monday, 2 March 2026, 11:59 PM": 10,
    "Submitted for grading - 14 mins 59 secs late": 10,
    "Submitted for grading - 15 mins 1 sec late -  - ": 9,
    "Submitted for grading   1 day late   Graded": 9,
    "Submitted for grading - 2 days 3 hours late": 7,
    "Submitted for grading - 1 year 2 days late": 5,
    "Przesłane do oceny - 1 dzień 2 godz. po terminie": 8,
    "Przesłane do oceny - Opóźnienie: 3 godziny 20 min.": 9,
    "Zur Bewertung abgegeben - 2 Tage 1 Stunde später": 7,
    "Submitted for grading - 2 fortnights late": None,
    "No submission - Assignment is overdue by: 3 days": None,
}


@pytest.fixture(autouse=True)
def out_of_ten(course):
    course.add_exercise({"cases": [{"input": "21", "output": "42", "points": 10}]})


def from_moodle(course, statuses, decisions, flag="--gradebook"):
    numbers = range(1, len(statuses) + 1)
    course.put("work.zip", zipped({f"S{n}_{n}_assignsubmission_file/task.py": RIGHT for n in numbers}))
    rows = (f'Participant {n},S{n},"{status}",,10\n' for n, status in enumerate(statuses, 1))
    course.put("sheet.csv", "Identifier,Full name,Status,Grade,Maximum Grade\n" + "".join(rows))
    course.put("decisions.yaml", decisions)
    return [result["score"] for result in course.results("work.zip", flag, "sheet.csv").values()]


def test_moodles_status_is_priced_by_the_rule(course):
    assert from_moodle(course, STATUSES, RULE) == list(STATUSES.values())
    assert "nothing here says how late" in course.grader("grade", "work.zip").stdout.replace("\n   ", "")
    assert from_moodle(course, STATUSES, "") == [10] * len(STATUSES)


def test_the_narrower_decision_wins(course):
    decisions = """\
late_rules: [{per_day: 50%}, {exercise: task, per_day: 2}]
extensions: [{student: 2, days: 2}, {student: 3, days: 1}, {student: 3, exercise: task, days: 3}]
late: [{student: 4, penalty: 0}, {student: 5, days: 2}]
"""
    assert from_moodle(course, ["2 days 1 hour late"] * 5, decisions, "--roster") == [4, 8, 10, 10, 6]


def test_canvas_gives_no_amount_so_the_teacher_is_asked(course):
    names = {"a_11": RIGHT, "b_LATE_12": RIGHT, "c_LATE_13": RIGHT, "d_LATE_14": WRONG}
    course.put("work.zip", zipped({f"{name}_5{name[-2:]}_task.py": source for name, source in names.items()}))
    course.put("decisions.yaml", RULE + "late: [{student: 13, days: 2}]")
    results = course.results("work.zip")
    assert [result["score"] for result in results.values()] == [10, None, 8, 0]
    assert "`days` under `late`" in results["12"]["notes"][-1]


def test_gradescope_needs_the_deadline_or_its_own_sheet(course):
    times = {1: "2026-03-01 22:58:59.123456000 Z", 2: "2026-03-02 15:30:00.000000000 -08:00"}
    metadata = "".join(
        f"submission_{n}:\n  :submitters:\n  - :name: S{n}\n    :sid: '{n}'\n  :created_at: {time}\n"
        for n, time in times.items()
    )
    course.put(
        "work.zip",
        zipped({"submission_metadata.yml": metadata} | {f"submission_{n}/task.py": RIGHT for n in times}),
    )
    course.put("decisions.yaml", RULE)
    assert "`due: " in course.grader("grade", "work.zip", "--format", "csv").stderr
    course.put("grades.csv", "Name,SID,Lateness (H:M:S)\nS1,1,00:00:00\nS2,2,50:00:00\n")
    assert [each["score"] for each in course.results("work.zip", "--roster", "grades.csv").values()] == [
        10,
        7,
    ]
    course.put("decisions.yaml", "late_rules: [{per_day: 1, due: 2026-03-01 23:59 +01:00}]")
    assert [each["score"] for each in course.results("work.zip").values()] == [10, 8]
    course.put("decisions.yaml", "late_rules: [{per_day: 1, due: 2026-03-01 23:59}]")
    assert "with its zone" in course.grader("grade", "work.zip").stderr


def test_an_extension_without_a_rule_is_pointed_out(course):
    course.hand_in("student", RIGHT)
    course.put("decisions.yaml", "extensions: [{student: student, days: 2}]")
    assert "no rule under `late_rules`" in course.grader("validate").stderr
