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
