import json

import pytest

from support.tables import advice_of, grade_rows, new_course, row
from support.tools import require_tool

CASE = {"input": "12", "output": "2", "points": 4}
# A checker is tried on the written answer and on none first, so each of these misbehaves only on another.
ACCEPTS_THE_ANSWER = """\
import sys
is_kattis = sys.argv[3].endswith('/')
printed = sys.stdin.read() if is_kattis else open(sys.argv[2]).read()
if printed == '2': sys.exit(42 * is_kattis)
if not printed: sys.exit(1 + 42 * is_kattis)
"""
TELLS = """\
print('secret', flush=True)
print('secret', file=sys.stderr, flush=True)
print('Too small.', file=open(sys.argv[3] + 'teammessage.txt', 'a'), flush=True)
"""


def ending(status, stderr=""):
    return f"sys.stderr.write({stderr!r})\nsys.exit({status})"


CONVENTIONS = [
    ("grader", ending(0), "passed", 4),
    ("grader", ending(1), "wrong_answer", 0),
    ("grader", ending(2), "grader_error", 0),
    ("grader", "import ctypes\nctypes.string_at(1)", "grader_error", 0),
    ("grader", "raise ValueError", "grader_error", 0),
    ("grader", ending(1, 'Exception in thread "main"'), "grader_error", 0),
    ("grader", "print('x' * 9 * 2**20)", "grader_error", 0),
    ("testlib", ending(0), "passed", 4),
    ("testlib", ending(2), "wrong_answer", 0),
    ("testlib", ending(3), "grader_error", 0),
    ("testlib", ending(7, "points 0.25 nearly"), "wrong_answer", 1),
    ("testlib", ending(7, "points 1.0"), "passed", 4),
    ("testlib", ending(7, "points 10"), "grader_error", 0),
    ("testlib", ending(7, "points 1.5"), "grader_error", 0),
    ("testlib", ending(0, "partially correct (0) no"), "grader_error", 0),
    ("kattis", ending(42), "passed", 4),
    ("kattis", ending(43), "wrong_answer", 0),
    ("kattis", ending(0), "grader_error", 0),
]
TELLING = [TELLS + ending(43), TELLS + ending(1), "answer = secret = {}\nanswer = secret[1]"]
FAILED = [
    (r"import os; os.write(1, b'\xff')", "wrong_answer"),
    ("print('x' * 9 * 2**20)", "output_limit"),
    ("raise OSError", "runtime_error"),
]
BROKEN = "raise ValueError"
CHECKERS = list(dict.fromkeys([*(source for _, source, _, _ in CONVENTIONS), *TELLING]))
WITHHELD = [row(f"print({n})", {"output": "2"}, withheld_checker=True) for n in (2, 3)]


def checked(style, checker, source="print(3)"):
    return row(source, CASE, checker={"file": f"check{CHECKERS.index(checker)}.py", "style": style})


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    course = new_course(tmp_path_factory)
    for number, source in enumerate(CHECKERS):
        course.put(f"reference/check{number}.py", ACCEPTS_THE_ANSWER + source)
    rows = [
        *(checked(style, source) for style, source, _, _ in CONVENTIONS),
        *(checked("kattis", source) for source in TELLING),
        *(checked("grader", BROKEN, source) for source, _ in FAILED),
        *WITHHELD,
    ]
    return {each: result["cases"][0] for each, result in grade_rows(course, rows).items()}


@pytest.mark.parametrize(("style", "checker", "verdict", "score"), CONVENTIONS)
def test_each_convention(cases, style, checker, verdict, score):
    case = cases[checked(style, checker)]
    assert (case["verdict"], case["score"]) == (verdict, score)


@pytest.mark.parametrize(("compiler", "cause"), [("gcc", "does not compile"), ("absent-compiler", "absent")])
def test_a_checker_that_cannot_be_built_fails_nobody(course, compiler, cause):
    if compiler == "gcc":
        require_tool("gcc")
    course.put("grader.yaml", f"languages:\n  c:\n    compile: {compiler} -o {{binary}} {{sources}}\n")
    course.put("reference/check.c", "int main() { return }")
    course.add_doubling(checker="check.c")
    course.hand_in("student", "print(3)")
    finished = course.grader("grade")
    assert (finished.returncode, finished.stdout) == (2, "")
    assert "can judge nobody" in finished.stderr and cause in finished.stderr


def test_a_checker_that_never_rejects_is_pointed_out(course):
    course.put(
        "reference/check.py", "import sys\nprint('OK' if int(open(sys.argv[2]).read()) == 42 else 'No')"
    )
    course.add_doubling(checker="check.py")
    assert "rejected none" in course.grader("validate").stderr


def test_students_see_what_a_checker_writes_for_them_and_nothing_else(cases):
    told = [cases[checked("kattis", source)] for source in TELLING]
    assert advice_of(told[0]) == "Too small."
    assert "secret" not in json.dumps(told)


@pytest.mark.parametrize(("source", "verdict"), FAILED)
def test_a_run_that_has_already_failed_needs_no_checker(cases, source, verdict):
    assert cases[checked("grader", BROKEN, source)]["verdict"] == verdict


def test_without_the_checker_another_answer_is_not_called_wrong(cases):
    assert [cases[each]["verdict"] for each in WITHHELD] == ["passed", "grader_error"]


def test_a_checker_needs_neither_an_answer_nor_a_reference(course):
    course.put(
        "reference/echo.py", "import sys\nsys.exit(open(sys.argv[1]).read() != open(sys.argv[2]).read())"
    )
    course.add_exercise({"checker": "echo.py", "cases": [{"input": "a"}]})
    assert course.verdicts("print(input())") == ["passed"]
