"""`ignore_order`, for lists and for lines."""

import pytest

from support.tables import ECHO, advice_of, digests, echo_case, grade_rows, new_course, row

HUNDREDTH = {"tolerance": "0.01"}
GIVES = "def f(value): return value\n"


def returned(expected, actual, **compare):
    return row(GIVES, {"call": f"f({actual})", "returns": expected, "ignore_order": True}, compare=compare)


def printed(expected, actual, **compare):
    return row(ECHO, echo_case(expected, actual) | {"ignore_order": True}, compare=compare)


ROWS = [
    (returned("[1, [2], {'a': 3}, None]", "[None, {'a': 3}, 1.0, [2]]"), None),
    (returned("{'a': (1, 2)}", "{'a': (2, 1)}"), None),
    (returned("[1.0, 1.01]", "[1.01, 1.02]", **HUNDREDTH), None),
    (returned(str([0.0, 1.0] * 1500), "[1.001, 1e-9] * 1500", **HUNDREDTH), None),
    (returned(str([0.0, 1.0] * 1500), "[0.0] * 1501 + [1.0] * 1499"), "The item 1.0 should come more often."),
    (returned("[1, 2]", "[2, 1, 2]"), "The item 2 is one too many. The order does not count."),
    (returned("[[1, 2]]", "[[2, 1]]"), "The item [1, 2] is missing."),
    (returned("[1, 2]", "(1, 2)"), "the type should be list, not tuple"),
    (printed("a b\nc\n", "c \r\n\n a  b"), None),
    (printed("a b\nc\n", "C\nA B\n", whitespace="any", ignore_case=True), None),
    (printed("x 1.0\nx 1.01\n", "x 1.02\nx 1.01\n", **HUNDREDTH), None),
    (printed("a 1 2\nb 3.5\n", "Results\n3,50\n1 and 2\n", only="numbers"), None),
    (printed("a\n\nb\n", "b\na\n\n", whitespace="exact"), None),
    (printed("a\nb\n", "b\na", whitespace="exact"), "lacks a line break at its end"),
    (printed("a b\nc\n", "b a\nc\n"), "The line “a b” is missing."),
    (printed("a\na\nb\n", "b\nb\na\n"), "The line “a” should come more often."),
    (printed("a\nb\n", "b\na\nc\n"), "The line “c” is one too many."),
    (printed("x 1.0\ny 2.0\n", "y 1.0\nx 2.0\n", **HUNDREDTH), "The line “x 1.0” is missing."),
    (row("print('b a')", {"contains": ["a", "b"], "ignore_order": True}), None),
    (row("print('b')", {"contains": ["b", "a"], "ignore_order": True}), "should contain “a”"),
    (row("def f(): print('b\\na')", {"call": "f()", "output": "a\nb", "ignore_order": True}), None),
    (
        row(
            "open('f', 'w').write('b\\na')",
            {"output": "", "output_files": {"f": "a\nb"}, "ignore_order": True},
        ),
        None,
    ),
]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return grade_rows(new_course(tmp_path_factory), [each for each, _ in ROWS])


@pytest.mark.parametrize(("each", "words"), ROWS, ids=range(len(ROWS)))
def test_only_the_order_is_forgiven(results, each, words):
    [case] = results[each]["cases"]
    assert case["verdict"] == ("wrong_answer" if words else "passed"), case["message"]
    assert not words or words in f"{case['message']} {advice_of(case)}"


@pytest.mark.in_process
def test_a_mistake_is_the_same_in_any_order(course):
    lists = [returned("[0]", text) for text in ("[1, 2]", "[2, 1]", "[1, 3]")]
    lines = [printed("0", text) for text in ("1\n2", "2\n1", "1\n3")]
    found = digests(course, [*lists, *lines])
    assert found[0] == found[1] != found[2] and found[3] == found[4] != found[5]


@pytest.mark.in_process
def test_generated_cases_ignore_the_order_if_the_written_ones_do(course):
    course.put("reference/inputs.py", "def generate(pick): return f\"f({pick.integer('n', 2, 9)})\"")
    cases = [{"call": "f(3)", "ignore_order": True}]
    course.add_exercise(
        {"cases": cases, "generator": {"file": "inputs.py", "count": 2}}, "def f(n): return list(range(n))"
    )
    assert course.verdicts("def f(n): return list(range(n))[::-1]") == ["passed"] * 3
