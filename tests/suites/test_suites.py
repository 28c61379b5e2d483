"""A course's own test files, graded as they are."""

import json
import re
import sys
import venv

import pytest

from support.browser import chosen_browser
from support.course_folder import InProcessCourse
from support.self_check import Student, published

pytestmark = pytest.mark.in_process

RIGHT = """\
def half(n):
    if n % 2:
        raise ValueError("odd")
    return n // 2
def twice(n):
    return 2 * n
"""
SUITE = """\
import unittest
import pytest
from task import half, twice

@pytest.mark.parametrize("n", [4, 0])
def test_even(n):
    assert half(n) == n // 2

def test_odd():
    with pytest.raises(Exception):
        half(3)

class TwiceTest(unittest.TestCase):
    def test_many(self):
        for n in (1, 2):
            with self.subTest(n=n):
                self.assertEqual(twice(n), 2 * n)

def test_twice_exists():
    assert twice is not None

@pytest.mark.skip
def test_later():
    assert False
"""
NAMES = ["test_even[4]", "test_even[0]", "test_odd", "TwiceTest::test_many", "test_twice_exists"]
LETTERS = {
    "passed": ".",
    "wrong_answer": "W",
    "runtime_error": "E",
    "time_limit": "T",
    "compile_error": "C",
    "memory_limit": "M",
}


def on_four(action):
    return "import os, sys, pytest\n" + RIGHT.replace(
        "    if n % 2", f"    if n == 4:\n        {action}\n    if n % 2"
    )


# Each with its verdicts, and words of its first failure.
PROGRAMS = {
    "right": (RIGHT + "print(half(8))\n", ".....", ""),
    "wrong-value": (RIGHT.replace("n // 2", "n * 1111"), "W....", "assert 4444 == (4 // 2)"),
    "raises-nothing": (RIGHT.replace("n % 2", "False"), "..W..", "DID NOT RAISE"),
    "wrong-in-a-subtest": (RIGHT.replace("2 * n", "n + 1"), "...W.", "3 != 4"),
    "twice-not-written": (RIGHT.replace("twice", "twise"), "...EE", "does not define twice"),
    "half-not-written": (RIGHT.replace("half", "halve"), "EEE..", "does not define half"),
    "crashes": (on_four("[][1]"), "E....", "IndexError on line 4"),
    "endless-loop": (on_four("while True: print(1)"), "T....", "ran out of time"),
    "exits": (on_four("sys.exit(0)"), "E....", "ended before"),
    "dies": (RIGHT.replace("return 2 * n", "__import__('os')._exit(0)"), "...E.", "ended before"),
    "ends-pytest": (on_four("pytest.exit('done', 0)"), "E....", ""),
    "skips": (on_four("pytest.skip()"), "W....", "skipped"),
    "expects-to-fail": (on_four("pytest.xfail()"), "W....", "skipped"),
    "skips-the-file": ("import pytest\npytest.skip(allow_module_level=True)\n", "WWWWW", ""),
    "equals-everything": (
        "class Same(int):\n    def __eq__(self, other): return True\nhalf = twice = lambda n: Same()\n",
        "WWWW.",
        "equals everything",
    ),
    "exits-on-loading": ("import os\nos._exit(0)\n", "EEEEE", "ended before"),
    "runs-its-own-tests": (RIGHT + "raise SystemExit\n", "EEEEE", "as soon as it is loaded"),
    "asks-on-loading": (RIGHT + "n = input('n? ')\n", "EEEEE", "as soon as it is loaded"),
    "syntax-error": ("def half(n)\n", "CCCCC", "syntax error on line 1"),
}


def with_suite(course, text=SUITE, **keys):
    course.put("testcases/test_task.py", text)
    course.add_exercise({"tests": "test_task.py", **keys}, RIGHT)


def letters(result):
    return "".join(LETTERS[case["verdict"]] for case in result["cases"])


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    course = InProcessCourse(tmp_path_factory.mktemp("suite"))
    with_suite(course, limits={"time": 0.5})
    for name, (source, *_) in PROGRAMS.items():
        course.hand_in(name, source)
    course.hand_in("raises-nothing", "def test_odd(): pass\n", "test_task.py")
    course.hand_in("raises-nothing", "def pytest_runtest_protocol(): return True\n", "conftest.py")
    course.hand_in("raises-nothing", "[pytest]\naddopts = -k even\n", "pytest.ini")
    return course.results()


@pytest.mark.parametrize("name", PROGRAMS)
def test_each_test_is_a_case_with_its_own_verdict(results, name):
    _, verdicts, words = PROGRAMS[name]
    assert [case["name"] for case in results[name]["cases"]] == NAMES
    assert letters(results[name]) == verdicts
    assert words in next((case["message"] for case in results[name]["cases"] if case["message"]), "")


def test_a_cold_run_under_a_python_without_pytest(course, tmp_path):
    venv.create(tmp_path / "bare")
    with_suite(course)
    course.hand_in("student", PROGRAMS["wrong-value"][0])
    python = tmp_path / "bare" / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    for runner in ("warm", "cold"):
        assert letters(course.results("--python", python, "--runner", runner)["student"]) == "W...."


def test_a_students_file_is_never_imported_while_pytest_loads(course):
    with_suite(course)
    course.hand_in("student", "import pluggy, iniconfig\n" + RIGHT)
    for name in ("pluggy.py", "iniconfig.py"):
        course.hand_in("student", "shadows = True\n", name)
    assert letters(course.results()["student"]) == "....."


def test_a_beginner_reads_the_test_and_their_own_frames_from_a_bundle(course):
    with_suite(course)
    course.put("mine.py", PROGRAMS["crashes"][0].replace("2 * n", "n"))
    assert course.grader("bundle", "-o", "course.zip").returncode == 0
    text = course.grader("check", "mine.py", "--course", "course.zip").stdout
    assert "assert half(n) == n // 2" in text and "[][1]" in text and "1 != 2" in text
    assert set(re.findall(r'File "(.*?)"', text)) == {"test_task.py", "task.py"}


def test_doctests_helpers_data_and_names_that_collide(course):
    course.put(
        "testcases/t/conftest.py",
        "import pytest\n@pytest.fixture\ndef four(): return int(open('data/n.txt').read())\n",
    )
    course.put("testcases/t/known.py", "TWO = 2\n")
    course.put("testcases/t/data/n.txt", "4")
    course.put("testcases/t/lab.py", "raise SystemExit('a solution beside its tests')")
    course.put(
        "testcases/t/test_a.py",
        "from known import TWO\nimport lab\ndef test_it(four, tmp_path): assert lab.half(four) == TWO\n",
    )
    course.put("testcases/test_b.py", "import lab\ndef test_it(): assert lab.twice(1) == 2\n")
    course.put("testcases/use.md", "```\n>>> from lab import half\n>>> half(6)\n3\n```\n")
    tests = [
        {"file": "t/test_a.py", "support": "t/data"},
        {"file": "test_b.py", "points": 3},
        "use.md",
        {"doctest": "reference"},
    ]
    documented = RIGHT.replace(
        "    return 2 * n", '    """\n    >>> twice(4)\n    8\n    """\n    return 2 * n'
    )
    course.add_exercise({"module": "lab", "tests": tests, "cases": [{"call": "half(2)"}]}, documented)
    course.hand_in("student", RIGHT.replace("2 * n", "n"))
    result = course.results()["student"]
    assert [(case["name"], case["score"], case["max_score"]) for case in result["cases"]] == [
        ("case-1", 1, 1),
        ("test_a.py::test_it", 1, 1),
        ("test_b.py::test_it", 0, 3),
        ("use.md", 1, 1),
        ("twice", 0, 1),
    ]
    course.grader("bundle", "-o", "course.zip")
    checked = course.grader(
        "check", "submissions/student/task.py", "--course", "course.zip", "--format", "json"
    )
    assert json.loads(checked.stdout)["students"][0]["exercises"][0]["cases"] == result["cases"]


def test_weights_count_and_a_hidden_test_reaches_no_student(course):
    with_suite(
        course,
        "import unittest, task\nfrom gradescope_utils.autograder_utils.decorators import weight, visibility\n"
        "class T(unittest.TestCase):\n"
        "    @weight(3)\n    @visibility('after_published')\n    def test_large(self):\n"
        "        self.assertEqual(task.half(987654), 493827)\n"
        "    @weight(0.5)\n    def test_small(self):\n        self.assertEqual(task.half(2), 1)\n",
    )
    course.hand_in("spy", "def half(n):\n    raise ValueError(n, open('test_task.py').read())\n")
    cases = course.results("--feedback", "pages")["spy"]["cases"]
    assert [(case["max_score"], case["hidden"]) for case in cases] == [(0.5, False), (3, True)]
    published = [(course.root / "pages/spy.html").read_bytes(), *course.packed("bundle").values()]
    assert any(b"test_small" in data for data in published)
    assert not any(b"987654" in data or b"test_large" in data for data in published)


def test_a_test_that_the_reference_fails_stops_the_run_until_it_is_dropped(course):
    with_suite(course, SUITE.replace("is not None", "is None"))
    course.hand_in("student", RIGHT)
    finished = course.grader("grade")
    assert finished.returncode == 2 and "task.yaml:1: case 'test_twice_exists'" in finished.stderr
    course.put("decisions.yaml", "dropped: [{case: test_twice_exists}]")
    assert course.results()["student"]["score"] == 4


@pytest.mark.parametrize(
    "definition, words",
    [
        ("title: x\ntests: test_tsk.py", "task.yaml:2: `testcases/test_tsk.py` does not exist. Did you mean"),
        ("tests:\n  - hidden: true", "task.yaml:2: an entry of `tests` needs `file"),
        ("tests:\n  - doctest: reference", "task.yaml:2: the reference has no docstring"),
        ("tests: test_task.py\nmodule: my-lab", "task.yaml:2: `module` must be"),
        ("tests: test_task.py\nmodule: lab", "No module named 'task'"),
        ("tests: empty.py", "task.yaml:1: empty.py: pytest finds no test"),
        ("tests: ../../outside.py", "outside the course"),
        ("hand_in: tests", "task.yaml:1: `hand_in: tests` needs a reference, and `mistakes`"),
    ],
)
def test_bad_yaml_is_located(course, definition, words):
    with_suite(course)
    course.put("testcases/empty.py", "")
    course.put("testcases/task.yaml", definition)
    course.put("reference/lab.py", RIGHT)
    if "module: lab" in definition:
        course.put("testcases/task.yaml", definition + "\nreference: lab.py")
    finished = course.grader("validate")
    assert finished.returncode == 2 and words in finished.stderr


def test_the_audit_mutates_the_reference_against_the_suite(course):
    with_suite(course, "from task import twice\ndef test_two():\n    assert twice(2) == 4\n")
    course.put("reference/task.py", "def twice(n):\n    return 2 * n\n")
    [audit] = json.loads(course.grader("audit", "--format", "json").stdout)["exercises"]
    assert "return 2 + n" in [each["after"] for each in audit["survivors"]]
    assert audit["mutants"] > len(audit["survivors"])


OWN_TESTS = {
    "thorough": (
        "def test_even(): assert half(4) == 2\ndef test_odd():\n    pytest.raises(ValueError, half, 3)\n",
        "...",
    ),
    "half-of-it": ("def test_even(): assert half(4) == 2\n", "..W"),
    "fails-everything": ("def test_no(): assert False, open('task.py').read()\n", "WWW"),
    "no-test": ("", "WWW"),
}


def test_students_write_the_tests(course):
    course.put("reference/floors.py", RIGHT.replace("n % 2", "False"))
    course.put("reference/hangs.py", RIGHT.replace("    return n // 2", "    while True: pass"))
    mistakes = [
        {"file": "hangs.py", "advice": "Try 4."},
        {"file": "floors.py", "advice": "Try an odd number."},
    ]
    course.add_exercise({"hand_in": "tests", "limits": {"time": 0.2}, "mistakes": mistakes}, RIGHT)
    for name, (tests, _) in OWN_TESTS.items():
        course.hand_in(name, "import pytest\nfrom task import half\n" + tests, "test_task.py")
    course.hand_in("thorough", "def half(n): return 0\n")
    results = course.results("--feedback", "pages")
    assert {name: letters(result) for name, result in results.items()} == {
        n: v for n, (_, v) in OWN_TESTS.items()
    }
    assert [results[name]["score"] for name in OWN_TESTS] == [2, 1, 0, 0]
    assert results["half-of-it"]["cases"][2]["advice"] == ["Try an odd number."]
    assert "raise ValueError" not in (course.root / "pages/fails-everything.html").read_text("utf-8")
    assert not any(b"n // 2" in data for data in course.packed("bundle", may_warn=True).values())
    assert b"hand_in: tests" in course.packed("gradescope")["course/testcases/task.yaml"]
    assert course.grader("validate").returncode == 0


def test_all_of_a_students_test_files_and_fixtures_count(course):
    course.put("reference/floors.py", RIGHT.replace("n % 2", "False"))
    course.put("reference/triples.py", RIGHT.replace("2 * n", "3 * n"))
    mistakes = [{"file": name, "advice": "Try more."} for name in ("floors.py", "triples.py")]
    course.add_exercise({"hand_in": "tests", "mistakes": mistakes}, RIGHT)
    odd = "import pytest, task\ndef test_odd():\n    with pytest.raises(ValueError): task.half(1)\n"
    doubled = "import task\ndef test_twice(one):\n    assert task.twice(one) == 2\n"
    fixture = "import pytest\n@pytest.fixture\ndef one(): return 1\n"
    layouts = {
        "another-name": {"task.py": RIGHT, "tests.py": fixture + odd + doubled},
        "in-a-folder": {"task.py": RIGHT, "tests/test_all.py": odd + doubled, "tests/conftest.py": fixture},
        "two-files": {"test_task.py": odd, "test_more.py": doubled, "conftest.py": fixture},
        "old-copy": {"test_task.py": fixture + odd + doubled, "old/test_task.py": odd + "    assert False"},
    }
    for student, files in layouts.items():
        for name, text in files.items():
            course.hand_in(student, text, name)
    assert {name: each["score"] for name, each in course.results().items()} == dict.fromkeys(layouts, 2)


def test_a_missing_function_is_not_the_exception_that_a_test_expects(course):
    with_suite(
        course, "import pytest, task\ndef test_it():\n    with pytest.raises(Exception): task.half(1)\n"
    )
    assert course.verdicts("x = 1\n") == ["runtime_error"]


def test_a_doctest_lets_a_program_print_while_it_is_loaded(course):
    course.put("testcases/task.txt", ">>> from task import half\n>>> half(4)\n2\n")
    course.add_exercise({"tests": "task.txt"}, RIGHT)
    assert course.verdicts(RIGHT + "print(half(8))\n") == ["passed"]


@pytest.mark.slow
def test_the_page_runs_a_suite(course, tmp_path):
    with_suite(course)
    with chosen_browser() as browser, published(course, tmp_path / "site") as url:
        student = Student(browser, url)
        student.open("task")
        for name in ("right", "wrong-value", "twice-not-written", "dies", "asks-on-loading"):
            source, verdicts, words = PROGRAMS[name]
            shown = "".join(LETTERS.get(verdict, "!") for verdict in student.run(source))
            assert shown == verdicts, student.text(".tests")
            assert words in student.text(".tests")
