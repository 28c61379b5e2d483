"""Properties of the pure functions on text, which take too many examples for a real run each."""

import re
import unicodedata
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.base import printable
from grader.judging import text_difference, texts_match
from grader.judging.text import normal_form
from grader.model import Comparison, Whitespace

MODES = ("exact", "trailing", "normalize", "any")
texts = st.text(" \t\n\rab1.-\u00a0", max_size=14)


def compare(whitespace="normalize", tolerance=None, ignore_case=False):
    return Comparison(whitespace=Whitespace(whitespace), tolerance=tolerance, ignore_case=ignore_case)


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
    texts | st.binary(max_size=8).map(normal_form.output_text),
    st.builds(compare, st.sampled_from(MODES), st.sampled_from([None, Decimal("0.5")]), st.booleans()),
)
def test_any_difference_has_a_mark_within_its_excerpt(expected, printed, comparison):
    if texts_match(expected, printed, comparison):
        return
    found = text_difference(expected, printed, comparison)
    for excerpt in (found.expected, found.actual):
        row, column = excerpt.mark
        assert column <= len((*excerpt.lines, "")[row])
        "".join(excerpt.lines).encode()


def test_printable_shows_what_a_terminal_would_obey_or_hide():
    shown = printable("żółć\n\x1b[31m\t\r\x9b\u202e\u200b\u3164\udcff")
    assert shown == "żółć\n\\x1b[31m\\t\\r\\u009b\\u202e\\u200b\\u3164\\xff"
    assert printable(shown) == shown
