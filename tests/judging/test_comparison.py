import tracemalloc
import unicodedata

import pytest
from hypothesis import strategies as st

import grader

from support.tables import examples, grade_outputs, new_course, output

MODES = ("exact", "trailing", "normalize", "any")
WHITESPACE = [
    ("4 5\n", "4 5\r\n", MODES),
    ("żółć\n", unicodedata.normalize("NFD", "żółć\n"), MODES),
    ("4 5\n", "4 5", MODES[1:]),
    ("4\n5\n", "4 \t\r\r\n5\n\n", MODES[1:]),
    (" *\n***\n", "*\n***\n", MODES[2:]),
    ("4 5\n", "\n\n4\t 5\n", MODES[2:]),
    ("4 5\n", "4\n5\n", MODES[3:]),
    ("4\n\n5\n", "4\n5\n", MODES[3:]),
    ("", "\n \n", MODES[1:]),
    ("4 5\n", "45\n", ()),
    ("4 5\n", "4\u00a05\n", ()),
    ("5\n", "-157\n", ()),
    ("5\n", "debug\n5\n", ()),
    ("1.0\n", "1\n", ()),
    ("ok\n", b"ok\xff\n", ()),
    ("ok\\xff\n", b"ok\xff\n", ()),
    ("\ufffd\n", b"\xff\n", ()),
    ("TAK\n", "tak\n", ()),
]
WITHIN_A_HUNDREDTH = [
    ("1.00", "1.01", True),
    ("1.00", "0.99", True),
    ("1.00", "1.010000000000000000000000000000000000000000001", False),
    ("x=[3.14, 2],", "x=[3.141592, 2.0],", True),
    ("It is 5.", "It is 5.00.", True),
    ("3.14cm", "3.141cm", True),
    ("0.00", "-0.001", True),
    ("0.5", ".5", True),
    ("5", "+5", True),
    ("1000", "1e3", True),
    ("0", "1e-" + "9" * 30, True),
    ("3-5", "3.0-5.0", True),
    ("a+5", "a5", False),
    ("5", "-5", False),
    ("1000", "1009", False),
    ("100000000000000000000", "100000000000000000001", False),
    ("1", "1e" + "9" * 30, False),
    ("1", "1e99999999", False),
    ("0010", "10", False),
    ("10", "010", False),
    ("12:05", "12:5", False),
    ("1_0", "10", False),
    ("1_0", "1_0.0", False),
    ("1.10.2024", "1.1.2024", False),
    ("1.0", "nan", False),
    ("1.0", "inf", False),
    ("nan", "nan ", True),
    ("3", "\u0663", False),
    ("1.0", "", False),
    ("1 2", "1.0 2.0 3.0", False),
    ("x=1", "y=1.0", False),
]

BOTH = {"tolerance": "0.5", "relative_tolerance": "0.1"}
EITHER_TOLERANCE = {
    output("100", "110", **BOTH): True,
    output("100", "90", **BOTH): True,
    output("100", "110.01", **BOTH): False,
    output("100", "111", **BOTH): False,
    output("0", "0.5", **BOTH): True,
    output("0", "0.51", **BOTH): False,
}
ANY_CASE = {
    output("ŻÓŁĆ", unicodedata.normalize("NFD", "żółć"), ignore_case=True): True,
    output("ŻÓŁĆ", "zolc", ignore_case=True): False,
}


@pytest.fixture(scope="module")
def passed(tmp_path_factory):
    outputs = [
        *(output(expected, printed, whitespace=m) for expected, printed, _ in WHITESPACE for m in MODES),
        *(output(expected, printed, tolerance="0.01") for expected, printed, _ in WITHIN_A_HUNDREDTH),
        *EITHER_TOLERANCE,
        *ANY_CASE,
    ]
    cases = grade_outputs(new_course(tmp_path_factory), outputs)
    return {each: {"passed": True, "wrong_answer": False}[case["verdict"]] for each, case in cases.items()}


@pytest.mark.parametrize(("expected", "printed", "passing_modes"), WHITESPACE)
def test_whitespace_modes(passed, expected, printed, passing_modes):
    assert tuple(m for m in MODES if passed[output(expected, printed, whitespace=m)]) == passing_modes


@pytest.mark.parametrize(("expected", "printed", "passes"), WITHIN_A_HUNDREDTH)
def test_absolute_tolerance(passed, expected, printed, passes):
    assert passed[output(expected, printed, tolerance="0.01")] is passes


def test_either_tolerance_is_enough_and_the_relative_one_is_of_the_expected_number(passed):
    assert {each: passed[each] for each in EITHER_TOLERANCE} == EITHER_TOLERANCE


def test_ignoring_case_covers_polish_letters(passed):
    assert {each: passed[each] for each in ANY_CASE} == ANY_CASE


def test_any_output_gets_a_verdict_that_can_be_shown(course):
    texts = st.text(" \t\n\rab1.-\u00a0", max_size=14)
    outputs = st.builds(
        output,
        texts,
        texts | st.binary(max_size=8),
        whitespace=st.sampled_from(MODES),
        tolerance=st.sampled_from([None, "0.5"]),
        ignore_case=st.booleans(),
    )
    for each, case in grade_outputs(course, examples(outputs)).items():
        assert case["verdict"] == ("wrong_answer" if case["message"] else "passed"), each
        assert case["message"].isprintable(), each


HUGE = 1 << 19
HOSTILE = {
    "digits": "b'1' * HUGE",
    "fraction": "b'2.' + b'0' * HUGE + b'1'",
    "exponent": "b'1e' + b'9' * HUGE",
    "marks": r"('a' + '\u0301\u0323' * (HUGE // 4)).encode()",
    "returns": r"b'\r' * HUGE + b'x'",
    "spaces": "b'x' + b' ' * HUGE + b'x'",
    "words": "b'ab  ' * (HUGE // 4)",
    "lines": r"b'ab \n' * (HUGE // 4)",
    "bytes": r"b'\xff' * HUGE",
}


@pytest.mark.parametrize("mode", ["trailing", "normalize"])
@pytest.mark.parametrize("name", HOSTILE)
def test_a_huge_output_costs_a_few_copies_and_leaves_a_small_result(course, name, mode):
    tolerance = "0.01" if name in ("digits", "fraction", "exponent") else None
    course.add_exercise(
        {"cases": [{"output": "1\n"}], "compare": {"whitespace": mode, "tolerance": tolerance}}
    )
    loaded = grader.load_course(course.root)
    course.hand_in("student", "print(2)")
    grader.grade(loaded, cache=False)  # Its imports are not the output's cost.
    course.hand_in("student", f"import sys\nHUGE = {HUGE}\nsys.stdout.buffer.write({HOSTILE[name]})")
    tracemalloc.start()
    try:
        [case] = grader.grade(loaded, cache=False).students[0].exercises[0].cases
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert case.verdict is grader.Verdict.WRONG_ANSWER
    assert len(repr(case)) < 5000
    assert peak < 16 * HUGE
