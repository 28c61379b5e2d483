"""A Polish class from an older Moodle: a team, a late notebook, and a file that came by e-mail."""

import base64
import csv
import io
import json
import zipfile

import pytest

from support.course_folder import DOUBLER, InProcessCourse
from support.reviewing import Tab, reviewing

SHEET = """Identifier,Full name,Status,Group,Grade,Maximum Grade,Feedback comments
Participant 1,First Member,Submitted for grading,R&D-2,,2,
Participant 2,Second Member,Submitted for grading,R&D-2,,2,
Participant 3,Late Notebook,Submitted for grading - 1 day 2 hours late,,,2,
Participant 4,By Mail,No submission,,,2,
"""
CELLS = [("markdown", "I add it to itself."), ("code", "number = int(input())\nprint(number)")]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = InProcessCourse(tmp_path_factory.mktemp("course"))
    course.add_exercise(
        {"cases": [{"input": "21", "output": "42"}], "rubric": [{"name": "style", "points": 1}]}
    )
    course.put("grader.yaml", "locale: pl\n")
    course.put("sheet.csv", SHEET)
    for member in ("First Member_1", "Second Member_2"):
        course.put(f"download/RD-2-{member}_assignsubmission_file_/task.py", DOUBLER)
    notebook = {"nbformat": 4, "cells": [{"cell_type": kind, "source": text} for kind, text in CELLS]}
    course.put("download/Late Notebook_3_assignsubmission_file_/task.ipynb", json.dumps(notebook))
    course.put("download/attachment.py", DOUBLER)
    return course


@pytest.fixture(scope="module")
def server(course):
    with reviewing(course, "download", "--gradebook", "sheet.csv") as server:
        yield server


@pytest.fixture
def tab(course, server):
    course.put("decisions.yaml", "")
    return Tab(server.address)


def exported(tab, what):
    return base64.b64decode(tab.ask("export", what=what)["data"])


def column(tab, header):
    return [row[header] for row in csv.DictReader(io.StringIO(exported(tab, "sheet").decode()))]


def test_each_members_copy_fills_their_row_and_is_marked_once(tab):
    tab.open("1").mark(1, scope="team")
    assert column(tab, "Grade") == ["2", "2", "", ""]


def test_a_loose_file_is_given_to_a_student(tab):
    assert "fills no row" in tab.open("attachment").text
    assert "no row of the sheet: attachment." in tab.ask("overview", name="exports")["html"]
    [(handle, label)] = tab.open("4").work["programs"]
    assert label == "attachment.py (nobody's)"
    tab.decide("files", {"file": handle})
    tab.mark(1)
    assert column(tab, "Grade")[3] == "2" and "attachment" not in tab.rows("state")


def test_a_notebook_is_shown_and_commented_on_as_its_author_knows_it(tab):
    assert "task.ipynb" in tab.open("3").text and "Late 1 d 2 h" in tab.text
    assert "z powodu jednego wiersza" in tab.ask("repair", line=4, text="print(2 * number)")["html"]
    tab.decide("comments", {"text": "Podwój.", "line": "4"})
    tab.mark(1)
    assert "task.ipynb, wiersz 2 komórki 2: Podwój." in column(tab, "Feedback comments")[2]
    returned = zipfile.ZipFile(io.BytesIO(exported(tab, "feedback")))
    [page] = (returned.read(name).decode() for name in returned.namelist() if "_3_" in name)
    assert "<summary>task.ipynb" in page and "# Komórki z kodem" in page
    tab.place["file"] = tab.work["parts"]["tabs"].split('data-file="')[2].split('"')[0]
    tab.ask("look")
    assert "I add it to itself." in tab.text


def test_a_notebooks_new_text_is_a_change_of_the_work_and_its_new_output_is_not(course, tab):
    tab.open("3").mark(1)
    [path] = course.root.glob("download/*/task.ipynb")
    saved = path.read_text()
    for old, new, state in (
        ('"code",', '"code", "outputs": [{"output_type": "stream", "text": "1"}],', "done"),
        ("add it to itself", "multiply it", "changed"),
        ("", "", "done"),
    ):
        assert old in saved
        path.write_text(saved.replace(old, new))
        tab.ask("regrade")
        assert tab.rows("state")["3"] == state


def test_entries_for_an_absent_student_are_reported_once(course, tab):
    course.put("decisions.yaml", "comments:\n" + "".join(f"- {{student: 9, text: {t}}}\n" for t in "abc"))
    [note] = (note for note in json.loads(exported(tab, "json"))["notes"] if "no student" in note)
    assert note.startswith("decisions.yaml:2:") and note.endswith("with this name: 2.")
