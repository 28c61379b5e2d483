"""What a call must raise or print, what `setup` gives it, and what is said when it fails."""

import pytest

from support.tables import advice_of, bundled, grade_rows, new_course, row

ONE = {"call": "f()", "returns": "1"}
BOX = {"call": "box(2)", "output": "##\n##\n"}
DRAWS = "def box(n):\n    for _ in range(n): print('#' * n)\n"
TAKE = "a = Account(5)\na.take(9)"
ACCOUNT = "class Account:\n    def __init__(self, n): {}\n"
SETTER = "    x = property(None, lambda self, x: int('x'))"
ROOT = {"call": "root(DATA) == math.sqrt(4) == check()", "returns": "True"}
SETUP = "import math\nDATA = 4\ndef check(): return math.floor(root(DATA))"
ROOTS = "def root(x): return math.sqrt(x)"
SAVES = "print('Saved out.csv')\nopen('out.csv', 'w', encoding='utf-8-sig').write('{}')"
FILES = {"output_files": {"out.csv": "a,1"}, "ignore_output": True}


def raising(source, call, error, **keys):
    return row(source, {"call": call, "raises": error, **keys})


PASSING = [
    raising(ACCOUNT.format("pass") + "    def take(self, n): raise ValueError", TAKE, "ValueError"),
    raising(ACCOUNT.format("raise ValueError"), TAKE, "ValueError", raises_anywhere=True),
    raising(ACCOUNT.format("pass") + SETTER, "a = Account(5)\na.x = -1", "ValueError"),
    raising(ACCOUNT.format("pass") + SETTER, "a = Account(5)\na.x = -1\na.x", "ValueError"),
    raising(ACCOUNT.format("self.__n = n"), "Account(5).__n", "AttributeError"),
    raising("def f(x): return x / 2", "f('a')", "TypeError"),
    raising("def f(): return iter([])", "next(f())", "StopIteration"),
    row("import math\n" + ROOTS, ROOT, setup=SETUP),
    row("def root(x):\n    from math import sqrt\n    return sqrt(DATA)", ROOT, setup=SETUP),
    row(ROOTS, ROOT, setup=SETUP + "\nmath = math"),
    row("def f(): return Node", ONE | {"files": {"given.py": "Node = 1"}}, setup="from given import Node"),
    row(DRAWS + "box(5)\nimport atexit\natexit.register(print, 'bye')", BOX),
    row(DRAWS + "    return 7", BOX),
    row("def f(): return 1\nprint(f(), int(input()))\nprint('done')", ONE),
    row("def f(): return 1\nprint(open('mine.txt').read())", ONE),
    row(SAVES.format("a,1"), FILES),
]
FAILING = [
    (raising(ACCOUNT.format("raise ValueError"), TAKE, "ValueError"), "too early, in: a = Account(5)"),
    (raising(ACCOUNT.format("pass"), TAKE, "AttributeError"), "lacks something"),
    (raising(ACCOUNT.format("pass"), TAKE, "Exception"), "lacks something"),
    (raising("def f(): pass", "f('a')", "TypeError"), "parameters do not fit"),
    (raising("class A: pass", "A(1)", "TypeError"), "parameters do not fit"),
    (raising("f = 3", "f('a')", "TypeError"), "lacks something"),
    (row(ROOTS, ROOT, setup=SETUP), "import math"),
    (row("def f(): return sqrt(1)", ONE, setup="from math import *"), "sqrt is not defined"),
    (row("def box(n): pass\nprint('##\\n##')", BOX), "printed nothing"),
    (row("def box(n): return '##\\n##'", BOX), "Use print(), not return"),
    (row(DRAWS, BOX | {"returns": "7"}), "should return 7"),
    (row("def box(n): print('##\\n#')", BOX), "Line 2"),
    (
        row("def f(): return 2", {"call": "x = 1\nassert f() == x\nx", "returns": "1"}),
        "f() == x The left side of the comparison is 2",
    ),
    (row("def f(): return 1\nprint(f() / 0)", ONE), "below the functions"),
    (row("def f(): return 1\nprint(f(), int(input()))", ONE, strict=True), "__main__"),
    (row("def f(): return 'x' * 10**6", ONE, limits={"output": 0.5}), "returned value"),
    (row(SAVES.format("a,2"), FILES), "out.csv is wrong. Line 1, column 3"),
]


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    results = grade_rows(new_course(tmp_path_factory), PASSING + [each for each, _ in FAILING])
    return {each: result["cases"][0] for each, result in results.items()}


@pytest.mark.parametrize("program", PASSING)
def test_a_right_program_passes(cases, program):
    assert cases[program]["verdict"] == "passed", cases[program]


@pytest.mark.parametrize(("program", "words"), FAILING)
def test_a_wrong_program_is_told_the_cause(cases, program, words):
    case = cases[program]
    assert case["score"] == 0 and words in f"{case['message']} {advice_of(case)}"


@pytest.mark.in_process
def test_printing_calls_work_from_the_reference_to_the_bundle(course):
    course.put("reference/sizes.py", "def generate(pick): return f'box({pick.integer(\"n\", 3, 5)})'")
    definition = {
        "generator": {"file": "sizes.py", "count": 2},
        "cases": [{"call": "box(2)", "prints": True}],
    }
    course.add_exercise(definition, DRAWS + "print('loading')")
    assert course.verdicts("def box(n): print('##\\n##')") == ["passed", "wrong_answer", "wrong_answer"]
    assert bundled(course)["task"]["cases"][0]["output"] == BOX["output"]
    assert "##" in course.grader("show", "task").stdout and not course.grader("validate").stderr
    wrong = course.grader("check", "submissions/student/task.py", "--input", "box(3)")
    assert wrong.returncode == 1 and "###" in wrong.stdout and "grader-call" not in wrong.stdout
    assert course.grader("check", course.put("task.py", DRAWS), "--course", "bundle.zip").returncode == 0


@pytest.mark.in_process
def test_ignored_output_stays_ignored_on_ones_own_data(course):
    course.add_exercise({"cases": [{"output_files": ["out.csv"], "ignore_output": True}]}, SAVES.format(1))
    file = course.put("task.py", "open('out.csv', 'w').write('1')")
    assert course.grader("check", file, "--input", "5").returncode == 0
    assert bundled(course)["task"]["cases"] == [{"output_files": {"out.csv": "1"}, "ignore_output": "true"}]


@pytest.mark.in_process
def test_a_reference_may_show_that_an_early_exception_is_meant(course):
    source = ACCOUNT.format("raise ValueError")
    course.add_exercise({"cases": [{"call": TAKE, "raises": "ValueError"}]}, source)
    assert course.verdicts(source) == ["passed"]
    assert bundled(course)["task"]["cases"][0]["raises_anywhere"] == "true"


@pytest.mark.in_process
@pytest.mark.parametrize(
    ("definition", "words", "status"),
    [
        ({"setup": "x = 1", "cases": [{"output": "1"}]}, "ignores it", 0),
        ({"setup": "x = 1", "cases": [{"output": "1"}, ONE]}, "without it", 0),
        ({"cases": [{"ignore_output": True}]}, "any program that ends passes", 0),
        ({"cases": [FILES | {"output": "1"}]}, "Keep one", 2),
        ({"cases": [BOX | {"prints": False}]}, "Keep one", 2),
        ({"checker": "lax.py", "cases": [{"output": "1"}]}, "accepts nonsense", 2),
    ],
)
def test_a_key_that_would_do_nothing_is_pointed_out(course, definition, words, status):
    course.put("reference/lax.py", "print('OK')")
    course.add_exercise(definition)
    course.hand_in("student", "print(1)")
    finished = course.grader("validate")
    assert words in finished.stderr and finished.returncode == course.grader("grade").returncode == status


@pytest.mark.in_process
@pytest.mark.parametrize(
    ("reference", "verdict"), [(ROOTS, "passed"), ("import math\n" + ROOTS, "runtime_error")]
)
def test_students_may_rely_on_the_imports_that_the_reference_relies_on(course, reference, verdict):
    course.add_exercise({"setup": SETUP, "cases": [ROOT]}, reference)
    assert course.verdicts(ROOTS) == [verdict]
    assert ("math = math" in bundled(course)["task"]["setup"]) == (verdict == "passed")
