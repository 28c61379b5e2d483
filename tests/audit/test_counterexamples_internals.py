"""Counterexamples, as the class report shows them. Only the search's deadlines are set from inside."""

import re
import subprocess
import sys
from typing import NamedTuple

import pytest

from support.course_folder import REPOSITORY
from support.panels import panels_in, text_of
from support.self_check import copy_shipped_course
from support.wrong_life import RIGHT

pytestmark = pytest.mark.slow

# So that a busy computer gives the same results.
PATIENT_GRADER = """\
import runpy
from grader.analysis.generation import counterexamples as search
assert search.PROGRAM_SECONDS and search.CLASS_SECONDS
search.PROGRAM_SECONDS, search.CLASS_SECONDS = 60, 600
runpy.run_module("grader", run_name="__main__")
"""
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


class Found(NamedTuple):
    question: str | None
    """The input or the call; `None` if there is no counterexample."""
    answer: str | None
    text: str
    """Of the counterexample."""
    notes: str


def found_in(work):
    before, _, section = work.partition("A small input that the program also gets wrong")
    section = section.partition("</section>")[0]
    question, answer, *_ = ["\n".join(panel.lines) for panel in panels_in(section)] or [None, None]
    return Found(question, answer, text_of(section), text_of(before))


def explain(course, *sources, id="task"):
    for number, source in enumerate(sources):
        course.put(f"class/s{number}/{id}.py", source)
    command = [sys.executable, "-c", PATIENT_GRADER, "grade", "class", "-e", id, "--format", "html"]
    page = subprocess.check_output(command, cwd=course.root, timeout=300).decode()
    return list(map(found_in, re.findall(r'(?s)id="student-\d+">(.*?)</script>', page)))


def add_exercise(course, generator, reference, *cases, **keys):
    course.put("reference/make.py", generator)
    course.add_exercise(
        {"generator": {"file": "make.py", "count": 0}, "cases": list(cases), **keys}, reference
    )


def test_life_mistakes_shrink_to_tiny_boards_and_get_their_advice(course):
    in_place = (REPOSITORY / "submissions/in-place-update/life.py").read_text("utf-8")
    one_digit = RIGHT.replace("# before", "assert m < 10")
    changed, narrow, right = explain(copy_shipped_course(course), in_place, one_digit, RIGHT, id="life")
    n, m, k = map(int, changed.question.split()[:3])
    assert n <= 3 and m <= 3 and k == 1
    assert "new board" in changed.notes.partition("life.py")[0]
    assert narrow.question == "1 10 0\n.........."
    assert right.question is None


def test_a_list_shrinks_in_length_and_in_value(course):
    add_exercise(course, NUMBERS, LARGEST, {"input": "-70 -30 -20"}, {"input": "1 900"})
    from_zero = "print(max(0, *map(int, input().split())))"
    capped = "print(min(max(map(int, input().split())), 499))"
    assert [found.question for found in explain(course, from_zero, capped)] == ["-1", "500"]


def test_words_of_different_lengths_shrink(course):
    add_exercise(course, WORDS, "print(input().count('ZZ'))", {"input": "ZZ"})
    assert explain(course, "print(0)")[0].question == "ZZ"


def test_a_call_shrinks(course):
    generator = "def generate(pick):\n    return f'half({pick.integer(\"n\", 0, 10**12)})'\n"
    add_exercise(course, generator, "def half(n): return n // 2", {"call": "half(12345)"})
    [found] = explain(course, "def half(n): return n / 2")
    assert (found.question, found.answer) == ("half(1)", "0")


def test_a_hidden_case_is_never_the_counterexample(course):
    add_exercise(course, NUMBERS, LARGEST, {"input": "-1", "hidden": True})
    assert explain(course, "print(max(0, *map(int, input().split())))")[0].question == "-2"


def test_an_endless_loop_gets_its_smallest_input(course):
    add_exercise(course, NUMBERS, LARGEST, {"input": "5 0"}, limits={"time": 0.4})
    looping = "items = list(map(int, input().split()))\nwhile 0 in items: pass\nprint(max(items))"
    [found] = explain(course, looping)
    assert found.question == "0" and "ran out of time" in found.text


def test_a_program_that_is_slow_but_within_the_limit_is_not_accused(course):
    add_exercise(course, NUMBERS, LARGEST, {"input": "777"}, limits={"time": 0.7})
    slow = """\
import time
items = list(map(int, input().split()))
while items == [777] or (items == [0] and time.process_time() < 0.3): pass
print(max(items))
"""
    assert explain(course, slow)[0].question is None


def test_nothing_is_sought_without_a_program_that_runs_or_without_a_generator(course):
    add_exercise(course, NUMBERS, LARGEST, {"input": "1"})
    assert explain(course, "if")[0].text == ""
    course.add_exercise({"cases": [{"input": "1"}]}, LARGEST)
    assert explain(course, "print(7)")[0].text == ""
