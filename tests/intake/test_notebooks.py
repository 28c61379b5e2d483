"""A notebook, however it was saved, is accepted wherever a script is."""

import json
import zipfile

import pytest

from support.downloads import zipped
from support.notebooks import notebook

pytestmark = pytest.mark.in_process

DOUBLE = "def double(n):\n    return 2 * n"
RIGHT = notebook("%matplotlib inline", "scratch", DOUBLE)
WRONG = notebook("def double(n):\n    return n")
CALLS = {"cases": [{"call": "double(21)", "returns": "42"}]}
AS_TEXT = {"cell_type": "code", "source": "x = 1 + \\\r\n2\r\n" + DOUBLE.replace("\n", "\r\n")}
RAW = {"cell_type": "raw", "source": "double = None"}
FORMAT_3 = [{"cell_type": "heading", "source": "A"}, {"cell_type": "code", "input": [DOUBLE]}]
EXPORT = f"# In[1]:\nget_ipython().run_line_magic('matplotlib', 'inline')\nscratch\n{DOUBLE}\n"


def test_as_students_hand_it_in(course):
    heavy = notebook(
        DOUBLE, outputs=[{"output_type": "display_data", "data": {"image/png": "A" * (9 << 20)}}]
    )
    right = {
        "windows": {
            "task.ipynb": "\ufeff" + json.dumps({"cells": [AS_TEXT, RAW]}, indent=1).replace("\n", "\r\n")
        },
        "format-3": {"task.ipynb": json.dumps({"worksheets": [{"cells": FORMAT_3}], "nbformat": 3})},
        "colab": {"Copy_of_task (1).IPYNB": notebook(DOUBLE, kernelspec={"name": "python3"})},
        "untitled": {"Untitled.ipynb": RIGHT},
        "checkpoint": {"task.ipynb": RIGHT, ".ipynb_checkpoints/task-checkpoint.ipynb": WRONG},
        "pictures": {"task.ipynb": heavy},
        "zipped": {"work.zip": zipped({"work/task.ipynb": heavy})},
        "exported": {"task.ipynb": RIGHT, "task.py": EXPORT},
        "sketch": {"task.ipynb": WRONG, "task.py": DOUBLE},
        "driver": {"task.ipynb": notebook("from task import double", "double(1)"), "task.py": DOUBLE},
        "module": {"task.ipynb": notebook("from tools import double"), "tools.py": DOUBLE},
        "blank": {"Untitled.ipynb": notebook(""), "Untitled1.ipynb": RIGHT},
        **{end: {f"task.{end}": RIGHT} for end in ("py", "txt", "json", "ipynb.txt", "ipynb.json")},
    }
    doubtful = {
        "cut-short": ({"task.ipynb": RIGHT[:-40]}, "damaged"),
        "empty": ({"task.ipynb": ""}, "damaged"),
        "web-page": ({"task.ipynb": "<!DOCTYPE html>"}, "damaged"),
        "odd-cells": ({"task.ipynb": '{"cells": [{"cell_type": "code", "source": 1}]}'}, "damaged"),
        "in-r": ({"task.ipynb": notebook("x <- 1", kernelspec={"name": "ir"})}, "notebook in R"),
        "old-script": ({"task.ipynb": RIGHT, "task.py": "def double(n):\n    pass"}, "would score more"),
    }
    course.add_exercise(CALLS)
    for student, files in (right | {student: files for student, (files, _) in doubtful.items()}).items():
        for name, content in files.items():
            course.hand_in(student, content, name)
    results = course.results()
    assert {student: results[student]["score"] for student in right} == dict.fromkeys(right, 1)
    for student, (_, reason) in doubtful.items():
        assert results[student]["status"] == "needs_review" and reason in " ".join(results[student]["notes"])


@pytest.mark.parametrize(
    "name", ["ann_11_501_task-1.ipynb", "Ann_11_assignsubmission_file/task.ipynb", "ann.ipynb"]
)
def test_in_a_download(course, name):
    course.add_exercise(CALLS)
    course.put("all.zip", zipped({name: RIGHT, name.replace("nn", "l").replace("11", "12"): WRONG}))
    assert sorted(result["score"] for result in course.results("all.zip").values()) == [0, 1]


def test_as_reference_starter_and_mistake(course):
    starter = notebook("def double(n):\n    ...")
    course.add_exercise(
        {"cases": [{"call": "double(21)"}], "mistakes": [{"file": "same.ipynb", "advice": "Twice!"}]}
    )
    for path, text in {"reference/task": RIGHT, "reference/same": WRONG, "starter/task": starter}.items():
        course.put(f"{path}.ipynb", text)
    bundle = course.packed("bundle")
    assert bundle["starter/task.ipynb"].decode() == starter and b"check task.ipynb" in bundle["README.txt"]
    with zipfile.ZipFile(course.root / "packed.zip") as archive:
        archive.extractall(course.root / "home")
    assert course.grader("check", course.put("home/task.json", RIGHT), "--course", "home").returncode == 0
    assert "Twice!" in course.grader("check", course.put("home/task.ipynb", WRONG), "--course", "home").stdout


def test_a_reference_whose_cell_fails_gives_no_half_made_answer(course):
    course.add_exercise({"cases": [{"call": "total"}]})
    course.put("reference/task.ipynb", notebook("total = 21", "total *= factor"))
    finished = course.grader("validate")
    assert finished.returncode == 2 and "Cell 3 stopped with NameError" in finished.stderr


def test_a_suite_imports_the_notebook(course):
    course.add_exercise({"tests": "test_task.py"})
    course.put("reference/task.ipynb", RIGHT)
    course.put(
        "testcases/test_task.py", "from task import double\ndef test_it():\n    assert double(2) == 4\n"
    )
    course.hand_in("right", notebook("input()", "exit()", DOUBLE), "Untitled.ipynb")
    course.hand_in("broken", notebook(DOUBLE.replace(":", "")), "task.ipynb")
    course.hand_in("crashing", notebook(DOUBLE + "n"), "task.ipynb")
    results = course.results()
    assert results["right"]["score"] == 1 and "Cell 2 stopped" in " ".join(results["right"]["notes"])
    assert "Cell 2 did not run" in results["broken"]["cases"][0]["message"]
    assert "line 2 of cell 2" in results["crashing"]["cases"][0]["message"]


def test_feedback_shows_the_cells_and_nothing_of_a_hidden_case(course):
    course.add_exercise(
        {"cases": [{"input": "1", "output": "1"}, {"input": "0", "output": "0", "hidden": True}]}
    )
    course.hand_in("spy", notebook("n = int(input())", "x = 1 / n", "print(n)"), "task.ipynb")
    assert "Cell 3" in " ".join(course.results("--feedback", "pages")["spy"]["notes"])
    page = next((course.root / "pages").glob("spy*")).read_text(encoding="utf-8")
    assert "# %% cell 3" in page and "Cell 3" not in page and "cell_type" not in page


def test_an_audit_reads_the_cells(course):
    course.add_exercise({"cases": [{"call": "sign(1)"}]})
    sign = "def sign(n):\n    if n > 0:\n        return 1\n    return 0"
    course.put("reference/task.ipynb", notebook("!ls\nscratch", "not (Python", sign))
    assert "task.ipynb, cell 4:4: return 0" in course.grader("audit").stdout


def test_the_teacher_can_ask_for_it_by_name(course):
    course.add_exercise(CALLS | {"entry": "main.ipynb", "submit": ["main.ipynb"]})
    course.hand_in("student", RIGHT, "main.ipynb")
    course.hand_in("student", WRONG, "draft.ipynb")
    result = course.results()["student"]
    assert result["score"] == 1 and "not handed in" not in " ".join(result["notes"])


def test_a_students_own_data_shows_the_cell_that_failed(course):
    course.add_doubling()
    file = course.put("task.ipynb", notebook("n = int(input())", "print(1 / n)"))
    assert "ZeroDivisionError on line 1 of cell 3" in course.grader("check", file, "--input", "0").stdout


def test_copies_that_differ_in_their_text_need_a_choice_where_text_is_marked(course):
    course.hand_in("student", notebook("print(42)"), "task.ipynb")
    course.hand_in("student", notebook("print(42)").replace("Write", "I wrote"), "task (1).ipynb")
    course.add_doubling()
    assert course.results()["student"]["score"] == 1
    course.add_doubling(rubric=[{"name": "conclusion", "points": 1}])
    assert "Several files could be the program" in course.results()["student"]["notes"][0]
