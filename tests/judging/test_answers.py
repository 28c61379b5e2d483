"""The answers that a reference gives."""

import re

import pytest

from support.tables import BRIEF, SPIN, as_yaml, bundled, new_course

SCRIPT = {"input": "1"}
CALL = {"call": "f()"}
RUNS_DRY = "print(2)\ninput()\ninput()"
NO_ANSWER = [
    (SCRIPT, "d = {}\nd[1]", "d[1]"),
    (SCRIPT | {"limits": BRIEF}, SPIN, "out of time"),
    (SCRIPT, r"import os; os.write(1, b'ok\n\xff')", "line 2 holds the byte \\xff"),
    (SCRIPT, RUNS_DRY, "more input"),
    (SCRIPT | {"output_files": ["a.txt"]}, "print(1)", "a.txt"),
    (CALL, "def f(): raise KeyError", "raises: KeyError"),
    (CALL, "class Point: pass\ndef f(): return [Point()]", "not plain data"),
    (CALL, "import os\ndef f(): os._exit(0)", "before the call returned"),
]
LAYOUTS = [
    (" *\n***\n", "normalize", True),
    ("a  1\n", "any", True),
    (" *\n", "trailing", False),
    ("1 2  \n", "any", False),
]


def answered(course, *references):
    """Each case, as its reference completes it."""
    for number, (case, source) in enumerate(references):
        course.add_exercise(as_yaml({"cases": [case]}), source, id=f"task{number}")
    exercises = bundled(course)
    return [exercises[f"task{number}"]["cases"][0] for number in range(len(references))]


def test_gaps_are_filled_and_written_answers_kept(course):
    writer = (
        "import os\nos.write(1, b'2\\r\\n')\nopen('a', 'w').write('made')\nopen('b', 'w').write(' written')"
    )
    files, written, empty, none = answered(
        course,
        (SCRIPT | {"output_files": {"a": None, "b": "written"}}, writer),
        (SCRIPT | {"output": "2  3\n"}, "print(2, 3)"),
        (CALL, "def f(): return set()"),
        (CALL, "def f(): pass"),
    )
    assert (files["output"], files["output_files"]) == ("2\n", {"a": "made", "b": "written"})
    assert (written["output"], empty["returns"], none["returns"]) == ("2  3\n", "set()", "None")


def test_expected_endings_are_answers(course):
    raising, written, failing = answered(
        course,
        (CALL | {"raises": "KeyError"}, "def f(): raise KeyError"),
        (SCRIPT | {"output": "2\n"}, RUNS_DRY),
        (SCRIPT | {"exit_status": 2}, "print('no', end='')\nexit(2)"),
    )
    assert raising["raises"] == "KeyError" and "returns" not in raising
    assert (written["output"], failing["output"]) == ("2\n", "no")


@pytest.fixture(scope="module")
def validated(tmp_path_factory):
    """What `grader validate` says of each exercise."""
    course = new_course(tmp_path_factory)
    for number, (case, source, _) in enumerate(NO_ANSWER):
        course.add_exercise(as_yaml({"cases": [case]}), source, id=f"unanswered{number}")
    for number, (output, mode, _) in enumerate(LAYOUTS):
        definition = {"cases": [{"name": "tree", "output": output}], "compare": {"whitespace": mode}}
        course.add_exercise(as_yaml(definition), id=f"layout{number}")
    finished = course.grader("validate")
    assert finished.returncode == 2
    said = dict.fromkeys(re.findall(r"(?m)^(\w+): OK", finished.stdout), "")
    for id, text in re.findall(r"(?m)^testcases.(\w+)\.yaml(.*(?:\n .*)*)", finished.stderr):
        said[id] = said.get(id, "") + text
    return said


@pytest.mark.parametrize("number", range(len(NO_ANSWER)))
def test_a_run_that_gives_no_answer_says_why(validated, number):
    said = validated[f"unanswered{number}"]
    assert "gives no answer" in said and NO_ANSWER[number][2] in said


@pytest.mark.parametrize("number", range(len(LAYOUTS)))
def test_ignored_layout_is_pointed_out(validated, number):
    assert ("'tree' is indented or aligned" in validated[f"layout{number}"]) is LAYOUTS[number][2]
