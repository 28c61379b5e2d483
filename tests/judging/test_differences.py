import pytest

from grader.judging.visible_text import printable

from support.judged import advice_of, judge_output


def marked(excerpt):
    row, column = excerpt.mark
    return excerpt.first_line + row, (*excerpt.lines, "")[row][column:][:3]


def test_an_invisible_difference_has_its_line_column_and_name():
    result = judge_output("a b\n" * 5000, "a b\n" * 39 + "a\u00a0b\n" + "a b\n" * 4960)
    assert str(result.message) == (
        "Line 40, column 2: expected a space, but found the invisible character U+00A0 NO-BREAK SPACE."
    )
    assert marked(result.actual) == (40, "\u00a0b")
    assert result.actual.total_lines == 5000 and len(result.actual.lines) < 20


@pytest.mark.parametrize(
    ("expected", "printed", "comparison", "in_expected", "in_actual"),
    [
        ("1 2\n3 4\n", "\n\n1   2\n  3  5\n", {}, (2, "4"), (4, "5")),
        ("1 2 3\n", "1\n2\n 4\n", {"whitespace": "any"}, (1, "3"), (3, "4")),
        ("a\n  *\n", "a \n *\n", {"whitespace": "trailing"}, (2, " *"), (2, "*")),
        ("1\n2\n", "1\n", {}, (2, "2"), (2, "")),
        ("1\n", "1\n2\n", {}, (2, ""), (2, "2")),
        ("1.0 2.0\n", "1.00001 2.5\n", {"tolerance": "0.01"}, (1, "2.0"), (1, "2.5")),
        ("STRASSE 1\n", "straße 2\n", {"ignore_case": True}, (1, "1"), (1, "2")),
        ("a" * 9000 + "xyz", "a" * 9000 + "abc" + "a" * 9000, {}, (1, "xyz"), (1, "abc")),
        ("ok\n", b"ok\xff\n", {}, (1, ""), (1, "\\xf")),
    ],
    ids=range(9),
)
def test_the_mark_is_on_the_first_difference_that_counts(
    expected, printed, comparison, in_expected, in_actual
):
    result = judge_output(expected, printed, **comparison)
    assert (marked(result.expected), marked(result.actual)) == (in_expected, in_actual)


def test_a_board_is_kept_whole():
    result = judge_output(("." * 20 + "\n") * 20, ("." * 20 + "\n") * 19 + "#" * 20)
    assert len(result.expected.lines) == len(result.actual.lines) == 20


@pytest.mark.parametrize(
    ("expected", "printed", "words"),
    [
        ("8642", "12963", "expected “8642”, but found “12963”"),
        ("1", "", "printed nothing"),
        ("abcd", "ab", "column 3: expected “cd”, but found the end of the line"),
        ("1\n2\n", "1\n", "ends too early. Next should come “2”"),
        ("1\n", "1\nBye\n", "Line 2: the output should have ended"),
        ("ok", b"ok\xff", "the byte \\xff"),
        ("-5", "\u22125", "U+2212 MINUS SIGN"),
        ("a", "\x1b[2Ja", "U+001B ESCAPE"),
    ],
)
def test_messages(expected, printed, words):
    assert words in str(judge_output(expected, printed).message)


@pytest.mark.parametrize(
    ("expected", "printed", "words"),
    [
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
    ],
)
def test_a_slip_is_named(expected, printed, words):
    assert words in advice_of(judge_output(expected, printed))


@pytest.mark.parametrize(
    ("expected", "printed"),
    [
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
    ],
)
def test_a_wrong_answer_is_not_called_a_slip(expected, printed):
    assert judge_output(expected, printed).advice == ()


def test_slips_are_judged_under_the_exercises_comparison():
    assert "after extra text" in advice_of(judge_output("3.14", "Area: 3.1416", tolerance="0.01"))
    assert "very end" in advice_of(judge_output("1\n", "1", whitespace="exact"))
    assert "spacing" in advice_of(judge_output(" *\n***\n", "*\n***\n", whitespace="trailing"))


def test_an_exact_comparison_names_the_last_line_break():
    assert "lacks a line break" in str(judge_output("1\n", "1", whitespace="exact").message)
    assert "one line break too many" in str(judge_output("1", "1\n", whitespace="exact").message)


def test_printable_shows_what_a_terminal_would_obey_or_hide():
    shown = printable("żółć\n\x1b[31m\t\r\x9b\u202e\u200b\u3164\udcff")
    assert shown == "żółć\n\\x1b[31m\\t\\r\\u009b\\u202e\\u200b\\u3164\\xff"
    assert printable(shown) == shown
