"""What can be decided and seen through `grader review`, and who is let in."""

import base64
import json
import signal
import sys
from urllib.parse import urlsplit

import pytest

from support.course_folder import DOUBLER, InProcessCourse
from support.reviewing import Tab, reviewing, send

NAMED = "Zofia Żółtowska"
OFF_BY_ONE = "number = int(input())\nprint(2 * number + 1)\n"
LEVELS = [{"name": "clear", "points": 2}, {"name": "tangled", "points": 1}]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = InProcessCourse(tmp_path_factory.mktemp("course"))
    cases = [{"input": "21", "output": "42", "points": 7}, {"name": "odd", "input": "1", "output": "3"}]
    course.add_exercise({"cases": cases, "rubric": [{"name": "style", "points": 2, "levels": LEVELS}]})
    course.hand_in("right", DOUBLER)
    for number in (1, 2, 3):
        course.hand_in(f"off{number}", "\n" * number + OFF_BY_ONE)
    course.hand_in("twice", "print(0)\n", "a.py")
    course.hand_in("twice", DOUBLER, "b.py")
    course.hand_in("twice", b"%PDF\0", "report.pdf")
    source = "# By Zofia ŻÓŁTOWSKA, zz@school.example, 317245\nprint(max(1, 2), 'Zofia')\nprint(1 / 0)\n"
    course.hand_in(NAMED, source, "zzoltowska_317245.py")
    return course


@pytest.fixture
def tab(course, server):
    course.put("decisions.yaml", "")
    return Tab(server.address)


def test_only_the_printed_address_is_let_in(server):
    address, look = server.address, {"place": {}}
    url = urlsplit(address)
    assert url.hostname == "127.0.0.1"
    page = send(address, "")
    assert page.status == 200 and "script-src 'self';" in page.getheader("Content-Security-Policy")
    assert send(address, "look", look).status == 200
    refused = [
        *(send(address, path) for path in ("/", "/static/main.js", url.path[:-2] + "/", "/%C5%BC/")),
        send(address, "/look", look),
        send(address, "", Host=f"other.example:{url.port}"),
        send(address, "", Origin="http://other.example"),
        *(send(address, "look", look, Origin=origin) for origin in (None, "null", "http://127.0.0.1")),
    ]
    assert {each.status for each in refused} == {403}
    assert not any(url.path[1:-1] in each.text for each in refused)


def test_a_busy_port_is_named(course, server):
    finished = course.grader("review", "--no-browser", "--port", urlsplit(server.address).port)
    assert finished.returncode == 2 and "--port" in finished.stderr


def test_every_decision_reaches_the_scores_that_grade_gives(course, tab):
    tab.open("twice")
    assert tab.rows("state")["twice"] == "review" and "print(0)" in tab.text
    tab.decide("files", {"file": next(handle for handle, path in tab.work["programs"] if path == "b.py")})
    tab.decide("marks", {"item": "style", "level": "tangled"})
    assert tab.rows("score")["twice"] == "8"
    tab.decide("levels", {"item": "style", "level": "tangled", "score": "0.5"})
    tab.decide("adjust", {"points": "-1", "reason": "Two files."})
    tab.decide("late", {"penalty": "20 %", "days": ""})
    tab.open("off1").decide("scores", {"score": "50%", "reason": "Shown in class."})
    dropping = tab.decide("dropped", {"case": "odd"})
    assert {id: score for id, score in tab.rows("score").items() if score} == {"twice": "5.2", "off1": "4.5"}
    tab.ask("undo", change=dropping["change"])
    graded = course.grader("grade", "--format", "json").stdout
    assert {each["id"]: each["score"] for each in json.loads(graded)["students"]}["off1"] == 5
    assert base64.b64decode(tab.ask("export", what="json")["data"]).decode() == graded


@pytest.mark.parametrize(
    "section, values, cause",
    [
        ("marks", {"item": "style", "score": "3"}, "above the maximum"),
        ("marks", {"item": "style", "score": "good"}, "must be a number"),
        ("scores", {"score": "1", "reason": " "}, "needs `reason`"),
        ("late", {"penalty": "", "days": ""}, "`penalty` or `days`"),
        ("dropped", {"case": "none"}, "has no case"),
    ],
)
def test_what_grade_would_refuse_is_not_saved(course, tab, section, values, cause):
    assert cause in tab.open("right").decide(section, values)["error"]
    assert (course.root / "decisions.yaml").read_text() == ""


def test_a_group_is_marked_at_once_but_a_members_own_mark_stays(course, tab):
    tab.open("off3").mark(0)
    assert tab.open("off1").mark(2, scope="group")["spared"] == 1
    change = tab.mark(1, scope="group")["change"]
    assert [tab.rows("score")[f"off{number}"] for number in (1, 2, 3)] == ["2", "2", "1"]
    tab.ask("undo", change=change)
    assert tab.rows("score")["off2"] == "3"
    tab.decide("comments", {"text": "One too many.", "line": "3"}, scope="group")
    [handle] = tab.work["parts"]["code"].split('data-seen="')[1].split('"')[0].split()
    tab.decide("comments", {"text": "Why add one?", "line": "3"}, [handle], scope="holders")
    comments = {
        id: [(c["text"], c["line"]) for c in each["comments"]] for id, each in course.results().items()
    }
    assert comments["off1"] == [("Why add one?", 3)] and comments["off3"] == [("Why add one?", None)]
    assert comments["right"] == [] and tab.ask("reusable")["comments"] == [["Why add one?", 3]]


def test_a_team_shares_its_decisions_and_gets_one_feedback(tmp_path):
    course = InProcessCourse(tmp_path)
    course.add_doubling(rubric=[{"name": "style", "points": 2}])
    for path in ("Red_7_assignsubmission_file", "Blue_8_assignsubmission_file"):
        course.put(f"download/{path}/task.py", DOUBLER)
    rows = "".join(
        f"Participant {n},Student {n},{team},,3\n" for n, team in enumerate(("Red", "Red", "Blue"), 1)
    )
    course.put("sheet.csv", "Identifier,Full name,Group,Grade,Maximum Grade\n" + rows)
    with reviewing(course, "download", "--gradebook", "sheet.csv") as server:
        tab = Tab(server.address).open("1")
        tab.mark(2, scope="team")
        tab.mark(1, scope="team")
        tab.decide("comments", {"text": "Neat.", "line": "1"}, scope="team")
        assert tab.rows("score") == {"1": "2", "2": "2", "3": ""}
        assert "Feedback files: 2." in tab.ask("export", what="feedback")["remarks"][0]


def test_marks_on_work_that_has_changed_wait_to_be_confirmed(course, server, tab):
    tab.open("right").mark(2)
    tab.decide("comments", {"text": "Neat.", "line": "1"})
    behind = Tab(server.address).open("right")
    course.hand_in("right", "# New\n" + DOUBLER)
    tab.ask("regrade")
    assert tab.rows("state")["right"] == "changed" and tab.text.count("On an earlier version") == 2
    assert behind.mark(1)["isConflict"]
    tab.ask("confirm", work=tab.work["fingerprint"])
    assert tab.rows("state")["right"] == "done" and "earlier version" not in tab.text


@pytest.mark.parametrize(
    "section, values, kept",
    [("adjust", {"points": "+3"}, "6"), ("scores", {"score": "4", "reason": "Shown in class."}, "4")],
)
def test_points_given_for_an_earlier_version_wait_to_be_confirmed(course, tab, section, values, kept):
    course.put("decisions.yaml", "marks: [{student: off2, item: style, score: 2}]\n")
    tab.open("off2").decide(section, values)
    course.hand_in("off2", f"# Before {section}\n{OFF_BY_ONE}")
    tab.ask("regrade")
    assert (tab.rows("state")["off2"], tab.rows("score")["off2"]) == ("changed", "")
    assert "On an earlier version" in tab.text
    tab.ask("confirm", work=tab.work["fingerprint"])
    assert tab.rows("score")["off2"] == kept


def test_a_repair_is_tried_on_a_copy(course, tab):
    before = (course.root / "submissions/off1/task.py").read_bytes()
    assert "7 of 8" in tab.open("off1").ask("repair", line=3, text="print(2 * number)")["html"]
    assert "0 of 8" in tab.ask("repair", line=3, text="print(")["html"]
    assert (course.root / "submissions/off1/task.py").read_bytes() == before
    assert "number + 1" in tab.text and (course.root / "decisions.yaml").read_text() == ""
    if not json.loads(base64.b64decode(tab.ask("export", what="json")["data"]))["missing_protections"]:
        reads = f"print(open({str(course.root / 'testcases/task.yaml')!r}).read())"
        assert "PermissionError" in tab.ask("repair", line=3, text=reads)["html"]


def test_hidden_names_are_nowhere_in_what_is_sent(tab):
    assert "zzoltowska_317245.py" in tab.open(NAMED).text
    tab.place["hidden"] = True
    tab.decide("files", {"file": tab.work["programs"][0][0]})
    answers = [tab.ask("overview", name=name) for name in ("groups", "whole_class", "disputes")]
    answers += [tab.ask("line", line=1), tab.ask("repair", line=1, text="#")]
    sent = json.dumps(answers, ensure_ascii=False).lower()
    assert not [word for word in ("zofia", "towska", "317245", "school.example", "off1") if word in sent]
    assert "max(1, 2)" in tab.text and "ZeroDivisionError" in tab.text


@pytest.mark.skipif(sys.platform == "win32", reason="sends Ctrl+C as a signal")
def test_a_browser_is_opened_at_the_start_and_the_outputs_are_written_at_the_end(course, tab):
    with reviewing(course, "-o", "end.json", browser="echo %s") as process:
        opened = process.stdout.readline().strip()
        assert send(opened, "").getheader("Location") == urlsplit(process.address).path
        assert send(opened, "").status == 403
        Tab(process.address).open("right").mark(2)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
    students = json.loads((course.root / "end.json").read_bytes())["students"]
    assert {each["id"]: each["score"] for each in students}["right"] == 9


def test_another_exercises_program_is_not_the_one_offered(tmp_path):
    course = InProcessCourse(tmp_path / "course")
    for id in ("other", "task"):
        course.add_exercise({"cases": [{"input": "21", "output": "42"}]}, id=id)
    for name, text in {"a.txt": "Notes", "other.py": "print(42)", "unnamed.py": DOUBLER}.items():
        course.hand_in("student", text, name)
    with reviewing(course) as server:
        work = Tab(server.address).open("student").work
    assert dict(work["programs"])[work["shown"]] == "unnamed.py"
