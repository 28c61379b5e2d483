"""Libraries that only some commands need stay out of the others."""

import re

import pytest

from support.course_folder import DOUBLER

OPTIONAL = {
    "dask",
    "distributed",
    "filelock",
    "flask",
    "jinja2",
    "markdown_it",
    "openpyxl",
    "polib",
    "pygments",
    "tabulate",
    "xlsxwriter",
}


@pytest.mark.parametrize("arguments", [["--help"], ["grade"], ["check", "submissions/student/task.py"]])
def test_optional_libraries_are_not_loaded(course, arguments):
    course.add_doubling()
    course.hand_in("student", DOUBLER)
    finished = course.grader(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = set(re.findall(r"^import time:.*\| +(\w+)", finished.stderr, re.MULTILINE))
    assert finished.returncode == 0
    assert "click" in loaded
    assert not loaded & OPTIONAL
