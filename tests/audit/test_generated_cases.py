import hashlib

import pytest

from support.course_folder import DOUBLER, REPOSITORY
from support.generated import generated_cases
from support.tables import new_course

ONE_NUMBER = "def generate(pick):\n    return str(pick.integer('n', -5, 1000))\n"
BROKEN = [
    (
        "def generate(pick):\n    1 / 0\n",
        ".py:2: the generator of {} crashed with ZeroDivisionError",
    ),
    ("\ndef generate(pick)\n", ".py:2: the generator of {} crashed with SyntaxError"),
    ("print(1)\n", "needs a function generate(pick)"),
    ("def generate(pick):\n    pass\n", "returned nothing and printed nothing"),
    ("def generate(pick):\n    return [1]\n", "must return text"),
    ("def generate(pick):\n    return {'inptu': '1'}\n", "must return text"),
    ("def generate(pick):\n    return {'files': {'../x': '1'}}\n", "must return text"),
    ("def generate(pick):\n    print(pick.integer(1, 5))\n", "missing 1 required"),
    ("def generate(pick):\n    print(pick.integer('n', 5, 1))\n", "no whole number from 5 to 1"),
    ("import os\nos._exit(3)\n", "ended early, with exit status 3"),
]


def inputs_of(cases):
    return [case["input"] for case in cases]


def add_generator(course, source, cases=({"input": "21"},), reference=DOUBLER, id="task", **settings):
    course.put(f"reference/make-{id}.py", source)
    course.add_exercise(
        {"generator": {"file": f"make-{id}.py", **settings}, "cases": list(cases)}, reference, id
    )


def test_cases_are_hidden_distinct_and_touch_both_bounds(course):
    cases = generated_cases(course, ONE_NUMBER, count=12, points=0.5)
    inputs = set(inputs_of(cases))
    assert course.grader("validate").returncode == 0
    assert len(inputs) == 12 and {"-5\n", "1000\n"} <= inputs
    assert all(case["hidden"] and case["max_score"] == 0.5 for case in cases)


def test_a_seed_gives_the_same_cases_on_every_python_and_platform(course):
    """Teachers compare grades across computers and years, so this digest must never change."""
    boards = (REPOSITORY / "reference/life-generator.py").read_bytes()
    inputs = inputs_of(generated_cases(course, boards, count=20))
    assert hashlib.sha256("".join(inputs).encode()).hexdigest()[:16] == "c5d053b27f25543d"
    assert inputs_of(generated_cases(course, boards, count=20, seed=1)) != inputs


def test_a_bound_that_depends_on_another_number_is_touched_too(course):
    source = (
        "def generate(pick):\n    a = pick.integer('a', 1, 10**6)\n"
        "    print(a, pick.integer('b', a, 2 * a), pick.integer('c', -a, 0))\n"
    )
    for seed in range(3):
        cases = generated_cases(course, source, count=7, seed=seed)
        numbers = [tuple(map(int, case["input"].split())) for case in cases]
        assert numbers[0] == (10**6, 2 * 10**6, 0)
        assert numbers[4][1] == numbers[4][0] and numbers[6][2] == -numbers[6][0]


def test_a_generator_that_uses_random_is_seeded_too(course):
    source = (
        "import random\nSTART = random.random()\ndef generate(pick):\n    print(START, random.random())\n"
    )
    first = inputs_of(generated_cases(course, source, count=3))
    assert len(first) == 3 and inputs_of(generated_cases(course, source, count=3)) == first


def test_written_cases_and_their_names_are_not_repeated(course):
    written = [{"name": "generated-1", "input": "1"}]
    cases = generated_cases(course, "def generate(pick):\n    print(pick.integer('n', 1, 3))\n", written)
    assert set(inputs_of(cases)) == {"2\n", "3\n"}
    assert [case["name"] for case in cases] == ["generated-2", "generated-3"]


def test_text_is_the_call_where_the_cases_are_calls(course):
    source = "def generate(pick):\n    return f'twice({pick.integer(\"n\", 0, 9)})'\n"
    add_generator(course, source, [{"call": "twice(1)"}], "def twice(n): return 9, ''", count=1)
    assert course.verdicts("import sys\ndef twice(n): return n, sys.stdin.read()") == [
        "wrong_answer",
        "passed",
    ]


def test_a_dict_gives_arguments_and_files(course):
    made = {"input": "żółć", "args": ["-n", 3], "files": {"in.txt": "ą"}, "output_files": ["out.txt"]}
    source, reference = (
        f"def generate(pick):\n    return {made}\n",
        "print(1)\nopen('out.txt', 'w').write('2')",
    )
    [case] = generated_cases(course, source, reference=reference, count=1)
    assert (case["input"], case["args"], case["files"]) == ("żółć\n", ["-n", "3"], {"in.txt": "ą"})
    checked = course.grader("check", course.put("silent.py", "print(1)"), "--all")
    assert "did not write the file out.txt" in checked.stdout


def test_a_dict_without_input_gives_none_as_a_written_case_does(course):
    [case] = generated_cases(course, "def generate(pick):\n    return {'args': [1]}\n", count=1)
    assert (case["input"], case["args"]) == ("", ["1"])


@pytest.fixture(scope="module")
def warnings(tmp_path_factory):
    course = new_course(tmp_path_factory)
    for number, (source, _) in enumerate(BROKEN):
        add_generator(course, source, id=f"task{number}")
    return course.grader("validate").stderr.splitlines()


@pytest.mark.parametrize("number", range(len(BROKEN)))
def test_a_broken_generator_is_named_with_the_cause(warnings, number):
    [warning] = [line for line in warnings if f"make-task{number}.py" in line]
    assert BROKEN[number][1].format(f"task{number}") in warning


@pytest.mark.slow
def test_a_hang_on_some_inputs_is_reported(course):
    source = """\
import time
def generate(pick):
    n = pick.integer('n', -999, 999)
    while n == -999 and time.process_time() < 20: pass
    print(n)
"""
    add_generator(course, source, count=3)
    course.hand_in("student", DOUBLER)
    assert "did not finish" in course.grader("grade").stderr


def test_a_crashing_generator_stops_the_grading(course):
    add_generator(course, "def generate(pick):\n    1 / 0\n")
    course.hand_in("student", DOUBLER)
    for finished in map(course.grader, ("grade", "validate")):
        assert finished.returncode == 2 and "ZeroDivisionError" in finished.stderr


def test_drawing_until_two_values_differ_ends_under_every_tilt(course):
    source = """\
import random
def generate(pick):
    print(len({pick.one_of('n', 'ab') for _ in range(3000)}), random.random())
"""
    assert [text[0] for text in inputs_of(generated_cases(course, source, count=24))] == ["2"] * 24
