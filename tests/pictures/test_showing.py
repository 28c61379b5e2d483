"""Pictures in the terminal, the reports and the bundle."""

import json
import re
import shutil
from xml.etree import ElementTree

import pytest
import yaml

from support.course_folder import REPOSITORY, InProcessCourse

pytestmark = pytest.mark.in_process

MARKUP = '</text></svg></script><b id="injected">&'
PINK = "#e6007e"


@pytest.fixture
def houses(tmp_path):
    return InProcessCourse(shutil.copytree(REPOSITORY / "examples/turtle", tmp_path / "houses"))


def sketches(html):
    return re.findall(r'<svg [^>]*class="sketch".*?</svg>', html)


def test_the_example_and_its_feedback(houses):
    scores = {id: result["score"] for id, result in houses.results("--feedback", "feedback").items()}
    assert scores == {"another-way": 2, "door-left-out": 0, "roof-upside-down": 0}
    page = (houses.root / "feedback/door-left-out.html").read_text("utf-8")
    expected, drawn = sketches(page)
    assert PINK in expected and PINK not in drawn
    assert "between (0, 0) and (100, 187)" in page and "(160, " not in page


def test_a_bundle_judges_and_tells_in_words_without_the_hidden_picture(houses):
    [case] = yaml.safe_load(houses.packed("bundle")["testcases/house.yaml"])["cases"]
    assert max(max(mark[3]) for mark in json.loads(case["picture"])["marks"]) == 186.6
    wrong, right = (
        houses.grader("check", f"submissions/{name}/house.py", "--course", "packed.zip")
        for name in ("door-left-out", "another-way")
    )
    assert (wrong.returncode, right.returncode) == (1, 0)
    assert "The line from (60, 0) to (60, 50) is missing" in wrong.stdout and "pink" not in wrong.stdout


def test_generated_and_typed_cases_draw_too(houses):
    houses.put("reference/sizes.py", "def generate(pick):\n    print(pick.integer('size', 50, 99))\n")
    with open(houses.root / "testcases/house.yaml", "a") as file:
        file.write("generator: {file: sizes.py, count: 1}\n")
    assert houses.results()["door-left-out"]["score"] == 0
    tried = houses.grader("check", "submissions/door-left-out/house.py", "--input", "200")
    assert "The line from (120, 0) to (120, 100) is missing" in tried.stdout


def test_free_drawings_are_marked_in_a_gallery(course):
    rubric = [{"name": "beauty", "points": 3}]
    course.add_exercise({"rubric": rubric, "cases": [{"draws": "turtle", "ignore_picture": True}]})
    for name in ("round", "round-too"):
        course.hand_in(name, "import turtle\nturtle.circle(50)\n")
    course.hand_in("wordy", f"import turtle\nturtle.write({MARKUP!r})\n")
    course.put("decisions.yaml", "marks:\n  - {student: round, exercise: task, item: beauty, score: 2}\n")
    finished = course.grader("grade", "-o", "class.html", "-o", "all.json", "--feedback", "feedback")
    students = json.loads((course.root / "all.json").read_bytes())["students"]
    assert [student["score"] for student in students] == [3, None, None], finished.stderr
    report = (course.root / "class.html").read_text("utf-8")
    gallery = report.partition('class="card gallery"')[2].partition("<dialog")[0]
    circle, words = map(ElementTree.fromstring, sketches(gallery))
    assert circle.find("{*}path") is not None and words.find("{*}text").text == MARKUP
    assert ">round-too<" in gallery and "<b id" not in report
    assert len(sketches((course.root / "feedback/round.html").read_text("utf-8"))) == 1


def test_calls_of_a_notebook_that_is_loaded_once_each_have_their_page(course):
    source = "import turtle\ndef dash(n):\n    turtle.fd(n)\n"
    cells = [{"cell_type": "code", "source": text, "metadata": {}} for text in (source, "dash(500)")]
    course.add_exercise({"cases": [{"call": f"dash({n})", "draws": "turtle"} for n in (90, 20, 50)]}, source)
    saved = json.dumps({"cells": cells, "nbformat": 4, "metadata": {}})
    assert course.verdicts(saved, name="task.ipynb") == ["passed"] * 3


def test_validate_says_that_unwritten_output_does_not_count(course):
    course.add_exercise({"cases": [{"draws": "turtle"}]}, "import turtle\nturtle.fd(9)\nprint(9)\n")
    finished = course.grader("validate")
    assert "only the picture counts" in " ".join((finished.stdout + finished.stderr).split())
