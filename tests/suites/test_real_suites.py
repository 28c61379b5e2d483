"""What real courses' suites do, with the verdicts that plain pytest gives."""

import pytest

pytestmark = pytest.mark.in_process

TWICE = "def twice(n):\n    return 2 * n\n"


def add_suite(course, tests, reference=TWICE):
    course.put("testcases/test_task.py", tests)
    course.add_exercise({"tests": "test_task.py"}, reference)


def test_the_stack_can_be_inspected(course):
    add_suite(course, "import inspect\ndef test_it():\n    assert inspect.stack()[0].function == 'test_it'\n")
    assert course.verdicts(TWICE) == ["passed"]


def test_introspection_finds_only_the_students_code(course):
    program = 'def f():\n    "Doc."\nclass A:\n    def __eq__(self, other):\n        "Same."\n'
    tests = """import inspect, task
def test_functions():
    assert [name for name, _ in inspect.getmembers(task, inspect.isfunction)] == ["f"]
def test_method():
    assert task.A.__eq__.__doc__ == "Same."
"""
    add_suite(course, tests, program)
    assert course.verdicts(program) == ["passed", "passed"]


def test_stdout_has_a_descriptor_and_properties_can_be_recorded(course):
    tests = """import os, sys
def test_it(record_property):
    record_property("written", os.write(sys.stdout.fileno(), b"text"))
"""
    add_suite(course, tests)
    assert course.verdicts(TWICE) == ["passed"]


@pytest.mark.parametrize("module", ["task", "task.cart"])
def test_a_package_is_the_program(course, module):
    package = {"__init__.py": "", "cart.py": "from .tax import RATE\n", "tax.py": "RATE = 2\n", "till.py": ""}
    for name, text in package.items():
        course.put(f"reference/task/{name}", text)
        course.hand_in("right", text, f"task/{name}")
        course.hand_in("wrong", text.replace("2", "3"), f"task/{name}")
    course.put(
        "testcases/test_a.py", "from task import cart, till\ndef test_it():\n    assert cart.RATE == 2\n"
    )
    course.add_exercise({"tests": "test_a.py", "module": module})
    assert {student: each["score"] for student, each in course.results().items()} == {"right": 1, "wrong": 0}
    assert course.grader("check", "submissions/right/task/cart.py").returncode == 0


def test_a_package_of_tests_keeps_its_folder(course):
    fixture = "import pytest\n@pytest.fixture\ndef {}():\n    return 2\n"
    tests = """from pathlib import Path
from task import twice
from tests import three
from .one import ONE
def test_it(outer, inner):
    assert twice(ONE) == outer == inner == three.N - 1 == int(Path("tests/two.txt").read_text())
    assert (Path(__file__).parent.parent / "task.py").is_file()
"""
    files = {"__init__.py": "", "one.py": "ONE = 1", "three.py": "N = 3", "two.txt": "2", "test_a.py": tests}
    for name, text in (files | {"conftest.py": fixture.format("inner"), "test_secret.py": ""}).items():
        course.put(f"testcases/week/tests/{name}", text)
    course.put("testcases/week/conftest.py", fixture.format("outer"))
    course.add_exercise({"tests": [{"file": "week/tests/test_a.py", "support": "week/tests/two.txt"}]}, TWICE)
    assert course.verdicts(TWICE) == ["passed"]
    assert course.verdicts(TWICE.replace("2", "3")) == ["wrong_answer"]
    assert not any("secret" in name for name in course.packed("bundle"))
    assert course.grader("check", "reference/task.py", "--course", "packed.zip").returncode == 0


def test_a_conftest_hears_that_the_session_starts(course):
    course.put("testcases/conftest.py", "def pytest_sessionstart(session):\n    session.is_heard = True\n")
    add_suite(course, "def test_it(request):\n    assert request.session.is_heard\n")
    assert course.verdicts(TWICE) == ["passed"]
