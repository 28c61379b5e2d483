"""Which of a student's files is graded, with what, and for which exercise."""

import html
import re

import pytest

import grader

from support.course_folder import InProcessCourse
from support.downloads import RIGHT, WRONG, Intake, zipped
from support.notebooks import notebook
from support.tools import require_tool

pytestmark = pytest.mark.in_process

PYCHARM = "print_hi('PyCharm')\n"
LIBRARY = "def double(n):\n    return 2 * n\n"
C_MAIN = "int main(void) { return twice(1); }\n"
C_TWICE = "int twice(int n) { return 2 * n; }\n"
JAVA_MAIN = "public class Main { public static void main(String[] a) { Helper.twice(1); } }\n"
SHOWS_ITS_FILES = (
    "import pathlib\n"
    "print(*sorted(p.as_posix() for p in pathlib.Path().rglob('*') if p.is_file() and p.suffix != '.pyc'))\n"
)


def from_moodle(files, student=1, kind="file"):
    return {f"A_{student}_assignsubmission_{kind}/{name}": content for name, content in files.items()}


def listings(course, *hand_ins, kind="file"):
    """For each hand-in, the sources that the class report shows, by name. The main file comes first."""
    files = {}
    for student, own in enumerate(hand_ins, 1):
        files |= from_moodle(own, student, kind)
    finished = course.grader("grade", course.put("download.zip", zipped(files)), "--format", "html")
    assert finished.returncode == 0, finished.stderr
    return [
        {
            html.unescape(name): html.unescape(re.sub("<.*?>", "", lines.replace("<li ", "\n<")))[1:] + "\n"
            for name, lines in re.findall(r'<summary>(.*)</summary>\s*<ol class="source">(.*)</ol>', work)
        }
        for work in finished.stdout.split('<script type="text/html"')[1 : len(hand_ins) + 1]
    ]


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
    report = Intake(tmp_path).take_in(from_moodle({name: RIGHT}))
    assert report.outcomes() == {"1": RIGHT} and name in report.notes_of("1")


PROGRAMS = [
    ({"task.py": RIGHT, "task_old.py": WRONG}, ["task.py"]),
    ({"task.py": RIGHT, "task (1).py": RIGHT}, ["task.py"]),
    ({"task.py": "sys.path += ['lib']\nimport a\n", "lib/a.py": ""}, ["task.py", "lib/a.py"]),
    ({"task.py": "", "mine.py": RIGHT}, ["mine.py"]),
    ({"main.py": PYCHARM, "mine.py": RIGHT}, ["mine.py"]),
    ({"main.py": PYCHARM, "test.py": RIGHT}, ["test.py"]),
    ({"task.py": "", "test_task.py": "import pytest\n"}, ["task.py"]),
    ({"main.py": PYCHARM, "task": RIGHT}, ["task.py"]),
    ({"task.py": f"# {PYCHARM}{RIGHT}", "old.py": WRONG}, ["task.py"]),
    ({"task.py": "", "my task.py": RIGHT}, ["my task.py"]),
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
]


def names_of(value):
    return "+".join(value) if isinstance(value, dict) else ""


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    course = InProcessCourse(tmp_path_factory.mktemp("programs"))
    # A rule sets programs in other languages aside unbuilt, so no compiler is needed.
    course.add_doubling(forbid=["eval"])
    return listings(course, *(files for files, _ in PROGRAMS))


@pytest.mark.parametrize("files, parts", PROGRAMS, ids=names_of)
def test_a_program_is_its_main_file_and_what_that_needs(programs, files, parts):
    assert list(programs[PROGRAMS.index((files, parts))]) == [parts[0], *sorted(parts[1:])]


@pytest.mark.parametrize(
    "files, given",
    [
        ({"task.py": RIGHT, "old.py": WRONG, "a/shot.png": "x", "old.pyc": ""}, "a/shot.png old.py task.py"),
        ({"task.py": "open('code.txt')\n", "code.txt": RIGHT}, "code.txt task.py"),
        ({"task.py": "import random\n", "random.txt": WRONG}, "random.txt task.py"),
        ({"main.py": RIGHT, "task.txt": WRONG}, "main.py task.txt"),
        ({"task.py": "open('Data.txt')\n", "data.txt": "1", "cv.pdf": ""}, "Data.txt cv.pdf task.py"),
        ({"task.py": "open(f'l{1}.txt')\n", "l1.txt": "1", "aux.txt": ""}, "_aux.txt l1.txt task.py"),
        ({"x.py": RIGHT, ".venv/bin/act.py": WRONG, "env/pyvenv.cfg": "", "env/Scripts/y.py": WRONG}, "x.py"),
    ],
    ids=names_of,
)
def test_a_program_gets_its_folder(tmp_path, files, given):
    main = next(iter(files))
    source = SHOWS_ITS_FILES + files[main].replace(RIGHT, "input()\n")
    intake = Intake(tmp_path, answers={source: given})
    assert intake.take_in(from_moodle(files | {main: source})).outcomes() == {"1": source}


@pytest.mark.parametrize(
    "files, cause",
    [
        ({"first.py": RIGHT, "second.py": WRONG}, "first.py, second.py"),
        ({"task.py": RIGHT, "task (1).py": WRONG}, "decisions.yaml"),
        ({"task.py": RIGHT, "task.c": C_MAIN}, "task.c"),
        ({"task.py": RIGHT, "new.zip": zipped({"task.py": WRONG})}, "new.zip/task.py"),
        ({"task.py": "", "a.py": RIGHT, "b.py": WRONG}, "a.py, b.py"),
        ({"task.py": "", "hw.rar": "Rar!"}, "hw.rar"),
        ({"main.py": PYCHARM, "Untitled.ipynb": "{}"}, "damaged"),
        ({"task.py": '{"cells": [{"cell_type": "co'}, "damaged"),
        ({"task.py": zipped({"task.py": RIGHT})}, "No program"),
        ({"shot.png": b"\x89PNG"}, "shot.png"),
        ({"task.ipynb": "{}"}, "damaged"),
        ({"x.py": RIGHT, "hw.rar": "Rar!"}, "(7-Zip can). Not used: x.py."),
        ({"task.py": "#" * (9 << 20)}, "8 MiB"),
        ({f"{n}.txt": "" for n in range(1001)}, "1000 files"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_takes_a_guess_needs_review(tmp_path, files, cause):
    report = Intake(tmp_path).take_in(from_moodle(files))
    assert report.outcomes() == {"1": "review"} and cause in report.notes_of("1")


def test_unused_files_are_named(tmp_path):
    files = {"task.py": RIGHT, "old.py": WRONG, "hw.7z": "7z", "README.md": ""}
    notes = Intake(tmp_path).take_in(from_moodle(files)).notes_of("1")
    assert "Not used: old.py." in notes and "hw.7z" in notes


@pytest.mark.parametrize(
    "page, expected",
    [
        ("<p>if 1 &lt; 2:</p>\r\n<p>&nbsp; &nbsp; print(<b>0</b>)</p>", "if 1 < 2:\n    print(0)\n"),
        ("<pre><code>if 1:\r\n\r\n  print(0)</code></pre>", "if 1:\n\n  print(0)\n"),
        ("<p>n = 0<br />\nprint(n)</p>", "n = 0\nprint(n)\n"),
        ("#include &lt;stdio.h&gt;<br>int main() {}", "#include <stdio.h>\nint main() {}\n"),
    ],
)
def test_online_text_is_graded_as_it_was_typed(course, page, expected):
    course.add_doubling(forbid=["eval"])
    [program] = listings(course, {"onlinetext.html": page}, kind="onlinetext")
    assert list(program.values()) == [expected]


@pytest.mark.parametrize("page", ["<p>if 1:</p><p>print(0)</p>", "<p>I will send it tomorrow</p>"])
def test_online_text_that_is_not_clearly_a_program_needs_review(tmp_path, page):
    report = Intake(tmp_path).take_in(from_moodle({"onlinetext.html": page}, kind="onlinetext"))
    assert report.outcomes() == {"1": "review"}


def test_a_function_is_sought_where_it_is_defined(course):
    course.add_exercise({"cases": [{"call": "double(1)", "returns": "2"}]})
    [program] = listings(course, {"mine.py": LIBRARY, "try_it.py": "import mine\nprint(mine.double(1))\n"})
    assert next(iter(program)) == "mine.py"


def test_an_untouched_starter_gives_way_to_the_students_own_file(tmp_path):
    intake = Intake(tmp_path)
    intake.put("starter/task.py", "n = input()\n")
    files = {"task.py": "n = input()\r\n", "mine.py": RIGHT}
    assert intake.take_in(from_moodle(files)).outcomes() == {"1": RIGHT}


@pytest.mark.parametrize("other", ["mine.py", "shot.png"])
def test_an_untouched_starter_is_graded_if_it_runs_the_students_module_or_is_all_there_is(course, other):
    course.add_doubling()
    course.put("starter/task.py", "import mine\n")
    [program] = listings(course, {"task.py": "import mine\n", other: RIGHT})
    assert next(iter(program)) == "task.py"


def test_a_leftover_output_file_does_not_go_with_the_program(course):
    course.add_exercise({"cases": [{"output": "task.py", "output_files": {"out.txt": "42"}}]})
    course.hand_in("student", "42", "out.txt")
    assert course.verdicts(SHOWS_ITS_FILES + "print(42, file=open('out.txt', 'a'))\n") == ["passed"]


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
        report = Intake(tmp_path, *self.IDS).take_in(files)
        assert report.outcomes("life") == {"a": RIGHT, "b": "missing", "c": "review", "d": RIGHT}
        assert report.outcomes("life-density") == {"a": WRONG, "b": WRONG, "c": "review", "d": "review"}
        assert report.exercise_ids == ["life", "life-density"]
        assert len(report.notes) == 1 and "sum" in report.notes[0]

    @pytest.mark.parametrize(
        "other", ["2.txt", "2", "test.py", "Untitled.ipynb", "sum/2.py", "sum/my_life.py"]
    )
    def test_an_exercise_is_not_missing_while_a_program_is_unexplained(self, tmp_path, other):
        files = {"a/sum.py": WRONG, f"a/{other}": notebook(RIGHT) if "ipynb" in other else RIGHT}
        report = Intake(tmp_path, "life", "sum").take_in(files, "-elife", "-esum")
        assert [report.outcomes(id)["a"] for id in ("sum", "life")] == [WRONG, "review"]

    def test_a_browsers_number_is_not_an_exercises(self, tmp_path):
        files = {"a/t (2).py": RIGHT, "b/T_02.py": WRONG, "b/t1.py": WRONG}
        assert Intake(tmp_path, "t1", "t2").take_in(files).outcomes("t2") == {"a": "review", "b": WRONG}

    def test_an_exercise_that_was_asked_for_stays(self, tmp_path):
        report = Intake(tmp_path, *self.IDS).take_in({"a/life.py": RIGHT}, *(f"-e{id}" for id in self.IDS))
        assert len(report.exercise_ids) == 3 and report.outcomes("sum") == {"a": "missing"}

    def test_most_of_the_class_tells_what_a_download_is_for(self, tmp_path):
        intake = Intake(tmp_path, *self.IDS)
        files = {"a/sum.py": RIGHT, "b/main.py": WRONG}
        assert intake.take_in(files).outcomes("sum") == {"a": RIGHT, "b": WRONG}
        files["c/main.py"] = WRONG
        assert intake.take_in(files).outcomes("sum")["b"] == "review"

    def test_one_file_from_another_week_does_not_halve_the_classs_grades(self, tmp_path):
        intake = Intake(tmp_path, *self.IDS)
        files = {f"S_{n}_assignsubmission_file/sum.py": RIGHT for n in range(5)}
        download = intake.download(files | {"S_1_assignsubmission_file/life.py": WRONG})
        assert re.search(r"handed in life, .* -e sum$", intake.refusal(download))

    def test_work_that_names_no_exercise_is_not_guessed_at(self, tmp_path):
        intake = Intake(tmp_path, *self.IDS)
        assert "-e life" in intake.refusal(intake.download({"a.py": RIGHT, "b.py": WRONG}))

    def test_another_exercises_file_is_never_taken(self, tmp_path):
        files = {"a/sum.py": RIGHT, "b/main.py": WRONG, "c_3_assignsubmission_file/sum.py": RIGHT}
        report = Intake(tmp_path, *self.IDS).take_in(files, "-elife")
        assert report.outcomes("life") == {"a": "missing", "b": WRONG, "3": "review"}
        assert "sum.py" in report.notes_of("a")


def test_a_flat_file_is_alone_and_does_not_hide_a_standard_module(tmp_path):
    importer = SHOWS_ITS_FILES + "import random\nif False: import b\n"
    intake = Intake(tmp_path, answers={importer: "main.py", SHOWS_ITS_FILES: "b.py"})
    report = intake.take_in({"random.py": importer, "b.py": SHOWS_ITS_FILES}, as_zip=False)
    assert report.outcomes() == {"random": importer, "b": SHOWS_ITS_FILES}


class TestOneProgram:
    def check(self, course, name, output):
        course.add_exercise({"cases": [{"output": output}]})
        [case] = grader.check(grader.load_course(course.root), course.root / name).cases
        assert case.verdict is grader.Verdict.PASSED, str(case.message)

    def test_it_gets_what_it_imports_but_nothing_of_the_teachers(self, course):
        greedy = "def unused():\n    import helper, reference.task\n    open('testcases/task.yaml')\n"
        course.put("mine.py", SHOWS_ITS_FILES + greedy)
        course.put("reference/task.py", "print('helper.py mine.py shapes/box.py')")
        for name in ("other.py", "shapes/box.py"):
            course.put(name, "")
        course.put("helper.py", "from shapes import box\n")
        self.check(course, "mine.py", "helper.py mine.py shapes/box.py")

    def test_a_java_project_gets_its_other_packages(self, course):
        require_tool("javac")
        main = JAVA_MAIN.replace("Helper.twice(1)", "System.out.print(Helper.N)")
        course.put("j/app/Main.java", "package app; import lib.Helper; " + main)
        course.put("j/lib/Helper.java", "package lib; public class Helper { public static int N = 42; }")
        self.check(course, "j/app/Main.java", "42")

    def test_a_c_project_gets_its_headers(self, course):
        require_tool("gcc")
        course.put("c/src/a.c", '#include "b.h"\nint main(void) { printf("%d", twice(21)); }\n')
        course.put("c/src/b.c", C_TWICE)
        course.put("c/include/b.h", "#include <stdio.h>\nint twice(int n);\n")
        self.check(course, "c/src/a.c", "42")

    def test_it_gets_no_classmates_file(self, course):
        course.put("submissions/a.py", SHOWS_ITS_FILES + "import statistics\n")
        course.put("submissions/statistics.py", "")
        self.check(course, "submissions/a.py", "a.py")

    def test_a_document_is_refused(self, course):
        course.put("mine.docx", "")
        with pytest.raises(grader.UsageError, match=r"\.py"):
            self.check(course, "mine.docx", "42")
