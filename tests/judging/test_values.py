import json
import math
from collections import deque
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.judging.value_comparison import canonical_text, values_match
from grader.judging.value_decoding import decode_value
from grader.judging.values import Opaque, literal, parse_literal
from grader.model.exercise import Case
from grader.model.results import Verdict
from grader.model.run import Run
from grader.running.harness.plain_data import encode_value

from support.judged import compare, judge

atoms = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(),
    st.text(max_size=3),
    st.binary(max_size=3),
    st.fractions(),
    st.decimals(allow_nan=False),
    st.complex_numbers(),
    st.builds(range, st.integers(-3, 3), st.integers(-3, 3), st.sampled_from([1, -2])),
)


def nested(inner):
    lists = st.lists(inner, max_size=3)
    keyed = (
        st.dictionaries(atoms, inner, max_size=3)
        | st.sets(atoms, max_size=3)
        | st.frozensets(atoms, max_size=3)
    )
    return lists | lists.map(tuple) | lists.map(deque) | keyed


values = st.recursive(atoms, nested, max_leaves=6)
small_values = st.recursive(
    st.sampled_from([0, 1, 1.0, True, "1", None, Fraction(1), frozenset()]),
    lambda inner: st.lists(inner, max_size=1) | st.tuples(inner) | st.dictionaries(st.just(1), inner),
    max_leaves=2,
)


@given(values)
def test_plain_data_survives_the_report_and_the_yaml(value):
    received = decode_value(json.loads(json.dumps(encode_value(value))))
    written = parse_literal(literal(received))
    assert type(written) is type(value)
    assert values_match(written, value, compare())


@given(values, values, st.sampled_from([None, "0.01"]))
def test_any_returned_value_gets_a_verdict_that_can_be_shown(expected, actual, tolerance):
    case = Case("case", call="f()", returns=literal(expected))
    run = Run(b"1", report=json.dumps({"value": encode_value(actual)}).encode())
    result = judge(case, run, compare=compare(tolerance=tolerance, relative=tolerance))
    assert result.verdict is Verdict.PASSED or (expected != actual and str(result.message).isprintable())


@given(small_values, small_values)
def test_without_a_tolerance_values_compare_as_python_does(first, second):
    assert values_match(first, second, compare()) == (first == second)
    assert (canonical_text(first, compare()) == canonical_text(second, compare())) == (first == second)


@pytest.mark.parametrize(
    ("expected", "actual", "matches"),
    [
        (1.0, 1.01, True),
        (1.0, 1.011, False),
        (3, 3.001, True),
        (1 / 3, Fraction(1, 3), True),
        (Decimal("0.1"), 0.1, True),
        ([{"a": (0.3,)}], [{"a": (0.1 + 0.2,)}], True),
        ({0.3, 1.0}, frozenset({0.1 + 0.2, 1.001}), True),
        ({(9.999, 1.0), (10.0, 2.0)}, {(10.001, 1.0), (9.998, 2.0)}, True),
        ({0.3: "a"}, {0.301: "b"}, False),
        ({1.0, 2.0}, {1.0, 1.001}, False),
        (1 + 2j, 1.001 + 2j, True),
        (math.nan, math.nan, True),
        (1.0, math.nan, False),
        (math.inf, 1e308, False),
        ("1.0", "1.001", False),
        (True, 1.001, False),
        ((1, 2), [1, 2], False),
        ([1], deque([1]), False),
    ],
)
def test_the_tolerance_reaches_floats_wherever_they_stand(expected, actual, matches):
    assert values_match(expected, actual, compare(tolerance="0.01")) is matches


def test_whole_numbers_are_exact_under_any_tolerance():
    assert not values_match(10**9, 10**9 + 1, compare(relative="1e-6"))


def test_a_huge_number_needs_no_decimal_conversion():
    huge = 7**20_000
    assert parse_literal(literal(huge)) == huge
    assert not values_match(Decimal(1), huge, compare(tolerance="0.01"))


def test_a_set_is_written_the_same_way_on_every_run():
    assert literal({"b", "a", 10, 9, None}) == "{9, 10, 'a', 'b', None}"


@pytest.mark.parametrize(
    "text",
    [
        *("", "abc", "1 + 2", "[1, 2", "{[1]}", "1; 2", "1), (2", "x for x in []", "...", "-'a'", "{**{}}"),
        *("print(1)", "__import__('os')", "set(range(10**9))", "set(range(999999999))", "Decimal('x')"),
        *("Fraction(1, 0)", "Fraction('1e999999999')"),
    ],
)
def test_a_literal_is_never_evaluated(text):
    with pytest.raises(ValueError, match="not a Python literal"):
        parse_literal(text)


@pytest.mark.parametrize(
    "encoded",
    [
        5,
        {},
        ["int", "zz"],
        ["dict", [1]],
        ["set", [["list", []]]],
        ["fraction", "0x1", "0x0"],
        ["fraction", "f" * 30_000, "0x3"],
        ["range", 1, 2],
        ["decimal", "x"],
        ["decimal", "1e999999999999"],
        ["set", [["decimal", "0"], ["int", hex((2**61 - 1) << 4000)]]],
        ["set", [["int", hex(n * (2**61 - 1))] for n in range(3000)]],
    ],
    ids=range(12),
)
def test_a_malformed_value_equals_nothing(encoded):
    assert isinstance(decode_value(encoded), Opaque)
