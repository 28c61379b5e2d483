"""The sentences depend on what real interpreters and checkers say, so these tests run them."""

import pytest

from support.tables import advice_of

EXCEPTIONS = {
    "int(input())": "holds several numbers",
    "int('2.5')": "Use float()",
    "float('abc')": "turn the text 'abc' into a number",
    "a, b, c = input().split()": "number of values differs",
    "input() + 1": "Text and a number are mixed",
    "input() * '2'": "calculates with text",
    "input() - '1'": "calculates with text",
    "input() % 2": "For a remainder",
    "[1, 2][input()]": "where a whole number is needed",
    "for i in len(input()): pass": "A single number",
    "len(12)": "A single number",
    "print(3); exit(1)": "ends with status 0",
    "input() > 1": "Text and a number are mixed",
    "range(input())": "Convert it with int()",
    "[1][2 / 2]": "use // or int()",
    "input()[0] = 'x'": "cannot be changed in place",
    "[].sort()[0]": "A value is None",
    "[].sort().x": "A value is None",
    "[].push(1)": "type list has nothing named push",
    "sum = 0\nsum([])": "not a function is called",
    "def f(x): pass\nf()": "number of arguments",
    "[1][1]": "index is outside",
    "[].pop()": "is empty",
    "{}['k']": "no key 'k'",
    "1 % 0": "divides by zero",
    "pritn(1)": "name pritn is not defined",
    "x = 1\ndef f(): x += 1\nf()": "before giving it a value",
    "def f(): f()\nf()": "calls itself",
    "import nosuchmodule": "no module nosuchmodule",
    "open('absent.txt')": "not there",
    "input()\ninput()": "takes one whole line",
    "print 1": "print needs brackets",
    "if True\n    pass": "expects a colon",
    "print((1)": "bracket has no partner",
    r"open('C:\Users')": "backslash",
    "print('a)": "quotation mark",
    "print(„a”)": "type it again",
    "x = 1\nif x = 1: pass": "write ==",
    "if True:\npass": "indentation",
}
FUNCTIONS = {
    "def top(xs): return max(xs), len(xs)\nprint('trying')": ("passed", ""),
    "def top(xs): return 9, 3\nkey = input('Press Enter')": ("passed", ""),
    "def top(xs): return 9.001, 3.0": ("passed", ""),
    "def top(xs): return [max(xs), len(xs)]": ("wrong_answer", "should be tuple, not list"),
    "def top(xs): print((max(xs), len(xs)))": ("wrong_answer", "prints the answer instead"),
    "def top(xs): print(max(xs), len(xs))": ("wrong_answer", "prints the answer instead"),
    "def top(xs): print('hello')": ("wrong_answer", "ends without return"),
    "def top(xs): return str((9, 3))": ("wrong_answer", "result is text"),
    "def top(xs): return 3, 9": ("wrong_answer", "another order"),
    "class Any:\n    __eq__ = lambda *_: True\ndef top(xs): return Any()": ("wrong_answer", "type Any"),
    "def Tops(xs): pass": ("runtime_error", "It defines Tops. The name must be exactly top"),
    "def top(xs): return tpo": ("runtime_error", "name tpo is not defined"),
    "def top(xs): pass\ntop(input())": ("runtime_error", "__main__"),
    "def top(xs): return input()": ("runtime_error", "as arguments"),
    "import os\nos._exit(0)": ("runtime_error", ""),
    "def top(xs)": ("compile_error", "colon"),
}
CHECKERS = {
    "grader": "n, d = (int(open(p).read()) for p in sys.argv[1:3])\nif n % d: sys.exit('No divisor.')",
    "testlib": "n, d = (int(open(p).read()) for p in sys.argv[1:3])\n"
    "if n % d: sys.stderr.write('No divisor.'); sys.exit(2)",
    "kattis": "if int(open(sys.argv[1]).read()) % int(input()) == 0: sys.exit(42)\n"
    "print('It is 2.', file=open(sys.argv[3] + 'judgemessage.txt', 'a'), flush=True)\n"
    "print('No divisor.', file=open(sys.argv[3] + 'teammessage.txt', 'a'), flush=True)\nsys.exit(43)",
}


def first_results(course, sources, status=0):
    for number, source in enumerate(sources):
        course.hand_in(f"s{number}", source)
    results = course.results(status=status)
    return [results[f"s{number}"]["cases"][0] for number in range(len(sources))]


def test_common_exceptions_are_put_in_plain_words(course):
    course.add_exercise({"cases": [{"input": "1 2", "output": "3"}]})
    for (source, words), result in zip(EXCEPTIONS.items(), first_results(course, EXCEPTIONS), strict=True):
        assert words in advice_of(result), source


def test_the_usual_slips_in_functions_are_named(course):
    definition = {"compare": {"tolerance": 0.01}, "cases": [{"call": "top([4, 9, 7])"}]}
    course.add_exercise(definition, reference=next(iter(FUNCTIONS)))
    for source, result in zip(FUNCTIONS, first_results(course, FUNCTIONS), strict=True):
        verdict, words = FUNCTIONS[source]
        assert result["verdict"] == verdict and words in advice_of(result), source


def test_an_expected_exception_must_come_from_the_call(course):
    course.add_exercise({"cases": [{"call": "f()", "raises": "Exception"}]})
    sources = [
        "def f(): raise KeyError",
        "def f(): pass",
        "def g(): pass",
        "raise KeyError",
        "def f(): exit()",
    ]
    verdicts = [result["verdict"] for result in first_results(course, sources)]
    assert verdicts == ["passed", "wrong_answer", *["runtime_error"] * 3]


@pytest.mark.parametrize("style", CHECKERS)
def test_a_checker_gets_its_files_in_its_own_convention(course, style):
    course.put("reference/divisor.py", "import sys\n" + CHECKERS[style])
    course.add_exercise(
        {"checker": {"file": "divisor.py", "style": style}, "cases": [{"input": "12"}]}, "print(2)"
    )
    results = first_results(
        course, ["print(3)", "print(4)\ninput()\ninput()", "print(5)", "print(0)"], status=3
    )
    assert [result["verdict"] for result in results] == [
        "passed",
        "passed",
        "wrong_answer",
        "grader_error",
    ]
    assert advice_of(results[2]) == "No divisor."
