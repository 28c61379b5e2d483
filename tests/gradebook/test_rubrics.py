"""Points and comments that a person gives."""

import csv
import io
import json
import re
from xml.etree import ElementTree

import pytest
import yaml

import grader

from support.course_folder import DOUBLER, InProcessCourse
from support.downloads import RIGHT, WRONG

pytestmark = pytest.mark.in_process

RUBRIC = [
    {"name": "style", "description": "Good names.", "levels": {"clear": 2, "mixed": 1, "poor": 0}},
    {"name": "proof", "points": 3},
]
RIGHTS_FINGERPRINT = "a86bd847"
"""Teachers' files hold these, so it must never change."""
DECISIONS = f"""\
marks:
  - {{student: level, item: style, level: mixed, reason: Terse.}}
  - {{student: level, item: style, level: mixed}}
  - {{student: level, item: proof, score: 50%}}
  - {{student: new-level, item: style, level: nearly}}
  - {{student: new-level, item: proof, score: 0}}
  - {{student: partly, item: style, score: 2}}
  - {{student: adjusted, item: style, score: 2}}
  - {{student: adjusted, item: proof, score: 3}}
  - {{student: same-work, item: style, score: 2, work: '{RIGHTS_FINGERPRINT}'}}
  - {{student: same-work, item: proof, score: 3}}
  - {{student: new-work, item: style, score: 2, work: '{RIGHTS_FINGERPRINT}'}}
  - {{student: new-work, item: proof, score: 3}}
  - {{student: unreadable, item: style, score: 2}}
  - {{student: unreadable, item: proof, score: 3}}
  - {{student: oral, item: proof, score: 3}}
levels:
  - {{item: style, level: mixed, score: 1.5}}
  - {{item: style, level: nearly, score: 1.75}}
scores: [{{student: scored, score: 4, reason: Oral.}}]
adjust: [{{student: adjusted, points: -2}}, {{student: partly, points: -1}}]
late: [{{student: adjusted, penalty: 50%}}]
comments:
  - {{student: level, line: 1, text: Name <i>this</i> number.}}
  - {{student: level, line: 9, text: Past the end.}}
  - {{student: level, text: {"Long. " * 60}End.}}
  - {{student: new-work, line: 1, text: Of the old one., work: '{RIGHTS_FINGERPRINT}'}}
"""


@pytest.fixture(autouse=True)
def marked_by_hand(course):
    course.add_doubling(rubric=RUBRIC)


@pytest.fixture
def marked(course):
    for student in ("level", "new-level", "partly", "adjusted", "scored"):
        course.hand_in(student, RIGHT)
    course.hand_in("same-work", RIGHT.replace("\n", "\r\n"), "task (1).py")
    course.hand_in("new-work", WRONG)
    course.hand_in("unreadable", b"\x89PNG", "task.png")
    for student in ("absent", "oral"):
        (course.root / "submissions" / student).mkdir()
    course.put("decisions.yaml", DECISIONS)
    return course


def test_marks_combine_with_levels_scores_adjustments_and_changed_work(marked):
    results = marked.results()
    assert {id: result["score"] for id, result in results.items()} == {
        "level": 4,
        "new-level": 2.75,
        "adjusted": 2,
        "scored": 4,
        "same-work": 6,
        "absent": 0,
        "oral": 3,
        **dict.fromkeys(("partly", "new-work", "unreadable")),
    }
    assert {result["max_score"] for result in results.values()} == {6}
    changed = results["new-work"]
    assert [each["is_stale"] for each in changed["marks"] + changed["comments"]] == [True, False, True]
    by_api = {each.id: each for each in grader.grade(grader.load_course(marked.root)).students}
    assert next((m.item, m.level, m.score) for m in by_api["level"].exercises[0].marks) == (
        "style",
        "mixed",
        1.5,
    )


def test_every_report_has_the_marks_and_flags_changed_work(marked):
    names = ["all.txt", "all.md", "all.csv", "all.xml", "all.html"]
    said = marked.grader("grade", *(f"-o{name}" for name in names), "--feedback", "out").stderr
    reports = {name: (marked.root / name).read_text("utf-8") for name in names}
    for text in (said, *reports.values()):
        assert "changed since it was marked for: style" in " ".join(text.split())
    assert all("Past the end." in text for text in reports.values())
    assert "task.py ends at line 1" in said and "no score to adjust" not in said
    assert re.search(r"level +4/6 +\S +1.5 +1.5\n", reports["all.txt"])
    rows = {row["id"]: row for row in csv.DictReader(io.StringIO(reports["all.csv"]))}
    assert [rows["partly"][column] for column in ("score", "case-1", "style", "proof")] == ["", "1", "2", ""]
    waiting = ElementTree.fromstring(reports["all.xml"]).findall("*[@name='partly.task']/testcase[error]")
    assert [test.get("name") for test in waiting] == ["rubric: proof"]
    page = (marked.root / "out/level.html").read_text("utf-8")
    assert re.search(r"data-line=1>.*<div class=under>\s*<p[^>]*>Name &lt;i&gt;this", page)
    assert all(words in page for words in ("Good names.", "mixed", "Terse.", "task.py:9: Past the end."))
    page = (marked.root / "out/new-work.html").read_text("utf-8")
    assert "earlier version: Of the old one." in page and "class=under" not in page


def test_a_sheet_scales_the_marks_and_keeps_comments_whole(marked):
    marked.put("sheet.csv", "ID,Grade,Max,Feedback\nlevel,,60,\npartly,,60,\n")
    marked.grader("grade", "--gradebook", "sheet.csv", "-o", "filled.csv")
    level, partly = csv.DictReader(io.StringIO((marked.root / "filled.csv").read_text("utf-8")))
    assert (level["Grade"], partly["Grade"], partly["Feedback"]) == ("40", "", "")
    assert all(
        words in level["Feedback"] for words in ("style (mixed): 15 of 20.", "task.py:1: Name", "End.")
    )


def test_many_unmarked_works_take_one_sentence(course):
    for number in range(30):
        course.hand_in(f"s{number}", RIGHT)
    assert len(course.grader("grade", "--format", "csv").stderr.splitlines()) == 1
    told = course.grader("grade").stdout.partition("Needs your review")[2]
    assert "30 works are not marked yet (style, proof)" in told and "s29" not in told


def test_students_are_told_of_the_rubric_and_pass_without_it(course):
    course.put("decisions.yaml", "levels: [{item: style, level: mixed, score: 1.5}]")
    checked = course.grader("check", course.hand_in("student", RIGHT))
    assert checked.returncode == 0 and "Points: 1 of 1." in checked.stdout and "by hand: 5" in checked.stdout
    assert "mixed (1.5)" in course.grader("show").stdout
    assert "points: 6, of them by hand: 5" in course.grader("validate").stdout
    assert course.as_bundled()["rubric"][0]["levels"][1] == {"name": "mixed", "points": 1.5}
    assert "Autograder Points to 1," in course.grader("gradescope", "-o", "autograder.zip").stdout
    assert json.loads(course.grader("grade", "--format", "gradescope").stdout)["score"] == 1


def test_a_rubric_alone_marks_programs_and_documents(course):
    course.add_exercise({"rubric": RUBRIC[1:]})
    work = {"program": ("task.py", "print(("), "pdf": ("essay.pdf", "%PDF"), "text": ("essay.md", "Why.\n")}
    for student, (name, content) in work.items():
        course.hand_in(student, content, name)
    course.put(
        "decisions.yaml", yaml.dump({"marks": [{"student": s, "item": "proof", "score": 2} for s in work]})
    )
    assert {(result["score"], *result["notes"]) for result in course.results().values()} == {(2,)}
    assert course.grader("check", "submissions/program/task.py").returncode == 0
    assert course.as_bundled()["rubric"] == RUBRIC[1:]


@pytest.mark.parametrize(
    "file, text, told",
    [
        ("decisions.yaml", "marks: [{student: a, item: stile, score: 1}]", "Did you mean `style`?"),
        ("decisions.yaml", "marks: [{student: a, item: style, level: fine}]", "clear, mixed, poor"),
        ("decisions.yaml", "marks: [{student: a, item: style, score: 3}]", "which is 2"),
        ("decisions.yaml", "marks: [{student: a, item: style}]", "`score` or `level`"),
        ("decisions.yaml", "levels: [{item: style, level: top, score: 3}]", "which is 2"),
        ("decisions.yaml", "marks:\n" + "- {student: a, item: proof, score: %d}\n" * 2 % (1, 2), "line 2"),
        ("testcases/task.yaml", "rubric: [{name: style}]", "needs a `name` and its `points`"),
        ("testcases/task.yaml", "rubric: [{name: a, points: 1}, {name: a, points: 1}]", "named `a`"),
        ("testcases/task.yaml", "rubric: [{name: a, points: 1, levels: {top: 2}}]", "more than"),
    ],
)
def test_a_mistake_stops_the_run_at_its_line(course, file, text, told):
    course.hand_in("a", RIGHT)
    course.put(file, text)
    finished = course.grader("grade")
    assert finished.returncode == 2 and f"{file}:" in finished.stderr and told in finished.stderr


def test_a_spreadsheet_of_several_exercises_gives_the_marks_in_its_notes(tmp_path):
    course = InProcessCourse(tmp_path)
    course.add_doubling(rubric=[{"name": "style", "points": 2}])
    course.put("testcases/other.yaml", "cases: [{input: '1', output: '1'}]\n")
    course.hand_in("right", DOUBLER)
    course.put("decisions.yaml", "marks: [{student: right, exercise: task, item: style, score: 1}]\n")
    assert "task: Mark for style: 1 of 2." in course.grader("grade", "--format", "csv").stdout
