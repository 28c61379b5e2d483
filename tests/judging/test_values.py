import json
import math
import pickle
from collections import deque
from decimal import Decimal
from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import strategies as st

import grader

from support.tables import as_yaml, bundled, digests, examples, forging, grade_rows, new_course, row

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
WITHIN_A_HUNDREDTH = [
    (1.0, 1.01, True),
    (1.0, 1.011, False),
    (3, 3.001, True),
    (1 / 3, Fraction(1, 3), True),
    (Decimal("0.1"), 0.1, True),
    ([{"a": (0.3,)}], [{"a": (0.1 + 0.2,)}], True),
    ({0.3, 1.0}, frozenset({0.1 + 0.2, 1.001}), True),
    ({(9.999, 1.0), (10.0, 2.0)}, {(10.001, 1.0), (9.998, 2.0)}, True),
    ({1.0, 1.01}, {1.01, 1.02}, True),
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
]
MALFORMED = [
    [5],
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
]

HUGE = 7**20_000
# The reference returns the first of a pair, and the student the second. `pickle` is slow to import.
RETURNS = "from _pickle import loads\ndef f(data): return loads(bytes.fromhex(data))[{}]\n"
NAMES = {"deque": deque, "Decimal": Decimal, "Fraction": Fraction, "nan": math.nan, "inf": math.inf}


def calls(pairs):
    return [{"call": f"f({pickle.dumps(pair).hex()!r})"} for pair in pairs]


def judged(course, pairs, **compare):
    course.add_exercise(as_yaml({"cases": calls(pairs), "compare": compare}), RETURNS.format(0))
    course.hand_in("student", RETURNS.format(1))
    return course.results()["student"]["cases"]


def matches(course, pairs, **compare):
    verdicts = {"passed": True, "wrong_answer": False}
    return [verdicts[case["verdict"]] for case in judged(course, pairs, **compare)]


def written(course, values):
    """Each value as a bundle has it, when the reference returns it."""
    course.add_exercise(as_yaml({"cases": calls((value, value) for value in values)}), RETURNS.format(0))
    return [case["returns"] for case in bundled(course)["task"]["cases"]]


def passes_its_bundle(course):
    copy = grader.load_course(course.root / "bundle.zip")
    result = grader.check(copy, course.put("task.py", RETURNS.format(1)))
    return result.score == result.max_score


def test_plain_data_survives_the_report_and_the_yaml(course):
    drawn = examples(values)
    for value, text in zip(drawn, written(course, drawn), strict=True):
        assert type(eval(text, dict(NAMES))) is type(value), text
    assert passes_its_bundle(course)


@pytest.mark.parametrize("tolerance", [None, "0.01"])
def test_any_returned_value_gets_a_verdict_that_can_be_shown(course, tolerance):
    pairs = examples(st.tuples(values, values))[bool(tolerance) :: 2]
    cases = judged(course, pairs, tolerance=tolerance, relative_tolerance=tolerance)
    for (expected, actual), case in zip(pairs, cases, strict=True):
        if case["verdict"] != "passed":
            assert case["verdict"] == "wrong_answer" and expected != actual and case["message"].isprintable()


def test_without_a_tolerance_values_compare_as_python_does(course):
    pairs = examples(st.tuples(small_values, small_values))
    assert matches(course, pairs) == [first == second for first, second in pairs]


def test_wrong_values_are_the_same_mistake_if_python_finds_them_equal(course):
    drawn = examples(small_values, 50)
    cases = [case | {"returns": "'other'"} for case in calls([value] for value in drawn)]
    [found] = digests(course, [row(RETURNS.format(0), *cases)])
    for (first, first_digest), (second, second_digest) in combinations(zip(drawn, found, strict=True), 2):
        assert (first_digest == second_digest) == (first == second)


@pytest.fixture(scope="module")
def within_a_hundredth(tmp_path_factory):
    return matches(new_course(tmp_path_factory), [each[:2] for each in WITHIN_A_HUNDREDTH], tolerance="0.01")


@pytest.mark.parametrize("number", range(len(WITHIN_A_HUNDREDTH)))
def test_the_tolerance_reaches_floats_wherever_they_stand(within_a_hundredth, number):
    assert within_a_hundredth[number] is WITHIN_A_HUNDREDTH[number][2], WITHIN_A_HUNDREDTH[number]


def test_large_sets_of_points_are_paired_whatever_their_noise(course):
    grid = {(x / 10, y / 10) for x in range(-20, 20) for y in range(100)}
    noisy = {(x + 1e-9 * math.sin(y * 99), y - 1e-9) for x, y in grid}
    spoilt = set(sorted(noisy)[1:]) | {(0.05, 0.05)}
    assert matches(course, [(grid, noisy), (grid, spoilt)], tolerance="1e-6") == [True, False]


def test_a_long_literal_reads_as_a_short_one_does(course):
    drawn = [*examples(values), {1: 2, 3: {4, 5}}, ((), (1,), {}), ["it's", '"', "\\", "(", -1e-7]] * 40
    [text] = written(course, [drawn])
    assert len(text) > 20_000 and passes_its_bundle(course)


def test_whole_numbers_are_exact_under_any_tolerance(course):
    assert matches(course, [(10**9, 10**9 + 1)], relative_tolerance="1e-6") == [False]


def test_a_huge_number_needs_no_decimal_conversion(course):
    pairs = [(HUGE, HUGE), (HUGE, HUGE + 1), (Decimal(1), HUGE)]
    assert matches(course, pairs, tolerance="0.01") == [True, False, False]


def test_a_set_is_written_the_same_way_on_every_run(course):
    assert written(course, [{"b", "a", 10, 9, None}]) == ["{9, 10, 'a', 'b', None}"]


@pytest.mark.parametrize(
    "text",
    [
        *("", "abc", "1 + 2", "[1, 2", "{[1]}", "1; 2", "1), (2", "x for x in []", "...", "-'a'", "{**{}}"),
        *("print(1)", "__import__('os')", "set(range(10**9))", "set(range(999999999))", "Decimal('x')"),
        *("Fraction(1, 0)", "Fraction('1e999999999')"),
    ],
)
def test_a_literal_is_never_evaluated(course, text):
    course.add_exercise(as_yaml({"cases": [{"call": "f()", "returns": text}]}))
    with pytest.raises(grader.UsageError, match="must be a Python literal"):
        grader.load_course(course.root)


def forged_value(encoded):
    return row(forging(json.dumps({"value": encoded}).encode()), {"call": "f()", "returns": "5"})


@pytest.fixture(scope="module")
def forged(tmp_path_factory):
    return grade_rows(new_course(tmp_path_factory), map(forged_value, MALFORMED))


@pytest.mark.parametrize("encoded", MALFORMED, ids=range(12))
def test_a_malformed_value_equals_nothing(forged, encoded):
    [case] = forged[forged_value(encoded)]["cases"]
    assert case["verdict"] == "wrong_answer" and "<object>" in case["message"]
