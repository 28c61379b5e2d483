"""A failure shows what the names in its call stand for, and what was printed, however the run ended."""

import pytest

from support.tables import BRIEF, SPIN
from support.tools import require_tool

pytestmark = pytest.mark.in_process

SETUP = """\
import math, random
SIZE = 3
DATA = [9, 4, 7][:SIZE]
DATA.append(11)
PAIR, SECRET = (1, 2), [777001]
SECRET.extend(DATA + [777002])
TABLE = {"open": [5, 6], "closed": [777003]}
def sample():
    return [8, 8]
def solution(items):
    return 777004
"""
SUITE = """\
import pytest, unittest
from task import top
DATA = [9, 4, 7]
OTHER = [777001]
@pytest.fixture
def few():
    return DATA[:2]
@pytest.mark.parametrize("more", [[5, 6]])
def test_few(few, more):
    assert top(few + more) == 9
class Test(unittest.TestCase):
    def setUp(self):
        self.items = [31, 32]
    def test_items(self):
        self.assertEqual(top(self.items), 32)
"""


def checked(course, source, name="task.py", *options):
    return course.grader("check", course.put(name, source), *options).stdout


def feedback(course, source):
    course.hand_in("student", source)
    course.grader("grade", "--feedback", "out")
    return "".join(path.read_text("utf-8") for path in course.root.glob("out/*.html"))


def test_the_data_of_a_call_is_shown_and_that_of_hidden_cases_is_not(course):
    cases = [
        {"call": "top(DATA, PAIR, TABLE['open'], sample()) == solution(math.pi)", "returns": "True"},
        {"call": "top(SECRET, TABLE['closed'])", "returns": "1", "hidden": True},
    ]
    course.add_exercise({"setup": SETUP, "cases": cases})
    wrong = "def top(*given):\n    return 0\n"
    for view in (checked(course, wrong), course.grader("show", "task").stdout, feedback(course, wrong)):
        for line in ("SIZE = 3", "DATA = [9, 4, 7]", "DATA.append(11)", "PAIR = (1, 2)", "[5, 6]", "[8, 8]"):
            assert line in view
        assert "7770" not in view


@pytest.mark.slow
def test_the_data_of_a_test_is_shown(course):
    course.put("testcases/test_task.py", SUITE)
    course.add_exercise({"tests": "test_task.py", "limits": BRIEF}, "top = max\n")
    shown = feedback(
        course, f"def top(items):\n    print('got', 'here')\n    exec({SPIN!r} * (9 in items))\n"
    )
    assert "DATA = [9, 4, 7]" in shown and "return DATA[:2]" in shown and "[31, 32]" in shown
    assert "[[5, 6]]" in shown
    assert shown.count("got here") == 2 and "7770" not in shown


def test_what_a_function_printed_in_place_of_returning(course):
    course.add_exercise({"cases": [{"call": "twice(21)", "returns": "42"}]})
    source = "def twice(n):\n    print('Twice:', 2 * n)\n"
    assert "Twice: 42" in checked(course, source) and "Twice: 42" in feedback(course, source)


@pytest.mark.parametrize(
    ("case", "source"),
    [
        ({"output": "1"}, "print('got', end=' here')\nsum(range(10**9))\n"),
        ({"output": "1"}, "print('got', 'here')\nkept = [b'x' * 2**20 for _ in range(300)]\n" + SPIN),
        ({"call": "f()", "returns": "1"}, f"def f():\n    print('got', 'here')\n    exec({SPIN!r})\n"),
        ({"dialogue": [{"send": "a"}, {"expect": "b"}]}, "input()\nprint('got', 'here')\n" + SPIN),
    ],
)
def test_what_was_printed_before_a_limit(course, case, source):
    course.add_exercise({"cases": [case], "limits": BRIEF | {"memory": 64}})
    assert "got here" in checked(course, source)


def test_what_a_c_program_printed_before_a_limit(course):
    require_tool("gcc")
    course.add_doubling(limits=BRIEF)
    loop = "while (clock() < 5 * CLOCKS_PER_SEC);"
    source = f'#include <stdio.h>\n#include <time.h>\nint main() {{ printf("got %s", "here"); {loop} }}'
    assert "got here" in checked(course, source, "task.c")


@pytest.mark.parametrize("source", ["print('got', 'here')", "print('got', 'here'); 1 / 0"])
@pytest.mark.parametrize("printing", [{"ignore_output": True}, {"output": ""}])
def test_a_file_exercise_shows_the_expected_file(course, source, printing):
    case = {"files": {"in.txt": "a"}, "output_files": {"out.txt": "wanted line\n"}, **printing}
    course.add_exercise({"cases": [case]})
    shown = checked(course, source)
    assert "wanted line" in shown and "got here" in shown and "Expected (nothing)" not in shown


def test_the_memory_limit_names_its_usual_cause(course):
    course.add_doubling(limits={"memory": 64})
    assert "loop that never ends" in " ".join(checked(course, "data = bytearray(100 * 2**20)").split())
