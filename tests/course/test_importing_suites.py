"""Test suites are imported, and the course that results grades students."""

import json
import shutil

import pytest
import yaml

from grader import load_course

from support.course_folder import CourseFolder

pytestmark = pytest.mark.in_process

RIGHT, WRONG = "def twice(n):\n    return 2 * n\n", "def twice(n):\n    return n * n\n"


def suite_for(module):
    return f"from {module} import twice\n" + "".join(
        f"def test_{n}():\n    assert twice({n}) == {2 * n}\n" for n in (2, 3)
    )


@pytest.fixture
def imported(course, tmp_path):
    def run(files, status=0, zipped=False):
        folder = CourseFolder(tmp_path / "week-1")
        for name, content in files.items():
            folder.put(name, content)
        source = shutil.make_archive(folder.root, "zip", folder.root) if zipped else folder.root
        finished = course.grader("import", source)
        assert finished.returncode == status, finished.stderr
        return finished.stdout + finished.stderr

    return run


def scores(course, name):
    course.hand_in("right", RIGHT, name)
    course.hand_in("wrong", WRONG, name)
    students = json.loads(course.grader("grade", "--format", "json").stdout)["students"]
    return {student["id"]: student["score"] for student in students}


def exercism(slug, module):
    named = {"solution": [f"{module}.py"], "test": [f"{module}_test.py", "test_utils.py"]}
    files = {
        ".meta/config.json": json.dumps({"files": named | {"example": [".meta/example.py"]}}),
        ".meta/example.py": RIGHT,
        ".docs/introduction.md": "# Introduction\n\nTwo. \n",
        ".docs/instructions.md": "# Instructions\n\n~~~~exercism/note\nDouble it.\n~~~~\n",
        f"{module}.py": "def twice(n):\n    pass\n",
        f"{module}_test.py": "import test_utils\n" + suite_for(module),
        "test_utils.py": "",
    }
    return {f"exercises/{slug}/{name}": text for name, text in files.items()}


@pytest.mark.parametrize("zipped", [False, True])
def test_an_exercism_track(course, imported, zipped):
    concept = {"concepts/lists/.meta/config.json": "{}", "concepts/lists/about.md": ""}
    concept["config.json"] = '{"exercises": {"practice": []}}'
    said = imported(exercism("two-fer", "two_fer") | exercism("card-games", "lists") | concept, zipped=zipped)
    assert "two-fer (cases: 2, with reference)" in said and "Imported: 2 of 2" in said
    cards, two_fer = load_course(course.root).exercises
    assert (cards.id, cards.title, two_fer.starter.entry) == ("lists", "Card Games", "two_fer.py")
    assert cards.statement.strip() == "## Introduction\n\nTwo.\n\n## Instructions\n\n**Note**\n\nDouble it."
    assert scores(course, "two_fer.py") == {"right": 2, "wrong": 1}
    assert course.grader("check", course.put("lists.py", RIGHT)).returncode == 0


def test_a_gradescope_assignment(course, imported):
    reading = "def test_data():\n    assert twice(int(open('tests/data/n.txt').read())) == SIX\n"
    said = imported(
        {
            "solution/doubling.py": "from parts import twice\n",
            "solution/parts.py": RIGHT,
            "tests/test_it.py": "from numbers_used import SIX\n" + suite_for("doubling") + reading,
            "tests/numbers_used.py": "SIX = 6\n",
            "tests/data/n.txt": "3",
            "README.md": "Double it.\n",
            "requirements.txt": "pytest\n",
            "run_tests.py": "def test_all():\n    pass\n",
            "answers.pdf": "",
        }
    )
    assert "Not carried over: answers.pdf, requirements.txt, run_tests.py." in said
    assert scores(course, "doubling.py") == {"right": 3, "wrong": 1}
    assert not any(b"2 * n" in data for data in course.packed("bundle").values())


def test_each_tested_module_is_an_exercise(course, imported):
    imported(
        {"a.py": RIGHT, "test_a.py": suite_for("a"), "main.py": RIGHT, "other_test.py": suite_for("main")}
    )
    assert load_course(course.root).exercise_ids == ("a", "week-1")


def test_classrooms_points_are_said_to_be_lost(imported):
    said = imported({"a.py": RIGHT, "test_a.py": suite_for("a"), ".github/classroom/autograding.json": "{}"})
    assert "Not carried over: the points in .github/classroom/autograding.json." in said


def test_a_runner_of_in_files_is_no_suite(course, imported):
    imported({"1.in": "1\n", "1.out": "2\n", "test_all.py": "import subprocess\ndef test_all():\n    pass\n"})
    assert [case.output for case in load_course(course.root).exercises[0].cases] == ["2\n"]


def test_without_a_solution_that_passes_it_is_a_draft(course, imported):
    said = imported({"task_one.py": WRONG, "test_task_one.py": suite_for("task_one")})
    assert "task_one.py: it fails 1 of 2 tests" in said and "Add reference/task-one.py" in said
    assert not (course.root / "reference").exists()
    definition = course.root / "testcases/task-one.yaml"
    definition.write_bytes(definition.read_bytes().replace(b"\ndraft: true", b""))
    course.put("reference/task-one.py", RIGHT)
    assert scores(course, "task_one.py") == {"right": 2, "wrong": 1}


def test_limits_leave_room_for_the_solution(course, imported):
    course.put("grader.yaml", "limits: {time: 0.3}\n")
    tests = """import subprocess, sys, time
def test_slow():
    start = time.process_time()
    while time.process_time() < start + 0.2:
        pass
def test_script():
    assert subprocess.check_output([sys.executable, "hello.py"]).strip() == b"Hi"
"""
    imported({"hello.py": "print('Hi')\n", "test_hello.py": tests})
    limits = yaml.safe_load((course.root / "testcases/hello.yaml").read_bytes())["limits"]
    assert limits == {"time": 1.5, "processes": 8}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.py": "", "b.py": "", "test_it.py": "import b\n" + suite_for("a")}, "Rename it test_NAME.py"),
        ({"a.py": "", ".meta/config.json": '{"files": 1}'}, "not laid out as Exercism's"),
        ({"a.go": "", ".meta/config.json": '{"files": {"solution": ["a.go"]}}'}, "not one Python file"),
    ],
)
def test_what_cannot_be_imported(imported, files, cause):
    assert cause in imported(files, status=2)
