import hashlib

import pytest

from grader.analysis import sampling
from grader.analysis.choices import Choices
from grader.analysis.generated_cases import generate_cases
from grader.analysis.sampling import numbered_recipe
from grader.course.loading import load_course
from grader.model.run import Limits

from support.course_folder import DOUBLER, REPOSITORY
from support.engines import open_engine

ONE_NUMBER = "def generate(pick):\n    return str(pick.integer('n', -5, 1000))\n"


def generated(course, source, cases=({"input": "21"},), **settings):
    course.put("reference/make.py", source)
    course.add_exercise({"generator": {"file": "make.py", **settings}, "cases": list(cases)}, DOUBLER)
    (exercise,) = load_course(course.root).exercises
    with open_engine(course.root) as engine:
        return generate_cases(engine, exercise)


def test_cases_are_hidden_distinct_and_touch_both_bounds(course):
    cases, problems = generated(course, ONE_NUMBER, count=12, points=0.5)
    inputs = {case.input for case in cases}
    assert not problems
    assert len(inputs) == 12 and {"-5\n", "1000\n"} <= inputs
    assert all(case.hidden and case.points == 0.5 for case in cases)


def test_a_seed_gives_the_same_cases_on_every_python_and_platform(course):
    """Teachers compare grades across computers and years, so this digest must never change."""
    boards = (REPOSITORY / "reference/life-generator.py").read_bytes()
    cases, _ = generated(course, boards, count=20)
    assert (
        hashlib.sha256("".join(case.input for case in cases).encode()).hexdigest()[:16] == "c5d053b27f25543d"
    )
    assert generated(course, boards, count=20, seed=1)[0] != cases


def test_a_bound_that_depends_on_another_number_is_touched_too(course):
    source = (
        "def generate(pick):\n    a = pick.integer('a', 1, 10**6)\n"
        "    print(a, pick.integer('b', a, 2 * a), pick.integer('c', -a, 0))\n"
    )
    for seed in range(3):
        cases, _ = generated(course, source, count=7, seed=seed)
        numbers = [tuple(map(int, case.input.split())) for case in cases]
        assert numbers[0] == (10**6, 2 * 10**6, 0)
        assert numbers[4][1] == numbers[4][0] and numbers[6][2] == -numbers[6][0]


def test_a_generator_that_uses_random_is_seeded_too(course):
    source = (
        "import random\nSTART = random.random()\ndef generate(pick):\n    print(START, random.random())\n"
    )
    first, _ = generated(course, source, count=3)
    assert len(first) == 3 and generated(course, source, count=3)[0] == first


def test_written_cases_and_their_names_are_not_repeated(course):
    written = [{"name": "generated-1", "input": "1"}]
    cases, _ = generated(course, "def generate(pick):\n    print(pick.integer('n', 1, 3))\n", written)
    assert {case.input for case in cases} == {"2\n", "3\n"}
    assert [case.name for case in cases] == ["generated-2", "generated-3"]


def test_text_is_the_call_where_the_cases_are_calls(course):
    source = "def generate(pick):\n    return f'twice({pick.integer(\"n\", 0, 9)})'\n"
    (case,), _ = generated(course, source, [{"call": "twice(1)"}], count=1)
    assert (case.call, case.input) == ("twice(9)", "")


def test_a_dict_gives_arguments_and_files(course):
    made = {"input": "żółć", "args": ["-n", 3], "files": {"in.txt": "ą"}, "output_files": ["out.txt"]}
    (case,), _ = generated(course, f"def generate(pick):\n    return {made}\n", count=1)
    assert (case.input, case.args) == ("żółć\n", ("-n", "3"))
    assert (case.files, case.output_files) == ({"in.txt": "ą".encode()}, {"out.txt": None})


def test_a_dict_without_input_gives_none_as_a_written_case_does(course):
    (case,), _ = generated(course, "def generate(pick):\n    return {'args': [1]}\n", count=1)
    assert (case.input, case.args) == ("", ("1",))


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        (
            "def generate(pick):\n    1 / 0\n",
            "make.py:2: the generator of task crashed with ZeroDivisionError",
        ),
        ("\ndef generate(pick)\n", "make.py:2: the generator of task crashed with SyntaxError"),
        ("print(1)\n", "needs a function generate(pick)"),
        ("def generate(pick):\n    pass\n", "returned nothing and printed nothing"),
        ("def generate(pick):\n    return [1]\n", "must return text"),
        ("def generate(pick):\n    return {'inptu': '1'}\n", "must return text"),
        ("def generate(pick):\n    return {'files': {'../x': '1'}}\n", "must return text"),
        ("def generate(pick):\n    print(pick.integer(1, 5))\n", "missing 1 required"),
        ("def generate(pick):\n    print(pick.integer('n', 5, 1))\n", "no whole number from 5 to 1"),
        ("import os\nos._exit(3)\n", "ended early, with exit status 3"),
    ],
)
def test_a_broken_generator_is_named_with_the_cause(course, source, complaint):
    cases, (problem,) = generated(course, source)
    assert not cases and complaint in str(problem)


def test_a_hang_on_some_inputs_leaves_the_others(course, monkeypatch):
    monkeypatch.setattr(sampling, "LIMITS", Limits(time=0.6))
    source = "def generate(pick):\n    n = pick.integer('n', 0, 999)\n    while n == 0: pass\n    print(n)\n"
    cases, (problem,) = generated(course, source, count=3)
    assert cases and "did not finish" in problem.text


def test_the_class_is_graded_despite_a_crashing_generator(course):
    generated(course, "def generate(pick):\n    1 / 0\n")
    course.hand_in("student", DOUBLER)
    finished = course.grader("grade")
    assert finished.returncode == 0 and "1/1" in finished.stdout
    assert "ZeroDivisionError" in finished.stderr


def test_drawing_until_two_values_differ_ends_under_every_tilt():
    for number in range(24):
        pick = Choices(*numbered_recipe("seed", number))
        assert len({pick.integer("n", 0, 1) for _ in range(3000)}) == 2
