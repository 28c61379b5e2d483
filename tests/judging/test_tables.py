"""Arrays, Series and DataFrames as returned values."""

import json

import pytest

import grader

from support.tables import advice_of, as_yaml, bundled, digests, forging, grade_rows, new_course, row
from support.tools import require_packages

SETUP = """\
import datetime as dt
import numpy as np
import pandas as pd
f = pd.DataFrame({'city': ['b', 'a', 'b'], 'n': [1, 2, 4]})
"""
KEYS = {
    "packages": ["numpy", "pandas"],
    "setup": SETUP,
    "compare": {"tolerance": "1e-6"},
    "limits": {"time": 20},
}
# Of each pair of lambdas, the reference calls the first and the student the second.
PICKS = "def pick(*both): return both[{}]()\n"
EVERY_SORT = """[
    np.arange(24).reshape(2, 3, 4), np.zeros((0, 3)), np.zeros((10**9, 0)), np.array([]), np.array(5),
    np.array([True, False]), np.array([1 + 2j, np.nan]), np.array(['a', "it's"]), np.array([b'x']),
    np.array([[1], [2, 3], None], dtype=object), np.array([np.inf, -1e-300, np.nan], dtype=np.longdouble),
    np.array([2**64 - 1], dtype='uint64'), np.ma.array([1, 2], mask=[0, 1]), np.matrix([[1, 2]]),
    np.array([(1, 'a')], dtype='i4,U1'), np.array(['2020-01', 'NaT'], dtype='M8[M]'),
    np.array([-1, 200_000], dtype='m8[D]'), np.float32(0.5), np.bool_(1), np.linspace(0, 1e-3, 3000),
    pd.NA, pd.NaT, {pd.Timestamp('2020-01-01 10:00:00.000000001', tz='UTC'): pd.Timedelta('-90min')},
    dt.date(2020, 1, 2), dt.time(1, 2), f, f.iloc[:0], f[[]], pd.DataFrame(), f.T, f[['n', 'n']], f.columns,
    f.groupby(['city', 'n']).size(), f.groupby('city').agg({'n': ['min', 'max']}), f.city.astype('category'),
    pd.cut(f.n, 2).value_counts(), pd.Series([1, None], dtype='Int64'),
    pd.Series(['a', None], dtype='string'),
    pd.Series(1.5, pd.period_range('2020-01', periods=2, freq='M')), pd.Series([[1], {'a': np.ones(2)}]),
    pd.Series(pd.date_range('2020-03-29', periods=2, tz='UTC')).diff(), pd.Categorical(['x', None]),
]"""
ORDER = {"ignore_order": True}
SUMS = "f.groupby('city').n.sum()"
# What the reference returns, what the student does, what is said of it, and the case's other keys.
PAIRS = [
    ("np.array([1, 2])", "np.array([1, 2 + 1e-7], dtype='float32')", None),
    ("np.float64(2)", "np.array(2)", None),
    ("pd.Series([1, None, 'a'])", "pd.Series([1.0, pd.NA, 'a'], name='x')", None),
    ("pd.Series(pd.to_datetime(['2020-01-02', None]))", "pd.Series([dt.date(2020, 1, 2), None])", None),
    ("np.timedelta64(36, 'h')", "pd.Timedelta(days=1.5)", None),
    ("f", "f.astype({'city': 'category', 'n': 'Int64'})", None),
    ("f", "f.sort_values('city').assign(n=lambda g: g.n + 1e-7)", None, ORDER),
    ("f[f.n > 1]", "f[f.n > 1][::-1].reset_index(drop=True)", None, ORDER),
    ("(f, {'a': np.eye(2)})", "(f[::-1], {'a': np.eye(2)[::-1]})", None, ORDER),
    ("np.array([1, 2])", "np.array([1, 2])", None, {"returns": "[1, 2]"}),
    ("np.array([1, 2])", "[1, 2]", None, {"returns": "[1, 2]"}),
    (SUMS, SUMS, None, {"returns": "{'a': 2, 'b': 5}"}),
    ("f[:1]", "f[:1]", None, {"returns": "[{'city': 'b', 'n': 1}]"}),
    (SUMS, SUMS, None, {"returns": "pd.Series([2, 5], index=['a', 'b'], dtype=int)"}),
    ("[1, 2]", "np.array([1, 2])", "Expected a list, but found a NumPy array.", {"returns": "[1, 2]"}),
    ("np.ones(2)", "[1, 1]", "a NumPy array, but found a list. The values are right. Convert them with np."),
    ("f.n", "f[['n']]", "Expected a Series, but found a DataFrame."),
    ("f", "f.groupby('n')", "found an object of type DataFrameGroupBy"),
    ("np.ones(2)", "np.ones((2, 1))", "The shape should be (2,), but is (2, 1). The values are right."),
    ("np.arange(6).reshape(2, 3)", "np.arange(6).reshape(2, 3).T", "rows and columns are swapped"),
    ("np.eye(90)", "np.eye(90) * (np.arange(90) != 50)", "At [50, 50]: expected 1.0, but found 0.0."),
    ("np.array([np.nan])", "np.array([0.0])", "expected nan, but found 0.0"),
    ("f", "f.set_index('city')", "The column 'city' is missing. It is in the index."),
    ("f", "f.rename(columns={'n': 'm'})", "The column 'n' is missing. Yours has 'm' instead."),
    ("f", "f[['city', 'n', 'n']]", "The column 'n' should not be there."),
    ("f", "f[['n', 'city']]", "should come in this order: 'city', 'n'"),
    ("f", "f[:2]", "The number of rows should be 3, but is 2. The row ('b', 4) is missing."),
    ("f", "f[::-1].reset_index(drop=True)", "These are the right rows in another order."),
    ("f", "f.set_axis([1, 2, 3])", "the index is not: it has 1 where 0 should be. reset_index(drop=True)"),
    ("f", "f.astype(str)", "Row 0, column 'n': expected 1, but found '1'. Values that differ: 3 of 6."),
    ("{'k': [0, f]}", "{'k': [0, f.assign(n=1)]}", "In the result, ['k'][1] is wrong. Row 1, column 'n'"),
    ("f", "f.replace(4, 5)[::-1]", "The row ('b', 4) is missing. The closest of yours is ('b', 5).", ORDER),
    (SUMS, f"{SUMS}.set_axis(['b', 'a'])", "The row 'a': 2 is missing.", ORDER),
    ("pd.Timestamp(1)", "pd.Timestamp(2)", "datetime('1970-01-01 00:00:00.000000001')"),
]


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    require_packages("numpy", "pandas")
    course = new_course(tmp_path_factory)
    pairs = [*PAIRS, (EVERY_SORT, EVERY_SORT, None)]
    cases = [{"call": f"pick(lambda: {a}, lambda: {b})", **dict(*keys)} for a, b, _, *keys in pairs]
    course.add_exercise(as_yaml({"cases": cases, **KEYS}), PICKS.format(0))
    course.hand_in("student", PICKS.format(1))
    return course, course.results()["student"]["cases"]


@pytest.mark.slow
@pytest.mark.parametrize("number", range(len(PAIRS)))
def test_a_difference_is_forgiven_or_named(graded, number):
    case, words = graded[1][number], PAIRS[number][2]
    assert case["verdict"] == ("wrong_answer" if words else "passed"), case["message"]
    assert not words or words in f"{case['message']} {advice_of(case)}"


@pytest.mark.slow
def test_a_bundle_judges_every_sort_of_value_as_the_course_does(graded):
    course, cases = graded
    assert len(bundled(course)["task"]["cases"][-1]["returns"]) > 20_000
    result = grader.check(
        grader.load_course(course.root / "bundle.zip"), course.put("task.py", PICKS.format(1))
    )
    assert [str(case.message or "") for case in result.cases] == [case["message"] or "" for case in cases]
    assert cases[-1]["verdict"] == "passed"


def returning(encoded):
    return forging(json.dumps({"value": encoded}).encode())


def listed(*items):
    return ["list", list(items)]


WIDE = {f"column {n}": list(range(100)) for n in range(30)}


@pytest.mark.in_process
def test_reports_show_the_part_of_a_frame_around_the_wrong_cell(course):
    columns = [listed(*cells) for cells in WIDE.values()]
    columns[20][1][50] = "<b>\x1b"
    course.add_exercise(as_yaml({"cases": [{"call": "f()", "returns": f"DataFrame({WIDE})"}]}))
    encoded = ["data", "DataFrame", "columns", listed(*columns), listed(*range(100)), listed(*WIDE)]
    file = course.hand_in("student", returning(encoded))
    said = course.grader("check", file).stdout
    lines = said[said.index("Your result (DataFrame of shape (100, 30))") :].splitlines()
    wrong = next(number for number, line in enumerate(lines) if "'<b>\\x1b'" in line)
    ends = lines[1].index("column 20") + 9, lines[wrong].rindex("'") + 1, len(lines[wrong + 1])
    assert lines[wrong].split()[0] == "50" and len(set(ends)) == 1 and max(map(len, lines)) <= 80
    assert course.grader("grade", "--feedback", "feedback").returncode == 0
    [page] = (course.root / "feedback").glob("*.html")
    assert "<mark>&#39;&lt;b&gt;\\x1b&#39;</mark>" in page.read_text("utf-8")


@pytest.mark.in_process
def test_a_malformed_table_equals_nothing(course):
    malformed = [
        ["data", "x", "nonsense"],
        ["data", "x", "array", listed(1), listed(10**9, 10**9)],
        ["data", "x", "array", listed(), listed(-1, 0)],
        ["data", "x", "Series", listed(1), listed()],
        ["data", "x", "columns", listed(listed(1)), listed(0), 5],
        ["data", "x", "datetime", "soon"],
        ["data", "x", "nanoseconds", "many"],
    ]
    rows = [row(returning(each), {"call": "f()", "returns": "array([1])"}) for each in malformed]
    for result in grade_rows(course, rows).values():
        assert result["cases"][0]["message"] == "Expected a NumPy array, but found an object of type object."


@pytest.mark.in_process
def test_wrong_arrays_are_told_apart_only_where_one_is_expected(course):
    cases = [{"call": "f()", "returns": text} for text in ("array([0])", "[0]")]
    values = [["data", "ndarray", "array", listed(1)], ["data", "ndarray", "array", listed(2)]]
    first, second, opaque = digests(
        course, [row(returning(each), *cases) for each in (*values, ["object", "ndarray", "array([1])"])]
    )
    assert first[0] != second[0] and first[1] == second[1] == opaque[1]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("array([[1], [2, 3]])", "rows differ in length"),
        ("DataFrame({'a': [1], 'b': []})", "differ in length"),
        ("Series(range(10**9))", "not an expression"),
        ("Timestamp('31.03.2024')", "2024-03-31"),
        ("np.zeros(3)", "write the value itself"),
    ],
)
def test_a_badly_written_table_is_refused_with_the_reason(course, text, reason):
    course.add_exercise(as_yaml({"cases": [{"call": "f()", "returns": text}]}))
    with pytest.raises(grader.UsageError, match=reason):
        grader.load_course(course.root)
