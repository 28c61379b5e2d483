import re
import tracemalloc
import unicodedata
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.judging import normal_form
from grader.judging.comparison import texts_match
from grader.model.results import Verdict

from support.judged import compare, judge_output

MODES = ("exact", "trailing", "normalize", "any")
texts = st.text(" \t\n\rab1.-\u00a0", max_size=14)


@pytest.mark.parametrize(
    ("expected", "printed", "passing_modes"),
    [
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
    ],
)
def test_whitespace_modes(expected, printed, passing_modes):
    passing = [m for m in MODES if judge_output(expected, printed, whitespace=m).verdict is Verdict.PASSED]
    assert tuple(passing) == passing_modes


@pytest.mark.parametrize(
    ("expected", "printed", "passes"),
    [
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
    ],
)
def test_absolute_tolerance(expected, printed, passes):
    assert texts_match(expected, printed, compare(tolerance="0.01")) is passes


def test_either_tolerance_is_enough_and_the_relative_one_is_of_the_expected_number():
    both = compare(tolerance="0.5", relative="0.1")
    assert [texts_match("100", text, both) for text in ("110", "90", "110.01", "111")] == [1, 1, 0, 0]
    assert [texts_match("0", text, both) for text in ("0.5", "0.51")] == [1, 0]


def test_ignoring_case_covers_polish_letters():
    assert texts_match("ŻÓŁĆ", unicodedata.normalize("NFD", "żółć"), compare(ignore_case=True))
    assert not texts_match("ŻÓŁĆ", "zolc", compare(ignore_case=True))


def plain_reading(text, mode):
    """The interface's table, written the slow and obvious way."""
    if mode == "exact":
        return text.replace("\r\n", "\n")
    lines = re.split(r"\r\r\n|\r\n|\r|\n", text)
    words = [re.findall(r"[^ \t]+", line) for line in lines]
    if mode == "any":
        return [word for line in words for word in line]
    if mode == "trailing":
        return "\n".join(line.rstrip(" \t") for line in lines).rstrip("\n")
    return "\n".join(map(" ".join, words)).strip("\n")


@given(
    st.lists(st.tuples(*[st.text(" \t\r\n", max_size=3)] * 2, st.sampled_from(["a", "b", ""])), max_size=5)
)
def test_modes_agree_with_a_plain_reading(parts):
    first, second = ("".join(part[side] + part[2] for part in parts) for side in (0, 1))
    for mode in MODES:
        assert texts_match(first, second, compare(mode)) == (
            plain_reading(first, mode) == plain_reading(second, mode)
        )


@given(st.text(" \t\nab", max_size=40), st.sampled_from(MODES))
def test_block_boundaries_change_nothing(text, mode):
    whole = normal_form.normal_form(text, compare(mode))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(normal_form, "BLOCK", 3)
        assert normal_form.normal_form(text, compare(mode)) == whole


@given(st.lists(st.sampled_from(["a", "ż", "한", "ệ", "কো", " "]), min_size=1, max_size=9))
def test_long_decomposed_text_matches_its_composed_form(letters):
    text = "".join(letters) * 60
    assert texts_match(text, unicodedata.normalize("NFD", text), compare("exact"))


@given(
    st.decimals(-1000, 1000, places=3),
    st.decimals(0, 2, places=2),
    st.sampled_from([-1, 1]),
    st.integers(-2, 2),
    st.integers(1, 20),
)
def test_tolerance_is_exact_at_its_edge(expected, tolerance, side, nudge, places):
    printed = expected + side * tolerance + Decimal(nudge).scaleb(-places)
    within = abs(Fraction(printed) - Fraction(expected)) <= Fraction(tolerance)
    assert texts_match(f"x={expected},", f"x={printed},", compare(tolerance=tolerance)) == within


@given(
    texts,
    texts | st.binary(max_size=8),
    st.sampled_from(MODES),
    st.sampled_from([None, "0.5"]),
    st.booleans(),
)
def test_any_output_gets_a_verdict_and_a_mark_within_its_excerpt(
    expected, printed, mode, tolerance, ignore_case
):
    result = judge_output(expected, printed, whitespace=mode, tolerance=tolerance, ignore_case=ignore_case)
    if result.verdict is Verdict.PASSED:
        assert (result.expected, result.actual, result.answer_digest) == (None, None, "")
        return
    assert str(result.message).isprintable()
    for excerpt in (result.expected, result.actual):
        row, column = excerpt.mark
        assert column <= len((*excerpt.lines, "")[row])
        "".join(excerpt.lines).encode()


HUGE = 1 << 19
HOSTILE = {
    "digits": lambda: "1" * HUGE,
    "fraction": lambda: "2." + "0" * HUGE + "1",
    "exponent": lambda: "1e" + "9" * HUGE,
    "marks": lambda: "a" + "\u0301\u0323" * (HUGE // 4),
    "returns": lambda: "\r" * HUGE + "x",
    "spaces": lambda: "x" + " " * HUGE + "x",
    "words": lambda: "ab  " * (HUGE // 4),
    "lines": lambda: "ab \n" * (HUGE // 4),
    "bytes": lambda: b"\xff" * HUGE,
}


@pytest.mark.parametrize("mode", ["trailing", "normalize"])
@pytest.mark.parametrize("name", HOSTILE)
def test_a_huge_output_costs_a_few_copies_and_leaves_a_small_result(name, mode):
    printed = HOSTILE[name]()
    tolerance = "0.01" if name in ("digits", "fraction", "exponent") else None
    judge_output("1", "2", tolerance=tolerance)  # Its imports are not the output's cost.
    tracemalloc.start()
    try:
        result = judge_output("1\n", printed, whitespace=mode, tolerance=tolerance)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert result.verdict is Verdict.WRONG_ANSWER
    assert len(repr(result)) < 5000
    assert peak < 16 * HUGE
