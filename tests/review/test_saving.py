"""Nothing is lost: what `grader review` does to decisions.yaml, whatever else happens to the file."""

import base64
import json
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from support.course_folder import DOUBLER, InProcessCourse
from support.reviewing import Tab, reviewing

STUDENTS = ["007", *(f"s{number}" for number in range(1, 8))]
MARKS = "".join(f"  - {{student: s{number}, item: style, score: 1}}\n" for number in range(1, 8))
BY_HAND = {
    "one line each": f"# Week 3\nmarks:\n{MARKS}\n# To do\ncomments:\n",
    "indented": "marks:\n  # Ill?\n  - student: s1  # asked\n    item: style\n    score: 1\n"
    "    reason: |\n      # Żółw\n\n  - student: s2\n    item: style\n    score: 2\n\n# 2\ndropped: []\n",
    "in brackets": "marks: [{student: s1, item: style, score: 1}]  # asked\n",
    "JSON": json.dumps({"marks": [{"student": "s1", "item": "style", "score": 1}]}, indent=1),
    "Windows": "marks:\r\n" + MARKS.replace("\n", "\r\n").replace("  -", "-"),
    "an alias": "marks:\n- {student: s2, item: &it style, score: 1}\n- {student: s1, item: *it, score: 1}\n",
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = InProcessCourse(tmp_path_factory.mktemp("course"))
    course.add_doubling(rubric=[{"name": "style", "points": 3}])
    for student in STUDENTS:
        course.hand_in(student, DOUBLER)
    return course


@pytest.fixture
def file(course):
    return course.put("decisions.yaml", "")


@pytest.fixture
def tab(server, file):
    tab = Tab(server.address)
    tab.ask("settle", disputes=disputes_in(tab), takes=False)
    return tab.open("s1")


def disputes_in(tab):
    return re.findall(r'data-dispute="(\w+)"', tab.ask("overview", name="disputes")["html"])


def scores_in(file):
    return {mark["student"]: mark["score"] for mark in yaml.safe_load(file.read_bytes())["marks"] or ()}


@pytest.mark.parametrize(
    "layout, encoding",
    [
        *((name, "utf-8") for name in BY_HAND),
        ("Windows", "utf-16"),
        ("Windows", "utf-8-sig"),
        ("indented", "cp1250"),
    ],
)
def test_a_change_keeps_the_rest_and_its_undoing_restores_every_byte(course, tab, file, layout, encoding):
    text = BY_HAND[layout]
    file.write_bytes(text.encode(encoding))
    added = tab.open("007").decide("marks", {"item": "style", "score": "2,5", "reason": "Żółć: #1,\n'again'"})
    assert "Żółć: #1,\n'again'" in tab.text and tab.rows("score")["007"] == "3.5"
    tab.ask("undo", change=added["change"])
    assert file.read_bytes() == text.encode(encoding)
    tab.open("s1").mark(3)
    now = file.read_text(encoding)
    assert re.findall("# [^Ż\n]+", now) == re.findall("# [^Ż\n]+", text)
    assert re.findall(r"s\d", now) == re.findall(r"s\d", text)
    assert course.results()["s1"]["score"] == 4


def test_taking_a_mark_back_keeps_the_comments_in_and_around_it(tab, file):
    file.write_text("marks:\n  # Ill?\n  - student: s1  # asked\n    item: style\n    score: 1\n# End\n")
    tab.open("s1").decide("marks", None, tab.seen("mark style"))
    assert file.read_text() == "marks:\n  # Ill?\n  # asked\n# End\n"


def test_many_changes_in_a_row_each_reach_their_own_entry(tab, file):
    file.write_text(BY_HAND["one line each"])
    wanted = scores_in(file)
    for turn in range(30):
        student = STUDENTS[turn * 3 % 8]
        if turn % 4:
            tab.open(student).mark(turn % 4)
            wanted[student] = turn % 4
        else:
            tab.open(student).decide("marks", None, tab.seen("mark style"))
            tab.decide("comments", {"text": f"Turn {turn}"})
            wanted.pop(student, None)
        assert scores_in(file) == wanted


def test_a_second_tab_overrules_only_what_it_has_seen(server, tab, file):
    other = Tab(server.address).open("s1")
    first = tab.mark(1)["change"]
    assert "changed meanwhile" in other.mark(2)["error"] and scores_in(file) == {"s1": 1}
    assert "error" not in other.mark(2)
    assert tab.ask("undo", change=first)["isConflict"] and scores_in(file) == {"s1": 2}


def test_two_processes_take_turns_and_a_kill_loses_nothing(course, server, file):
    def comment(address, student):
        tab = Tab(address).open(student)
        return [tab.decide("comments", {"text": f"{student} {n}"}).get("error") for n in range(12)]

    with reviewing(course) as second, ThreadPoolExecutor() as pool:
        errors = list(pool.map(comment, (server.address, second.address), ("s1", "s2")))
    assert errors == [[None] * 12] * 2
    assert len({each["text"] for each in yaml.safe_load(file.read_bytes())["comments"]}) == 24


@pytest.mark.parametrize("text", ["# Mine\nmarks: [", "marks:\n  - {student: s2, item: stile, score: 1}\n"])
def test_a_file_with_a_mistake_is_left_alone_until_it_is_mended(tab, file, text):
    file.write_text(text)
    answer = tab.mark(1)
    assert "decisions.yaml:" in answer["error"] == answer["trouble"] and file.read_text() == text
    file.write_text("marks:\n  - {student: s2, item: style, score: 2}\n")
    assert not tab.mark(1)["trouble"] and scores_in(file) == {"s2": 2, "s1": 1}


def test_what_an_editor_saves_over_can_be_put_back(tab, file):
    tab.mark(2)
    file.write_text("marks:\n  - {student: s2, item: style, score: 1}\n")
    assert tab.ask("look")["disputes"] == 1
    assert tab.ask("settle", disputes=disputes_in(tab), takes=True)["disputes"] == 0
    assert scores_in(file) == {"s2": 1, "s1": 2}


@pytest.mark.skipif(sys.platform != "linux", reason="limits the size of another process's files")
def test_a_disk_with_no_room_changes_nothing(course, server, tab, file):
    import resource

    tab.mark(1)
    before = file.read_bytes()
    usual = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (len(before), usual[1]))
    try:
        assert "Cannot write" in tab.decide("comments", {"text": "Too long."})["error"]
    finally:
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, usual)
    assert file.read_bytes() == before and "Too long." not in tab.text and not [*course.root.glob("*.tmp")]
    assert "error" not in tab.decide("comments", {"text": "Too long."})


def test_another_markers_file_is_added_and_differences_are_left_to_a_person(tab, file):
    shared = "  - {student: s3, item: style, score: 3}\ncomments:\n  - {student: s3, text: Good.}\n"
    mine = (
        f"marks:\n  - {{student: s1, item: style, score: 1}}\n{shared}adjust: [{{student: s3, points: -1}}]"
    )
    file.write_text(mine)
    theirs = mine.replace("score: 1}", "score: 2}\n  - {student: s2, item: style, score: 0}").replace(
        "-1", "-2"
    )
    upload = {"name": "b.yaml", "data": base64.b64encode(theirs.encode()).decode()}
    assert [tab.ask("merge", **upload)["added"] for _ in range(2)] == [1, 0]
    assert scores_in(file) == {"s1": 1, "s3": 3, "s2": 0} and tab.rows("score")["s3"] == "3"
    mark, _ = disputes_in(tab)
    assert tab.ask("settle", disputes=[mark], takes=True)["disputes"] == 1
    assert scores_in(file) == {"s1": 2, "s3": 3, "s2": 0}
    assert "b.yaml:1" in tab.ask("merge", name="b.yaml", data=base64.b64encode(b"mark: []").decode())["error"]
