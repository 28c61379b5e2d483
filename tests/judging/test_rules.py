import pytest

import grader

from support.tables import grade_rows, new_course, row

MUTUAL = "def even(n):\n    return n == 0 or odd(n - 1)\ndef odd(n):\n    return n != 0 and even(n - 1)"
TREE = "class Node:\n    def size(self):\n        return 1 + self.left.size()"
SORTER = "class Bag:\n    def sort(self): pass\n"
GUARD = "if __name__ == '__main__':\n    "
FORBIDDEN = [
    ("if", GUARD + "if x: pass", 2),
    ("if", "if __name__ == '__main__' and x: pass", 1),
    ("sorted", GUARD + "sorted(xs)", 2),
    ("sorted", "x: print(sorted(xs)) = 1", 1),
    ("str", "x: str = 1\ny: str = str(x)", 2),
    ("sorted", "x = 1\nprint(sorted(xs))", 2),
    ("sorted", "f = sorted", 1),
    ("sorted", "print(f'{sorted(xs)}')", 1),
    ("sorted", "sorted = sorted", 1),
    ("sorted", "ｓorted(xs)", 1),
    ("sorted", "def f(xs, sorted=sorted): return sorted(xs)", 1),
    ("sorted", "from builtins import sorted as s", 1),
    ("sorted", "def f(sorted): pass\nsorted(xs)", 2),
    ("sorted", "if False: sorted = None\nsorted(xs)", 2),
    ("sorted", "def sorted(): pass\ndel sorted\nsorted(xs)", 3),
    ("sorted", "class A:\n    def sorted(self):\n        return sorted(self.xs)", 3),
    ("max", "max = max(xs)", 1),
    ("max", "def f(xs): return max(xs)\nprint(f([1]))\nmax = 0", 1),
    ("max", "[max for max in [max(xs)]]", 1),
    ("sort", "(xs\n  .sort())", 2),
    ("sort", "def sort(xs):\n    xs.sort()", 2),
    ("sort", "class Bag:\n    def sort(self):\n        self.items.sort()", 3),
    ("sort", "getattr(xs, 'sort')()", 1),
    ("list.sort", "xs.sort()", 1),
    ("heapq", "import heapq as h", 1),
    ("heapq", "from heapq import nlargest", 1),
    ("heapq", "__import__('heapq')", 1),
    ("os", "import os.path", 1),
    ("math.sqrt", "import math as m\nm.sqrt(2)", 2),
    ("math.sqrt", "from math import sqrt as root", 1),
    ("math.sqrt", "from math import *\nsqrt(2)", 2),
    ("for", "x = 1\ry = [x for x in xs]", 2),
    ("while", "while x: pass", 1),
    ("loop", "while x: pass", 1),
    ("if", "[x for x in xs if x]", 1),
    ("import", "from os import path", 1),
    ("match", "match x:\n    case 1: pass", 1),
    ("recursion", "def f(n):\n    return f(n - 1)", 2),
    ("recursion", MUTUAL, 4),
    ("recursion", "class A:\n    def f(self):\n        self.f()", 3),
    ("recursion", "f = lambda n: f(n - 1)", 1),
    ("recursion", "def depth(t):\n    return max(map(depth, t))", 2),
]
OWN_NAMES = [
    ("if", GUARD + "pass"),
    ("list", "def f(a: list[int], *b: list) -> list | None:\n    c: list = []"),
    ("sorted", "# sorted(xs)\nprint('sorted(xs)', is_sorted)"),
    ("sorted", "def f(xs):\n    sorted = []\n    return sorted"),
    ("sorted", "def f(xs): return sorted(xs)\ndef sorted(xs): return xs\nprint(sorted([]))"),
    ("sorted", "def mine(xs): return xs\nsorted = mine\nsorted([])"),
    ("sum", "sum = 0\nfor x in xs:\n    sum = sum + x\nprint(sum)"),
    ("sum", "def f():\n    global sum\n    sum = 1\nf()\nprint(sum)"),
    ("max", "for i, x in enumerate(xs):\n    if i == 0 or x > max:\n        max = x\nbest = max"),
    ("max", "import sys\nleast = sys.float_info.max"),
    ("min", "from sys import float_info\nmost = float_info.min"),
    ("max", "min, max = 0, 0\nbest = max"),
    ("max", "def f(max): return lambda: max\nf(max=3)"),
    ("max", "class A:\n    def f(self, other):\n        self.max = other.max"),
    ("sort", "def sort(xs): return xs\nsort([])"),
    ("sort", SORTER + "    def show(self): self.sort()\nbag = Bag()\nbag.sort()\nBag().sort()"),
    ("math", "math = 5\nprint(math.real)"),
    ("math.sqrt", "import math\ndef sqrt(x): return math.pow(x, 0.5)\nsqrt(2)"),
    ("while", "for x in xs: print('while')"),
    ("recursion", "def f(): pass\ndef g(): f(); f()\ng()"),
    ("recursion", "def total(xs):\n    total = 0\n    print(total)"),
    ("recursion", "class Stack:\n    def pop(self):\n        return self.items.pop()"),
    ("recursion", "class A:\n    def len(self):\n        return len(self.items)"),
    ("sorted", "x = " + "1 + " * 900 + "1"),
]
REQUIRED = [
    ("if", GUARD + "if x: pass", GUARD + "pass"),
    ("set", "x = set()", "x: set = 1"),
    ("yield", "def f(): yield 1", "def f(): return (x for x in xs)"),
    ("recursion", MUTUAL, "def recursion(n): return n\nrecursion(recursion(1))"),
    ("recursion", TREE, "class B(A):\n    def f(self): super().f()"),
    ("recursion", "def f(n):\n    def go(k): return go(k)\n    return go(n)", "def f(n): 'f(n)'"),
    ("gcd", "def gcd(a, b): pass", "gcd = 3\nprint(gcd)"),
    ("def gcd", "def gcd(a, b): pass", "from math import gcd"),
    ("class Stack", "class Stack: pass", "def Stack(): pass"),
    ("map", "map(int, xs)", "# map"),
    ("while", "while x: pass", "for x in xs: pass"),
]

UNPARSABLE = ["x = 1\nif x\n", "\0", "(" * 500, "1+" * 120_000 + "1"]
IMPORTED = row("import a", forbid=["sorted"], siblings={"a.py": "from b import f", "b.py": "\nsorted([])"})
INNOCENT = [
    # A package comes whole, with files that nothing imports.
    row("import lib", forbid=["sorted"], siblings={"lib/draft.py": "sorted([", "lib/tests.py": "sorted([])"}),
    row(
        "from mine import sort\nimport mine\nmine.sort(sort)",
        forbid=["sort"],
        siblings={"mine.py": "def sort(x): 1"},
    ),
    row("import mine", require=["recursion"], siblings={"mine.py": MUTUAL}),
]
TRIED_OUT = row(f"def f(): return 1\n{GUARD}sorted([])", {"call": "f()", "returns": "1"}, forbid=["sorted"])
TOO_LARGE = row("import data", forbid=["sorted"], siblings={"data.py": "x = 1\n" * 50_000})
# These programs print no answer, and many use a name that they never define.
WAS_RUN = ("wrong_answer", "runtime_error")


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    rows = [
        *(row(source, forbid=[rule]) for rule, source, *_ in FORBIDDEN + OWN_NAMES),
        *(row(source, require=[rule]) for rule, *sources in REQUIRED for source in sources),
        *(row(source, forbid=["sorted"]) for source in UNPARSABLE),
        *(IMPORTED, *INNOCENT, TRIED_OUT, TOO_LARGE),
    ]
    results = grade_rows(new_course(tmp_path_factory), rows)
    return {each: result["cases"][0] | {"file": f"{result['id']}.py"} for each, result in results.items()}


@pytest.mark.parametrize(("rule", "source", "line"), FORBIDDEN)
def test_a_forbidden_use_is_found_with_its_line(cases, rule, source, line):
    case = cases[row(source, forbid=[rule])]
    assert case["verdict"] == "rule_violation"
    assert case["error"] == f"{case['file']}:{line}: {source.splitlines()[line - 1].strip()}"
    assert f"line {line}" in case["message"]


@pytest.mark.parametrize(("rule", "source"), OWN_NAMES, ids=lambda value: value[:30])
def test_a_students_own_names_break_no_rule(cases, rule, source):
    assert cases[row(source, forbid=[rule])]["verdict"] in WAS_RUN


@pytest.mark.parametrize(("rule", "meets", "misses"), REQUIRED)
def test_require(cases, rule, meets, misses):
    met, missed = (cases[row(source, require=[rule])] for source in (meets, misses))
    assert met["verdict"] in WAS_RUN
    assert missed["verdict"] == "rule_violation" and rule in missed["message"]


def test_what_only_looks_like_the_required_construct_is_named(cases):
    for rule, _, misses in REQUIRED[0], REQUIRED[2]:
        assert "does not count" in cases[row(misses, require=[rule])]["advice"][0]


def test_code_that_no_call_runs_breaks_no_rule(cases):
    assert cases[TRIED_OUT]["verdict"] == "passed"


def test_rules_follow_imports_but_not_files_that_lie_beside(cases):
    assert cases[IMPORTED]["error"] == "b.py:2: sorted([])"
    assert [cases[each]["verdict"] for each in INNOCENT] == ["wrong_answer"] * 3


@pytest.mark.parametrize("source", UNPARSABLE, ids=range(4))
def test_a_syntax_error_is_a_compile_error(cases, source):
    assert cases[row(source, forbid=["sorted"])]["verdict"] == "compile_error"


def test_a_source_too_large_to_read_goes_to_the_teacher(cases):
    assert cases[TOO_LARGE]["verdict"] == "grader_error"


def test_parsing_warns_nobody(course, recwarn):
    course.add_doubling(forbid=["sorted"])
    assert grader.check(grader.load_course(course.root), course.put("task.py", r"print(42); '\d'")).score == 1
    assert not [warning for warning in recwarn if "escape" in str(warning.message)]


def test_a_rule_that_could_never_match_is_refused(course):
    course.add_doubling(forbid=["sorted", "math.sqrt", "for", "recursion", "def gcd", "class Stack"])
    assert grader.load_course(course.root).exercise_ids == ("task",)
    for rule in ["**", "in", "sorted()", "", "import math", ".sort", "def a.b"]:
        course.add_doubling(forbid=[rule])
        with pytest.raises(grader.UsageError, match="forbid"):
            grader.load_course(course.root)
