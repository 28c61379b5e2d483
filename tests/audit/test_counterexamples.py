from dataclasses import replace

import pytest

from grader.analysis import counterexamples
from grader.course.loading import load_course
from grader.engine.assessing import assess
from grader.model.results import Verdict
from grader.workflows.preparing import prepare_exercises

from support.course_folder import REPOSITORY
from support.engines import open_engine, program
from support.wrong_life import RIGHT

NUMBERS = """\
def generate(pick):
    print(*[pick.integer("item", -1000, 1000) for _ in range(pick.integer("n", 1, 50))])
"""
WORDS = """\
def generate(pick):
    count = pick.integer("count", 1, 20)
    print(*[pick.text("letters", pick.integer("length", 1, 12), "abcZ") for _ in range(count)])
"""
LARGEST = "print(max(map(int, input().split())))"


def explain(folder, exercise, *sources):
    with open_engine(folder) as engine:
        (exercise,) = prepare_exercises(engine, [exercise])
        results = assess(engine, [(exercise, program(source)) for source in sources])
        return counterexamples.add_counterexamples(engine, exercise, results)


def exercise_of(course, generator, reference, *cases, **keys):
    course.put("reference/make.py", generator)
    course.add_exercise(
        {"generator": {"file": "make.py", "count": 0}, "cases": list(cases), **keys}, reference
    )
    return load_course(course.root).exercises[0]


@pytest.fixture(autouse=True)
def patient_search(monkeypatch):
    """So that a busy computer gives the same results."""
    monkeypatch.setattr(counterexamples, "PROGRAM_SECONDS", 60)
    monkeypatch.setattr(counterexamples, "CLASS_SECONDS", 600)


def test_life_mistakes_shrink_to_tiny_boards_and_get_their_advice(tmp_path):
    (life,) = load_course(REPOSITORY, ["life"]).exercises
    in_place = (REPOSITORY / "submissions/in-place-update/life.py").read_text("utf-8")
    one_digit = RIGHT.replace("# before", "assert m < 10")
    changed, narrow, right = explain(tmp_path, life, in_place, one_digit, RIGHT)
    n, m, k = map(int, changed.counterexample.case.input.split()[:3])
    assert n <= 3 and m <= 3 and k == 1
    assert "new board" in str(changed.notes[0])
    assert narrow.counterexample.case.input == "1 10 0\n..........\n"
    assert right.counterexample is None


def test_a_list_shrinks_in_length_and_in_value(course):
    exercise = exercise_of(course, NUMBERS, LARGEST, {"input": "-70 -30 -20"}, {"input": "1 900"})
    from_zero = "print(max(0, *map(int, input().split())))"
    capped = "print(min(max(map(int, input().split())), 499))"
    results = explain(course.root, exercise, from_zero, capped)
    assert [result.counterexample.case.input for result in results] == ["-1\n", "500\n"]


def test_words_of_different_lengths_shrink(course):
    exercise = exercise_of(course, WORDS, "print(input().count('ZZ'))", {"input": "ZZ"})
    (result,) = explain(course.root, exercise, "print(0)")
    assert result.counterexample.case.input == "ZZ\n"


def test_a_call_shrinks(course):
    generator = "def generate(pick):\n    return f'half({pick.integer(\"n\", 0, 10**12)})'\n"
    exercise = exercise_of(course, generator, "def half(n): return n // 2", {"call": "half(12345)"})
    (result,) = explain(course.root, exercise, "def half(n): return n / 2")
    assert (result.counterexample.case.call, result.counterexample.case.returns) == ("half(1)", "0")


def test_a_hidden_case_is_never_the_counterexample(course):
    exercise = exercise_of(course, NUMBERS, LARGEST, {"input": "-1", "hidden": True})
    (result,) = explain(course.root, exercise, "print(max(0, *map(int, input().split())))")
    assert result.counterexample.case.input == "-2\n"


def test_an_endless_loop_gets_its_smallest_input(course):
    exercise = exercise_of(course, NUMBERS, LARGEST, {"input": "5 0"}, limits={"time": 0.4})
    looping = "items = list(map(int, input().split()))\nwhile 0 in items: pass\nprint(max(items))"
    found = explain(course.root, exercise, looping)[0].counterexample
    assert (found.case.input, found.result.verdict) == ("0\n", Verdict.TIME_LIMIT)


def test_a_program_that_is_slow_but_within_the_limit_is_not_accused(course):
    exercise = exercise_of(course, NUMBERS, LARGEST, {"input": "777"}, limits={"time": 0.7})
    slow = """\
import time
items = list(map(int, input().split()))
while items == [777] or (items == [0] and time.process_time() < 0.3): pass
print(max(items))
"""
    assert explain(course.root, exercise, slow)[0].counterexample is None


def test_nothing_is_sought_without_a_program_that_runs_or_without_a_generator(course):
    exercise = exercise_of(course, NUMBERS, LARGEST, {"input": "1"})
    assert explain(course.root, exercise, "if")[0].counterexample is None
    assert explain(course.root, replace(exercise, generator=None), "print(7)")[0].counterexample is None
