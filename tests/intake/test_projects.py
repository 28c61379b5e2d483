"""Programs of several files: no guess about them costs a point, and no pile of versions earns one."""

import json

import pytest

from support.course_folder import InProcessCourse
from support.downloads import RIGHT, WRONG, Intake, zipped
from support.tools import require_tool

pytestmark = pytest.mark.in_process

CASES = [{"input": "21", "output": "42"}]
USES = "from helper import twice\nprint(twice(int(input())))\n"
TWICE = "def twice(n):\n    return 2 * n\n"
THRICE = TWICE.replace("2", "3")
READS = "print(int(open({}).read()) * int(input()))\n"
ABOVE = "import pathlib\n" + READS.format("pathlib.Path(__file__).resolve().parent.parent / 'data' / 'n.txt'")
C_MAIN = '#include <stdio.h>\n#include "h.h"\nint main(void) { printf("%d", twice(21)); }\n'
C_TWICE = "int twice(int n) { return 2 * n; }\n"
C_FILES = {"h.h": "int twice(int n);\n", "helper.c": C_TWICE}
PLUS = '#include "h.h"\nint operator+(A a, A b) { return a.n + b.n; }\n'
JAVA = "public class {} {{ {} public static void main(String[] a) {{ System.out.println({}); }} }}"

# Each has its files, and its score or else what its review names.
PYTHON = {
    "../lib": ({"app/task.py": "import sys\nsys.path.append('../lib')\n" + USES, "lib/helper.py": TWICE}, 1),
    "a package beside": ({"app/task.py": USES.replace("helper", "lib.helper"), "lib/helper.py": TWICE}, 1),
    "its own package": ({"app/task.py": USES.replace("helper", "app.helper"), "app/helper.py": TWICE}, 1),
    "a computed module": ({"task.py": "print(__import__('hel' + 'per').twice(21))", "helper.py": TWICE}, 1),
    "renamed twice": ({"task-1.py": USES, "helper (1)-1.py": TWICE}, 1),
    "renamed data": ({"task.py": READS.format("'n.txt'"), "n (2)-1.txt": "2"}, 1),
    "data at the top": ({"src/task.py": READS.format("'data/n.txt'"), "data/n.txt": "2"}, 1),
    "data by __file__": ({"src/task.py": ABOVE, "data/n.txt": "2"}, 1),
    "large data": ({"task.py": READS.format("'n' + '.bin'"), "n.bin": "2" + " " * (2 << 20)}, 1),
    "a driver called test": ({"task.py": TWICE, "test_task.py": USES.replace("helper", "task")}, 1),
    "tests beside": ({"task.py": RIGHT, "test_task.py": "import task, unittest\nunittest.main()\n"}, 1),
    "a draft that breaks a rule": ({"task.py": USES, "helper.py": TWICE, "old/helper.py": "eval('1')"}, 1),
    "random.py elsewhere": ({"task.py": "from random import seed\n" + RIGHT, "old/random.py": ""}, 1),
    "random.py beside": ({"task.py": "from random import seed\n" + RIGHT, "random.py": ""}, 0),
    "wrong in every way": ({"task.py": USES, "helper.py": THRICE, "helper (1).py": "", "a.py": WRONG}, 0),
    "a better draft": ({"task.py": WRONG, "fixed/task.py": RIGHT}, "fixed/task.py would score more"),
    "a better copy": ({"task.py": USES, "helper.py": THRICE, "helper (1).py": TWICE}, "helper (1).py would"),
    "many versions": ({"task.py": WRONG} | {f"v{n}.py": f"print({n})" for n in range(21)}, "Too many"),
    "data out of reach": ({"src/task.py": READS.format("'../n.txt'"), "n.txt": "2"}, "n.txt lies above"),
    "too much data": ({"task.py": READS.format("'n' + '.bin'"), "n.bin": "2" + " " * (9 << 20)}, "8 MiB"),
    "a module too deep": ({"task.py": USES, "d/" * 31 + "helper.py": TWICE}, "30 folders deep"),
    "a program too deep": ({"d/" * 31 + "task.py": RIGHT}, "30 folders deep"),
}
COMPILED = {
    "operators and their draft": (
        {
            "task.cpp": C_MAIN.replace("twice(21)", "A{20} + A{A::more}"),
            "h.h": "struct A { int n; static int more; };\nint operator+(A, A);\n",
            "plus.cpp": PLUS,
            "plus_old.cpp": PLUS.replace("a.n + b.n", "0"),
            "statics.cpp": '#include "h.h"\nint A::more = 22;\n',
            "notes.cpp": "to do",
        },
        1,
    ),
    "overloads without a header": (
        {
            "task.cpp": C_MAIN.replace("twice(21)", "f(20) + f(1.0)"),
            "h.h": "int f(int);\nint f(double);\n",
            "a.cpp": "int f(int n) { return n; }",
            "b.cpp": "int f(double n) { return 22; }",
        },
        1,
    ),
    "C as C++": ({"task.cpp": C_MAIN, **C_FILES}, 1),
    "C beside C++": ({"task.cpp": C_MAIN, **C_FILES, "h.h": 'extern "C" int twice(int);'}, 1),
    "a broken draft": ({"task.c": C_MAIN, **C_FILES, "try.c": '#include "h.h"\nint half(int n) { oops }'}, 1),
    "a better C copy": (
        {"task.c": C_MAIN, **C_FILES, "helper.c": C_TWICE.replace("2", "3"), "helper2.c": C_TWICE},
        "helper2.c would score more than helper.c",
    ),
    "a trial main": (
        {
            "Main.java": JAVA.format("Main", "", "Task.N"),
            "Task.java": JAVA.format("Task", "static int N = 42;", 0),
        },
        "Main.java would score more than Task.java",
    ),
    "node": ({"src/task.js": "console.log(require('../lib'))", "lib/index.js": "module.exports = 42"}, 1),
}


def graded(tmp_path_factory, table, **keys):
    course = InProcessCourse(tmp_path_factory.mktemp("projects"))
    course.add_exercise({"cases": CASES, "limits": {"time": 5}, **keys})
    for student, (files, _) in table.items():
        hand_in(course, files, student.replace("/", " ").strip(". "))
    return course, dict(course.results())


def hand_in(course, files, student="s"):
    for name, content in files.items():
        course.put(f"submissions/{student}/{name}", content)


def assert_outcome(result, expected):
    if isinstance(expected, str):
        assert result["score"] is None and expected in " ".join(result["notes"]), result
    else:
        assert result["score"] == expected, result


@pytest.fixture(scope="module")
def in_python(tmp_path_factory):
    return graded(tmp_path_factory, PYTHON, forbid=["eval"])


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    for tool in ("g++", "javac", "node"):
        require_tool(tool)
    return graded(tmp_path_factory, COMPILED)[1]


@pytest.mark.parametrize("name", PYTHON)
def test_a_python_project(in_python, name):
    assert_outcome(in_python[1][name.replace("/", " ").strip(". ")], PYTHON[name][1])


@pytest.mark.parametrize("name", COMPILED)
def test_a_project_in_another_language(compiled, name):
    assert_outcome(compiled[name], COMPILED[name][1])


@pytest.mark.parametrize("name", [name for name in PYTHON if PYTHON[name][1] == 1 and "driver" not in name])
def test_check_agrees_wherever_the_folder_lies(in_python, name, tmp_path):
    files = PYTHON[name][0]
    for path, content in files.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(content)
    finished = in_python[0].grader("check", tmp_path / next(iter(files)))
    assert finished.returncode == 0, finished.stdout + finished.stderr


@pytest.mark.parametrize("file, score", [("helper (1).py", 1), ("helper.py", 0)])
def test_the_teacher_chooses_between_copies_of_a_module(course, file, score):
    course.add_exercise({"cases": CASES})
    hand_in(course, PYTHON["a better copy"][0])
    course.put("decisions.yaml", json.dumps({"files": [{"student": "s", "file": file}]}))
    assert course.results()["s"]["score"] == score


@pytest.mark.parametrize("keys", [{"entry": "run.py"}, {"submit": ["helper.py", "run.py"]}])
def test_the_teachers_names_settle_the_start_and_the_exercise(course, keys):
    course.add_exercise({"cases": CASES, **keys})
    course.add_exercise({"cases": CASES}, id="zero")
    hand_in(course, {"run (1).py": USES, "helper.py": TWICE, "task.py": WRONG}, "right")
    hand_in(course, {"run.py": USES, "helper.py": THRICE, "task.py": RIGHT}, "wrong")
    hand_in(course, {"run.py": RIGHT}, "alone")
    results = course.results()
    assert {id: result["score"] for id, result in results.items()} == {"right": 1, "wrong": 0, "alone": 1}
    assert ("not handed in: helper.py" in " ".join(results["alone"]["notes"])) == ("submit" in keys)
    assert course.grader("check", "submissions/right/helper.py", "-e", "task").returncode == 0


def test_a_copy_of_the_reference_starts_as_the_reference_does(course):
    course.add_exercise({"cases": [{"input": "21"}, {"call": "twice(1)"}]})
    files = {
        "main.py": "from task import twice\nif __name__ == '__main__':\n    print(42)\n",
        "task.py": TWICE,
    }
    for name, content in files.items():
        course.put(f"reference/task/{name}", content)
    hand_in(course, files)
    hand_in(course, files | {"main.py": "import task\nprint(42)\n"}, "plain-import")
    results = course.results()
    assert results["s"]["score"] == 2
    assert_outcome(results["plain-import"], "look for twice in main.py")


@pytest.mark.parametrize("keys", [{"entry": "main"}, {"submit": ["../a.py"]}, {"submit": ["*.py"]}])
def test_a_name_that_can_be_no_students_file_is_refused(course, keys):
    course.add_exercise({"cases": CASES, **keys})
    finished = course.grader("validate")
    assert finished.returncode == 2 and "main.py" in finished.stderr


def test_leftovers_are_not_taken_for_a_cases_files(course):
    course.add_exercise({"cases": [{"files": {"in/a.txt": "42"}, "output": "42"}]})
    source = "import glob\nfor name in glob.glob('*/*.txt'):\n    print(open(name).read())\n"
    hand_in(course, {"task.py": source, "in/a.txt": "1", "in/b.txt": "2"})
    assert course.results()["s"]["score"] == 1


def test_check_brings_none_of_the_courses_files_even_by_name(course):
    course.add_exercise({"cases": [{"output": "task.py"}]})
    course.put("decisions.yaml", "format: 1\n")
    course.put("marks.csv", "a,1\n")
    course.put("task.py", "import os\nprint(*os.listdir())  # 'decisions.yaml', 'testcases/task.yaml'\n")
    assert course.grader("check", "task.py").returncode == 0


def test_any_number_of_downloads_or_classes_may_lie_side_by_side(tmp_path):
    downloads = {f"{n}.zip": zipped({f"A_{n}_assignsubmission_file/task.py": RIGHT}) for n in range(1, 14)}
    classes = {f"c{n}/{name}/task.py": RIGHT for n in range(13) for name in "abc"}
    assert Intake(tmp_path).take_in(downloads).outcomes() == {str(n): RIGHT for n in range(1, 14)}
    assert Intake(tmp_path).take_in(classes).outcomes() == {path[:-8]: RIGHT for path in classes}
