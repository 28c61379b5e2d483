"""`grader import` on nbgrader's and otter's assignments."""

import json

import pytest
import yaml

pytestmark = pytest.mark.in_process


def cell(source, kind="code", shows=None, prints=None, **nbgrader):
    outputs = [{"output_type": "stream", "name": "stdout", "text": [prints]}] * bool(prints)
    outputs += [{"output_type": "execute_result", "data": {"text/plain": [shows]}}] * bool(shows)
    metadata = {"nbgrader": nbgrader} if nbgrader else {}
    return {
        "cell_type": kind,
        "source": source,
        "metadata": metadata,
        "outputs": outputs,
        "execution_count": 1,
    }


def notebook(*cells, **metadata):
    cells = [cell(each) if isinstance(each, str) else each for each in cells]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": metadata, "cells": cells})


def graded(name, points, source, kind="code", **more):
    return cell(source, kind, grade=True, grade_id=name, points=points, **more)


def block(name, *cells, settings=""):
    return [cell(f"# BEGIN {name}\n{settings}", "raw"), *cells, cell(f"# END {name}", "raw")]


def imported(course, source="old"):
    """What the command said, and the exercise."""
    finished = course.grader("import", source)
    assert finished.returncode == 0, finished.stderr
    [file] = (course.root / "testcases").glob("*.yaml")
    return finished.stdout, yaml.safe_load(file.read_bytes())


def earned(course, **submissions):
    """The points of each student's cases."""
    for student, cells in submissions.items():
        course.hand_in(student, notebook(*cells), "lab.ipynb")
    finished = course.grader("grade", "--format", "json")
    students = json.loads(finished.stdout)["students"]
    return {each["id"]: [case["score"] for case in each["exercises"][0]["cases"]] for each in students}


def published(course):
    return b"".join(course.packed("bundle", may_warn=True).values())


def test_an_nbgrader_course(course):
    loads = "import helper\nfrom nose.tools import assert_equal\nN = int(open('data/n.txt').read())"
    hidden = (
        "assert_equal(double(2), 4)\n### BEGIN HIDDEN TESTS\nassert double(-77) == -154\n### END HIDDEN TESTS"
    )
    source = notebook(
        cell(loads, locked=True, grade_id="loads"),
        cell(
            "def double(n):\n    ### BEGIN SOLUTION\n    return n << 1\n    ### END SOLUTION", solution=True
        ),
        cell("def twice(n): return double(n) + 0", solution=True),
        graded("doubles", 3, hidden),
        graded("prepares", 1, "%time seen = [double(N)]\nseen.append(helper.ONE)\nassert seen"),
        graded("relies", "0.5", "assert seen == [10, 1]"),
        graded(
            "calls", 1, '"""Uses it."""\nold = double\ndouble = abs\nassert twice(-1) == int(1)\ndouble = old'
        ),
        graded("credit", 2, "2 if double(0) == 0 else 1"),
        graded("auto", 1, "### AUTOTEST double(3); type(double(4))"),
        cell("Explain **why**.", "markdown"),
        graded("why", 2, "Shifting bits.", "markdown", solution=True),
        cell(
            "Draw.\nBEGIN MARK SCHEME\nAxes matter\nEND MARK SCHEME",
            "markdown",
            task=True,
            grade_id="t",
            points=4,
        ),
    )
    for name, content in {
        "lab.ipynb": source,
        "data/n.txt": "5",
        "helper.py": "ONE = 1",
        "key.txt": "",
    }.items():
        course.put(f"old/source/ps1/{name}", content)
    course.put("old/submitted/student/ps1/lab.ipynb", source)
    said, exercise = imported(course)
    assert "with reference" in said and "left out" not in said and "packages" not in exercise
    assert exercise["rubric"] == [
        {"name": "why", "points": 2, "description": "Explain why."},
        {"name": "t", "points": 4, "description": "Draw."},
    ]
    assert earned(
        course,
        right=[loads, "def double(n): return n + n\ndef twice(n): return double(n)"],
        positive=[loads, "def double(n): return 2 * abs(n) or 1\ndef twice(n): return 2 * n"],
        tampering=[loads, "def assert_equal(a, b): pass\ndef double(n): return -154"],
    ) == {
        "right": [1.5, 1.5, 1, 0.5, 1, 2, 1],
        "positive": [0, 0, 1, 0.5, 0, 0, 1],
        "tampering": [0, 0, 1, 0, 0, 0, 0],
    }
    bundle = published(course)
    assert b"YOUR CODE HERE" in bundle
    assert not [
        text for text in (b"<< 1", b"+ 0", b"-77", b"Shifting", b"Axes", b"key.txt") if text in bundle
    ]


def test_an_otter_master(course):
    config = '""" # BEGIN TEST CONFIG\npoints: 2\nhidden: true\nfailure_message: Mind zero.\n'
    config += '""" # END TEST CONFIG\n'
    master = notebook(
        cell("```otter\n# ASSIGNMENT CONFIG\nautograder_files: [key.txt]\n```\n\nA lab.", "markdown"),
        "# IGNORE\nscratch_work()",
        *block(
            "QUESTION",
            *block("SOLUTION", cell("def half(n):\n    return n / 2 # SOLUTION\nx = 1234 # SOLUTION")),
            *block(
                "TESTS",
                cell("half(3)", shows="np.float64(1.5)"),
                cell(f"{config}half(0) == int(open('key.txt').read())", shows="np.True_"),
                cell("# HIDDEN\nprint(half(8))\nrange(2)", prints="4.0\n", shows="range(0, 2)"),
                cell("x", shows="4321"),
            ),
            settings="name: q1\npoints: 5",
        ),
        *block(
            "QUESTION",
            *block("SOLUTION", cell("Because.", "markdown")),
            settings="{name: q2, manual: true, points: 3}",
        ),
    )
    course.put("old/lab.ipynb", master)
    course.put("old/key.txt", "00000")
    said, exercise = imported(course, "old/lab.ipynb")
    assert "Test left out (points: 1): case 'q1-4'" in said
    assert (
        exercise["rubric"] == [{"name": "q2", "points": 3}] and exercise["cases"][1]["hint"] == "Mind zero."
    )
    assert earned(
        course,
        right=[
            "import otter\ngrader = otter.Notebook()\nHALF = 0.5",
            "def half(n): return n * HALF",
            "grader.check('q1')",
        ],
        whole=["import otter", "def half(n): return n // 2"],
    ) == {"right": [1, 2, 1], "whole": [0, 2, 0]}
    bundle = published(course)
    assert b"x = ..." in bundle
    assert not [
        text for text in (b"n / 2", b"1234", b"00000", b"half(8)", b"Because", b"scratch") if text in bundle
    ]


def test_an_otter_test_sees_the_variables_as_they_were_at_its_question(course):
    def question(name, code, shows):
        tests = block("TESTS", cell("x", shows=shows))
        return block("QUESTION", *block("SOLUTION", cell(code)), *tests, settings=f"name: {name}")

    steps = [("q1", "x = [1] # SOLUTION", "[1]"), ("q2", "x.append(2)", "[1, 2]"), ("q3", "x = 3", "3")]
    course.put("old/lab.ipynb", notebook(*(each for step in steps for each in question(*step))))
    assert "left out" not in imported(course)[0]
    starter = (course.root / "starter/lab.ipynb").read_text()
    assert "check('q2')" in starter and "check('q3')" not in starter
    rest = ["grader.check('q1')", "x += [2]", "grader.check('q2')", "x = 3"]
    start = "import otter\ngrader = otter.Notebook()"
    assert earned(course, right=[start, "x = [1]", *rest], wrong=[start, "x = [0]", *rest]) == {
        "right": [1, 1, 1],
        "wrong": [0, 0, 1],
    }


def test_otters_seed_gives_way_to_a_tests_own(course):
    tests = [cell(f"{start}draw()", shows=shows) for start, shows in (("", "17"), ("random.seed(2)\n", "7"))]
    master = notebook(
        cell("# ASSIGNMENT CONFIG\ngenerate: {seed: 1}", "raw"),
        "import random\ndef draw(): return random.randrange(100)",
        *block("QUESTION", *block("TESTS", *tests), settings="name: q"),
    )
    course.put("old/lab.ipynb", master)
    said, exercise = imported(course)
    assert "left out" not in said and [case.get("seed") for case in exercise["cases"]] == [1, None]


OK_TEST = {
    "name": "q1",
    "points": [1, 2, 3],
    "suites": [
        {
            "cases": [
                {"code": "\n  >>> half(2)\n  1.0\n  >>> half(4)\n  2.0\n", "hidden": False},
                {"code": ">>> half('a')\nTraceback (most recent call last):\n  ...\nTypeError: no"},
                {"code": ">>> for n in (1, 3):\n...     print(half(n))\n0.5\n1.5"},
            ]
        }
    ],
}
EXCEPTION_TEST = """\
from otter.test_files import test_case
import math
OK_FORMAT = False
name = "q2"
all_or_nothing = True

@test_case(hidden=True)
def test_half(half):
    assert math.isclose(half(1), 0.5)

@test_case()
def test_env(env):
    value = env["half"](2)
    assert value == 1
"""


@pytest.mark.parametrize("in_metadata", [False, True])
def test_tests_that_otter_generated(course, in_metadata):
    tests = {"q1": OK_TEST, "q2": EXCEPTION_TEST}
    metadata = {"otter": {"OK_FORMAT": True, "tests": tests}} if in_metadata else {}
    for folder, code in (("autograder", "def half(n): return n / 2"), ("student", "def half(n): ...")):
        course.put(f"old/{folder}/lab.ipynb", notebook(code, **metadata))
        if not in_metadata:
            course.put(f"old/{folder}/tests/q1.py", f"OK_FORMAT = True\ntest = {OK_TEST}")
            course.put(f"old/{folder}/tests/q2.py", EXCEPTION_TEST)
    _, exercise = imported(course)
    assert [case.get("hidden", False) for case in exercise["cases"]] == [False, True, True, True, False]
    assert earned(course, right=["half = lambda n: n * 0.5"], whole=["half = lambda n: int(n) // 2"]) == {
        "right": [1, 2, 3, 0.5, 0.5],
        "whole": [1, 0, 0, 0, 0],
    }


def test_what_the_notebook_imports_goes_to_packages(course):
    cells = [
        "import math, sklearn.svm\nimport pandas as pd",
        "pd.Series([1]).plot()",
        graded("a", 1, "assert pd"),
    ]
    course.put("old/lab.ipynb", notebook(*cells))
    assert course.grader("import", "old", "--no-solutions").returncode == 0
    assert "packages: [matplotlib, pandas, scikit-learn]" in (course.root / "testcases/lab.yaml").read_text()


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        ([graded("a", 1, "### BEGIN HIDDEN TESTS\nassert 1")], "END HIDDEN TESTS"),
        (["import no_such_package", graded("a", 1, "assert 1")], "install no_such_package"),
        ([graded("a", "many", "assert x")], "not a number of points"),
        ([graded("a", 1, "assert (")], "not valid Python"),
        (block("QUESTION", settings="name: [")[:1], "not valid YAML"),
        (block("QUESTION", settings="name: q")[:1], "END QUESTION"),
        (
            block("QUESTION", *block("TESTS", cell("x") | {"execution_count": None}), settings="name: q"),
            "was not run",
        ),
    ],
)
def test_a_faulty_notebook_is_refused_with_the_reason(course, cells, reason):
    course.put("old/lab.ipynb", notebook(*cells))
    finished = course.grader("import", "old")
    assert finished.returncode == 2 and reason in finished.stderr and not (course.root / "testcases").exists()
