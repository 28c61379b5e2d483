"""Which of a student's files is graded, with what, and for which exercise."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.intake.files import portable_path
from grader.intake.single_program import read_program
from grader.model.course import Course
from grader.model.errors import UsageError
from grader.model.exercise import Case
from grader.model.language import PYTHON
from grader.model.program import Program

from support.downloads import RIGHT, WRONG, course_of, notes_of, outcomes, take_in, zipped

PYCHARM = "print_hi('PyCharm')\n"
LIBRARY = "def double(n):\n    return 2 * n\n"
C_MAIN = "int main(void) { return twice(1); }\n"
C_TWICE = "int twice(int n) { return 2 * n; }\n"
JAVA_MAIN = "public class Main { public static void main(String[] a) { Helper.twice(1); } }\n"


def student_with(tmp_path, files, course=None):
    files = {f"A_1_assignsubmission_file/{name}": content for name, content in files.items()}
    return take_in(tmp_path, files, course).students[0]


@pytest.mark.parametrize(
    "name",
    [
        "task.py.txt",
        "Task (1).PY",
        "task-1.py",
        "my task (1).py",
        "zadanie 13.py",
        "task.py.py",
        "task.txt",
        "task",
        "task.pyw",
        "task. py",
        ".py",
    ],
)
def test_a_renamed_file_is_graded_with_a_note(tmp_path, name):
    student = student_with(tmp_path, {name: RIGHT})
    program = student.submissions["task"].program
    assert program.source.decode() == RIGHT and program.entry.endswith(".py")
    assert name in notes_of(student)


@pytest.mark.parametrize(
    "files, parts",
    [
        ({"task.py": RIGHT, "task_old.py": WRONG, "shot.png": "x"}, ["task.py"]),
        ({"task.py": RIGHT, "task (1).py": RIGHT}, ["task.py"]),
        ({"task.py": "sys.path += ['lib']\nimport a\n", "lib/a.py": ""}, ["task.py", "lib/a.py"]),
        ({"task.py": "", "mine.py": RIGHT}, ["mine.py"]),
        ({"main.py": PYCHARM, "mine.py": RIGHT}, ["mine.py"]),
        ({"main.py": PYCHARM, "test.py": RIGHT}, ["test.py"]),
        ({"task.py": "", "test_task.py": "import pytest\n"}, ["task.py"]),
        ({"task.py": "open('code.txt')\n", "code.txt": RIGHT}, ["task.py", "code.txt"]),
        ({"task.py": "import random\n", "random.txt": WRONG}, ["task.py"]),
        ({"main.py": PYCHARM, "task": RIGHT}, ["task.py"]),
        ({"task.py": f"# {PYCHARM}{RIGHT}", "old.py": WRONG}, ["task.py"]),
        ({"task.py": "", "my task.py": RIGHT}, ["my task.py"]),
        ({"main.py": RIGHT, "task.txt": WRONG}, ["main.py"]),
        ({"lib.py": LIBRARY, "test.py": "import lib\n" + RIGHT}, ["test.py", "lib.py"]),
        ({"main.py": RIGHT, "test.py": "import unittest\ninput()\n"}, ["main.py"]),
        ({"venv/Scripts/task.py": RIGHT, "venv/Scripts/act.py": WRONG, "main.py": PYCHARM}, ["task.py"]),
        ({"run.py": "import lib\nlib.go()\n", "lib.py": RIGHT}, ["run.py", "lib.py"]),
        ({"task.py": LIBRARY, "main.py": "from task import *\nprint(1)\n"}, ["main.py", "task.py"]),
        (
            {"task-1.py": "import a, b as c\nprint()\n", "a-2.py": "", "b (1).PY": ""},
            ["task-1.py", "a.py", "b.py"],
        ),
        (
            {"hw/task.py": "from p.q import r\n", "hw/p/q.py": "import s\n", "hw/s.py": ""},
            ["task.py", "p/q.py", "s.py"],
        ),
        ({"task.py": "open('Data.txt')\n", "data.txt": "1", "cv.pdf": ""}, ["task.py", "Data.txt"]),
        ({"task.py": "open(f'l{1}.txt')\n", "l1.txt": "1", "aux.txt": ""}, ["task.py", "l1.txt", "_aux.txt"]),
        (
            {"x.py": RIGHT, ".venv/bin/act.py": WRONG, "env/pyvenv.cfg": "", "env/Scripts/y.py": WRONG},
            ["x.py"],
        ),
        ({"venv/x.py": RIGHT, "venv/Lib/site-packages/pip/main.py": WRONG}, ["x.py"]),
        ({"hw.zip": zipped({"in.zip": zipped({"a\\b\\-o.py": RIGHT})})}, ["_o.py"]),
        ({"main.c": C_MAIN, "task.c": C_TWICE, "task_old.c": C_TWICE}, ["main.c", "task.c"]),
        ({"task.c": C_MAIN, "other.c": "int main() {}", "util.c": C_TWICE}, ["task.c", "util.c"]),
        (
            {
                "src/a.cpp": '#include "../inc/B.h"\nint main() {}',
                "inc/b.h": "struct B;",
                "src/b.cpp": "B::B() {}",
            },
            ["src/a.cpp", "inc/B.h", "src/b.cpp"],
        ),
        (
            {"p/Main.java": JAVA_MAIN, "q/Helper.java": "class Helper {}", "q/Broken.java": "class Broken {"},
            ["p/Main.java", "q/Helper.java"],
        ),
        ({"Main (1).java": JAVA_MAIN, "Helper-1.java": "class Helper {}"}, ["Main (1).java", "Helper.java"]),
        (
            {
                "a.js": "console.log(require('./Lib'))",
                "lib.js": "require('fs')",
                "node_modules/x/index.js": "x",
            },
            ["a.js", "Lib.js"],
        ),
    ],
    ids=lambda value: "+".join(value) if isinstance(value, dict) else "",
)
def test_a_program_is_its_main_file_and_what_that_needs(tmp_path, files, parts):
    program = student_with(tmp_path, files).submissions["task"].program
    assert (program.entry, sorted(program.files)) == (parts[0], sorted(parts))


@pytest.mark.parametrize(
    "files, cause",
    [
        ({"first.py": RIGHT, "second.py": WRONG}, "first.py, second.py"),
        ({"task.py": RIGHT, "task (1).py": WRONG}, "decisions.yaml"),
        ({"task.py": RIGHT, "task.c": C_MAIN}, "task.c"),
        ({"task.py": RIGHT, "new.zip": zipped({"task.py": WRONG})}, "new.zip/task.py"),
        ({"task.py": WRONG, "fixed/task.py": RIGHT}, "fixed/task.py"),
        ({"task.py": "", "a.py": RIGHT, "b.py": WRONG}, "a.py, b.py"),
        ({"task.py": "", "hw.rar": "Rar!"}, "hw.rar"),
        ({"main.py": PYCHARM, "Untitled.ipynb": "{}"}, "Export"),
        ({"task.py": '{"cells": [], "nbformat": 4}'}, "Export"),
        ({"task.py": zipped({"task.py": RIGHT})}, "No program"),
        ({"shot.png": b"\x89PNG"}, "shot.png"),
        ({"task.ipynb": "{}"}, "Export"),
        ({"x.py": RIGHT, "hw.rar": "Rar!"}, "hand in a zip. Not used: x.py."),
        ({"task.py": "#" * (9 << 20)}, "8 MiB"),
        ({f"{n}.txt": "" for n in range(1001)}, "1000 files"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_takes_a_guess_needs_review(tmp_path, files, cause):
    student = student_with(tmp_path, files)
    assert student.submissions["task"].program is None and cause in notes_of(student)


def test_unused_files_are_named(tmp_path):
    student = student_with(tmp_path, {"task.py": RIGHT, "old.py": WRONG, "hw.7z": "7z", "README.md": ""})
    assert "Not used: old.py." in notes_of(student) and "hw.7z" in notes_of(student)


@pytest.mark.parametrize(
    "page, expected",
    [
        ("<p>if 1 &lt; 2:</p>\r\n<p>&nbsp; &nbsp; print(<b>0</b>)</p>", "if 1 < 2:\n    print(0)\n"),
        ("<pre><code>if 1:\r\n\r\n  print(0)</code></pre>", "if 1:\n\n  print(0)\n"),
        ("<p>n = 0<br />\nprint(n)</p>", "n = 0\nprint(n)\n"),
        ("#include &lt;stdio.h&gt;<br>int main() {}", "#include <stdio.h>\nint main() {}\n"),
        ("<p>if 1:</p><p>print(0)</p>", "review"),
        ("<p>I will send it tomorrow</p>", "review"),
    ],
)
def test_online_text_is_graded_only_if_it_is_clearly_a_program(tmp_path, page, expected):
    intake = take_in(tmp_path, {"A_1_assignsubmission_onlinetext/onlinetext.html": page})
    assert outcomes(intake) == {"1": expected}


def test_a_function_is_sought_where_it_is_defined(tmp_path):
    course = course_of(case=Case("one", call="double(1)", returns="2"))
    files = {"mine.py": LIBRARY, "try_it.py": "import mine\nprint(mine.double(1))\n"}
    assert student_with(tmp_path, files, course).submissions["task"].program.entry == "mine.py"


def test_an_untouched_starter_gives_way_to_the_students_own_file(tmp_path):
    course = course_of(starter=Program(PYTHON, "task.py", {"task.py": b"n = input()\n"}))
    student = student_with(tmp_path, {"task.py": "n = input()\r\n", "mine.py": RIGHT}, course)
    assert student.submissions["task"].program.entry == "mine.py"


@pytest.mark.parametrize("other", ["mine.py", "shot.png"])
def test_an_untouched_starter_is_graded_if_it_runs_the_students_module_or_is_all_there_is(tmp_path, other):
    course = course_of(starter=Program(PYTHON, "task.py", {"task.py": b"import mine\n"}))
    student = student_with(tmp_path, {"task.py": "import mine\n", other: RIGHT}, course)
    assert student.submissions["task"].program.entry == "task.py"


def test_a_leftover_output_file_does_not_go_with_the_program(tmp_path):
    course = course_of(case=Case("one", output_files={"out.txt": "42"}))
    student = student_with(tmp_path, {"task.py": "open('out.txt', 'a')\n", "out.txt": "42"}, course)
    assert list(student.submissions["task"].program.files) == ["task.py"]


class TestSeveralExercises:
    IDS = ("life", "life-density", "sum")

    def test_files_go_to_the_exercises_that_they_name(self, tmp_path):
        files = {
            "a/life.py": RIGHT,
            "a/LifeDensity (1).py": WRONG,
            "b/Life density/main.py": WRONG,
            "c/life-densty.py": WRONG,
            "d/my_life.py": RIGHT,
            "d/life_density.pdf": "",
        }
        intake = take_in(tmp_path, files, course_of(*self.IDS))
        assert outcomes(intake, "life") == {"a": RIGHT, "b": "missing", "c": "review", "d": RIGHT}
        assert outcomes(intake, "life-density") == {"a": WRONG, "b": WRONG, "c": "review", "d": "review"}
        assert [exercise.id for exercise in intake.exercises] == ["life", "life-density"]
        assert len(intake.notes) == 1 and "sum" in str(intake.notes[0])

    @pytest.mark.parametrize(
        "other", ["2.txt", "2", "test.py", "Untitled.ipynb", "sum/2.py", "sum/my_life.py"]
    )
    def test_an_exercise_is_not_missing_while_a_program_is_unexplained(self, tmp_path, other):
        files = {"a/sum.py": WRONG, f"a/{other}": RIGHT}
        intake = take_in(tmp_path, files, course_of("life", "sum"), every_exercise=True)
        assert [outcomes(intake, id)["a"] for id in ("sum", "life")] == [WRONG, "review"]

    def test_a_browsers_number_is_not_an_exercises(self, tmp_path):
        intake = take_in(
            tmp_path, {"a/t (2).py": RIGHT, "b/T_02.py": WRONG, "b/t1.py": WRONG}, course_of("t1", "t2")
        )
        assert outcomes(intake, "t2") == {"a": "review", "b": WRONG}

    def test_an_exercise_that_was_asked_for_stays(self, tmp_path):
        intake = take_in(tmp_path, {"a/life.py": RIGHT}, course_of(*self.IDS), every_exercise=True)
        assert len(intake.exercises) == 3 and outcomes(intake, "sum") == {"a": "missing"}

    def test_most_of_the_class_tells_what_a_download_is_for(self, tmp_path):
        files = {"a/sum.py": RIGHT, "b/main.py": WRONG}
        assert outcomes(take_in(tmp_path, files, course_of(*self.IDS)), "sum") == {"a": RIGHT, "b": WRONG}
        files["c/main.py"] = WRONG
        assert outcomes(take_in(tmp_path, files, course_of(*self.IDS)), "sum")["b"] == "review"

    def test_one_file_from_another_week_does_not_halve_the_classs_grades(self, tmp_path):
        files = {f"S_{n}_assignsubmission_file/sum.py": RIGHT for n in range(5)}
        with pytest.raises(UsageError, match=r"handed in life, .* -e sum$"):
            take_in(tmp_path, files | {"S_1_assignsubmission_file/life.py": WRONG}, course_of(*self.IDS))

    def test_work_that_names_no_exercise_is_not_guessed_at(self, tmp_path):
        with pytest.raises(UsageError, match="-e life"):
            take_in(tmp_path, {"a.py": RIGHT, "b.py": WRONG}, course_of(*self.IDS))

    def test_another_exercises_file_is_never_taken(self, tmp_path):
        files = {"a/sum.py": RIGHT, "b/main.py": WRONG, "c_3_assignsubmission_file/sum.py": RIGHT}
        intake = take_in(tmp_path, files, course_of(*self.IDS, only=["life"]))
        assert outcomes(intake, "life") == {"a": "missing", "b": WRONG, "3": "review"}
        assert "sum.py" in notes_of(intake.students[0])


def test_a_flat_file_is_alone_and_does_not_hide_a_standard_module(tmp_path):
    intake = take_in(tmp_path, {"random.py": "import random, b\n", "b.py": RIGHT}, as_zip=False)
    assert [list(s.submissions["task"].program.files) for s in intake.students] == [["b.py"], ["main.py"]]


class TestOneProgram:
    def read(self, course, name):
        model = Course(course.root, course_of().exercises)
        return sorted(read_program(course.root / name, model, model.exercises[0]).files)

    def test_it_gets_what_it_imports_but_nothing_of_the_teachers(self, course):
        course.put("mine.py", "import helper, reference.task\nopen('testcases/task.yaml')\n")
        for name in ("other.py", "reference/task.py", "testcases/task.yaml", "shapes/box.py"):
            course.put(name, "")
        course.put("helper.py", "from shapes import box\n")
        assert self.read(course, "mine.py") == ["helper.py", "mine.py", "shapes/box.py"]

    def test_a_project_gets_its_other_packages_and_headers(self, course):
        course.put("j/app/Main.java", "package app; import lib.Helper; " + JAVA_MAIN)
        course.put("j/lib/Helper.java", "package lib; public class Helper {}")
        assert self.read(course, "j/app/Main.java") == ["app/Main.java", "lib/Helper.java"]
        course.put("c/src/a.c", '#include "b.h"\n' + C_MAIN)
        course.put("c/src/b.c", C_TWICE)
        course.put("c/include/b.h", "")
        assert self.read(course, "c/src/a.c") == ["a.c", "b.c", "b.h"]

    def test_it_gets_no_classmates_file(self, course):
        course.put("submissions/a.py", "import statistics\n")
        course.put("submissions/statistics.py", "")
        assert self.read(course, "submissions/a.py") == ["a.py"]

    def test_a_document_is_refused(self, course):
        course.put("mine.docx", "")
        with pytest.raises(UsageError, match=r"\.py"):
            self.read(course, "mine.docx")


@given(st.text(alphabet="aCON1 .-@:\\\n/", max_size=80))
def test_any_path_becomes_one_that_every_system_can_create(path):
    for name in portable_path(path).split("/"):
        assert name and name[0] not in "-@" and name[-1] not in ". " and not set(name) & set(":\\\n")
        assert name.split(".")[0].strip() != "CON" or name.startswith(" ")
