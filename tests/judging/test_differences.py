import pytest

from support.panels import panels_in
from support.tables import ECHO, advice_of, echo_case, grade_outputs, grade_rows, new_course, output, row

MARKS = [
    ("1 2\n3 4\n", "\n\n1   2\n  3  5\n", {}, (2, "4"), (4, "5")),
    ("1 2 3\n", "1\n2\n 4\n", {"whitespace": "any"}, (1, "3"), (3, "4")),
    ("a\n  *\n", "a \n *\n", {"whitespace": "trailing"}, (2, " *"), (2, "*")),
    ("1\n2\n", "1\n", {}, (2, "2"), (2, "")),
    ("1\n", "1\n2\n", {}, (2, ""), (2, "2")),
    ("1.0 2.0\n", "1.00001 2.5\n", {"tolerance": "0.01"}, (1, "0"), (1, "5")),
    ("STRASSE 1\n", "straße 2\n", {"ignore_case": True}, (1, "1"), (1, "2")),
    ("a" * 9000 + "xyz", "a" * 9000 + "abc" + "a" * 9000, {}, (1, "xyz"), (1, "abc")),
    ("ok\n", b"ok\xff\n", {}, (1, ""), (1, "\\xf")),
]
MESSAGES = [
    ("8642", "12963", "expected “8642”, but found “12963”"),
    ("1", "", "printed nothing"),
    ("abcd", "ab", "column 3: expected “cd”, but found the end of the line"),
    ("1\n2\n", "1\n", "ends too early. Next should come “2”"),
    ("1\n", "1\nBye\n", "Line 2: the output should have ended"),
    ("ok", b"ok\xff", "the byte \\xff"),
    ("-5", "\u22125", "U+2212 MINUS SIGN"),
    ("a", "\x1b[2Ja", "U+001B ESCAPE"),
]
SLIPS = [
    ("#.#\n", "# . #\n", "spacing"),
    ("x=5\n", "x = 5\n", "spacing"),
    ("1 2\n", "1\n2\n", "divided into lines"),
    ("TAK", "Tak", "capital and small"),
    ("Fałsz, żółć", "Falsz, zolc", "letters with diacritics"),
    ("Fałsz", "FALSZ", "capital letters and diacritics"),
    ("Hello, world!", "Hello world", "punctuation"),
    ("42", "Podaj n: 42", "comes after extra text"),
    ("42", "n=42", "comes after extra text"),
    ("#.\n.#\n", "start\n#.\n.#\n", "comes after extra text"),
    ("42", "42\nBye", "followed by extra text"),
    ("5\n6\n", "Sum: 5\nProduct: 6\n", "extra text around"),
    ("5\n", "start\n5\nend\n", "extra text around"),
    ("a\nb\nc\n", "a\nc\n", "some are missing: 1"),
    ("a\nb\nc\n", "c\na\nb\n", "lines are right, but they come in another order"),
    ("1 2 3", "3 2 1", "another order"),
    ("3.14", "3.14159", "rounded differently: 3.14159 in place of 3.14"),
    ("2.67", "2.6", "rounded differently"),
    ("2", "2.0", "write 2, not 2.0"),
    ("3.5 4.5", "3,5 4,5", "decimal point"),
    ("1 2 3", "[1, 2, 3]", "list or tuple"),
    ("#.\n.#", "['#', '.']\n['.', '#']", "list or tuple"),
    ("1", "", "reaches the line that prints"),
]
NO_SLIPS = [
    ("5", "-157"),
    ("5", "15"),
    ("5", "-5"),
    ("5", "5.9999e9"),
    ("30", "12:30"),
    ("3.14", "3.15"),
    ("3.14", "3.2"),
    ("3", "4"),
    ("12 3", "1 23"),
    ("5", "- 5"),
    ("12", "[1, 2]"),
    ("1 2", "[1, 3]"),
    ("prime", "not prime"),
    ("TAK", "nie"),
    ("a\nb\n", "b\nb\n"),
    ("#.\n..\n", "#.\n.#\n"),
]

SLIPS_BY_COMPARISON = {
    output("3.14", "Area: 3.1416", tolerance="0.01"): "after extra text",
    output("1\n", "1", whitespace="exact"): "very end",
    output(" *\n***\n", "*\n***\n", whitespace="trailing"): "spacing",
}
LAST_BREAKS = {
    output("1\n", "1", whitespace="exact"): "lacks a line break",
    output("1", "1\n", whitespace="exact"): "one line break too many",
}
INVISIBLE = "a b\n" * 5000, "a b\n" * 39 + "a\u00a0b\n" + "a b\n" * 4960
BOARD = ("." * 20 + "\n") * 20, ("." * 20 + "\n") * 19 + "#" * 20


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    plain = [output(*each[:2]) for each in (*MESSAGES, *SLIPS, *NO_SLIPS, INVISIBLE)]
    return grade_outputs(new_course(tmp_path_factory), [*plain, *SLIPS_BY_COMPARISON, *LAST_BREAKS])


@pytest.fixture(scope="module")
def panels(tmp_path_factory):
    """The expected and the printed output as the student's feedback shows them, by these two texts."""
    course = new_course(tmp_path_factory)
    rows = {
        (expected, printed): row(ECHO, echo_case(expected, printed), compare=comparison)
        for expected, printed, comparison, *_ in (*MARKS, (*INVISIBLE, {}), (*BOARD, {}))
    }
    results = grade_rows(course, rows.values(), "--feedback", "feedback")
    pages = {texts: course.root / f"feedback/{results[each]['student']}.html" for texts, each in rows.items()}
    return {texts: panels_in(page.read_text("utf-8"))[-2:] for texts, page in pages.items()}


def test_an_invisible_difference_has_its_line_column_and_name(cases, panels):
    assert cases[output(*INVISIBLE)]["message"] == (
        "Line 40, column 2: expected a space, but found the invisible character U+00A0 NO-BREAK SPACE."
    )
    printed = panels[INVISIBLE][1]
    assert printed.mark == (40, "\\u00a0b")
    assert "of 5000" in printed.caption and len(printed.lines) < 20


@pytest.mark.parametrize(
    ("expected", "printed", "comparison", "in_expected", "in_actual"), MARKS, ids=range(9)
)
def test_the_mark_is_on_the_first_difference_that_counts(
    panels, expected, printed, comparison, in_expected, in_actual
):
    marks = [panel.mark for panel in panels[expected, printed]]
    assert [(line, text[:3]) for line, text in marks] == [in_expected, in_actual]


def test_a_board_is_kept_whole(panels):
    assert [len(panel.lines) for panel in panels[BOARD]] == [20, 20]


@pytest.mark.parametrize(("expected", "printed", "words"), MESSAGES)
def test_messages(cases, expected, printed, words):
    assert words in cases[output(expected, printed)]["message"]


@pytest.mark.parametrize(("expected", "printed", "words"), SLIPS)
def test_a_slip_is_named(cases, expected, printed, words):
    assert words in advice_of(cases[output(expected, printed)])


@pytest.mark.parametrize(("expected", "printed"), NO_SLIPS)
def test_a_wrong_answer_is_not_called_a_slip(cases, expected, printed):
    case = cases[output(expected, printed)]
    assert (case["verdict"], case["advice"]) == ("wrong_answer", [])


def test_slips_are_judged_under_the_exercises_comparison(cases):
    for each, words in SLIPS_BY_COMPARISON.items():
        assert words in advice_of(cases[each])


def test_an_exact_comparison_names_the_last_line_break(cases):
    for each, words in LAST_BREAKS.items():
        assert words in cases[each]["message"]
