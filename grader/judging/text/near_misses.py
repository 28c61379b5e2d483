"""Names the slip behind a wrong output. A slip is named only if undoing it gives the right answer."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal

from grader.base import Message, say
from grader.judging.text.comparison import texts_match
from grader.judging.text.numbers import number_value, numerals
from grader.model import Comparison, Whitespace

# Diagnoses take a dozen passes over both texts, and slips show on small cases too.
LONGEST = 20_000
LONGEST_NUMERAL = 40
PROMPT_ENDS = ":=>?"

Diagnosis = Callable[[str, str, Comparison], Message | None]


def diagnose(expected: str, actual: str, comparison: Comparison) -> tuple[Message, ...]:
    """Takes two normal forms that do not match."""
    if max(len(expected), len(actual)) > LONGEST:
        return ()
    if not actual.strip() and expected.strip():
        return (say("Check that the program reaches the line that prints, and that its function is called."),)
    diagnoses: tuple[Diagnosis, ...] = (_spacing, _letters, _comma, _rounding, _list, _lines, _extra_text)
    for diagnosis in diagnoses:
        if advice := diagnosis(expected, actual, comparison):
            return (advice,)
    return ()


def _spacing(expected: str, actual: str, comparison: Comparison) -> Message | None:
    if texts_match(expected, actual, replace(comparison, whitespace=Whitespace.NORMALIZE)):
        if texts_match(expected.rstrip("\n"), actual.rstrip("\n"), comparison):
            return say("The answer is right apart from the line breaks at its very end.")
    elif texts_match(expected, actual, replace(comparison, whitespace=Whitespace.ANY)):
        return say("The answer is right apart from how it is divided into lines.")
    elif _without_spaces(expected) != _without_spaces(actual) or _regroups_digits(expected, actual):
        return None
    return say("The answer is right apart from its spacing.")


def _regroups_digits(expected: str, actual: str) -> bool:
    """`1 23` for `12 3` is other numbers, not other spacing."""
    wanted, given = re.findall("[0-9]+", expected), re.findall("[0-9]+", actual)
    return wanted != given and len(wanted) == len(given)


def _letters(expected: str, actual: str, comparison: Comparison) -> Message | None:
    any_case = replace(comparison, ignore_case=True)
    if texts_match(expected, actual, any_case):
        return say("The answer is right apart from capital and small letters.")
    if not (expected.isascii() and actual.isascii()):
        bare = _without_diacritics(expected), _without_diacritics(actual)
        if texts_match(*bare, comparison):
            return say("The answer is right apart from letters with diacritics, such as ą, ł or ż.")
        if texts_match(*bare, any_case):
            return say("The answer is right apart from capital letters and diacritics, such as ą, ł or ż.")
    words = [re.sub(r"(?<=[^\W\d_])[.,:;!?]+(?=\s|$)", "", text) for text in (expected, actual)]
    if texts_match(words[0], words[1], comparison):
        return say("The answer is right apart from its punctuation.")
    return None


def _comma(expected: str, actual: str, comparison: Comparison) -> Message | None:
    comma = "(?<=[0-9]),(?=[0-9])"
    if "," in actual and texts_match(expected, re.sub(comma, ".", actual), comparison):
        return say("Write numbers with a decimal point (3.5), not a comma (3,5).")
    if "," in expected and texts_match(re.sub(comma, ".", expected), actual, comparison):
        return say("The expected answer has a comma between digits (3,5) where the output has a point (3.5).")
    return None


def _rounding(expected: str, actual: str, comparison: Comparison) -> Message | None:
    if numerals().split(expected) != numerals().split(actual):
        return None
    pairs = zip(numerals().findall(expected), numerals().findall(actual), strict=True)
    example = None
    for wanted, given in pairs:
        if not texts_match(wanted, given, comparison):
            if not _is_rounded_differently(wanted, given):
                return None
            example = example or (wanted, given)
    if example is None:
        return None
    if Decimal(example[0]) == Decimal(example[1]):
        return say(
            "A number has the right value but another form: write {expected}, not {actual}.",
            expected=example[0],
            actual=example[1],
        )
    return say(
        "A number is rounded differently: {actual} in place of {expected}. Check the decimal places.",
        expected=example[0],
        actual=example[1],
    )


def _is_rounded_differently(first: str, second: str) -> bool:
    """Whether they are equal, or the shorter is the longer one rounded or cut."""
    values = [number_value(numeral) for numeral in (first, second) if len(numeral) <= LONGEST_NUMERAL]
    numbers = [value for value in values if value is not None and abs(value.adjusted()) < LONGEST_NUMERAL]
    if len(numbers) < 2:
        return False
    fine, coarse = sorted(numbers, key=lambda number: int(number.as_tuple().exponent))
    unit = Decimal(1).scaleb(int(coarse.as_tuple().exponent))
    is_cut = abs(coarse) <= abs(fine) and abs(fine - coarse) < unit
    return fine == coarse or (unit <= 1 and (is_cut or 2 * abs(fine - coarse) <= unit))


def _list(expected: str, actual: str, comparison: Comparison) -> Message | None:
    if not re.search(r"[\[({]", actual) or re.search(r"[\[({]", expected):
        return None
    items = re.sub(r"[\[\](){}'\"]|,(?= )|,(?=\))", " ", actual)
    # A row of a board is printed joined, but `[1, 2]` is not 12.
    is_joined = "'" in actual and _without_spaces(items) == _without_spaces(expected)
    any_spacing = replace(comparison, whitespace=Whitespace.ANY)
    if is_joined or texts_match(expected.replace(", ", " "), items, any_spacing):
        return say(
            "The values are right, but a list or tuple is printed as it is, with its brackets. "
            "Print its items instead, for example with print(*items) or join()."
        )
    return None


def _lines(expected: str, actual: str, comparison: Comparison) -> Message | None:
    wanted, given = _split_lines(expected), _split_lines(actual)
    if len(wanted) == len(given) and texts_match(
        "\n".join(sorted(wanted)), "\n".join(sorted(given)), comparison
    ):
        return say("The lines are right, but they come in another order.")
    if len(given) < len(wanted) and _is_subsequence(
        given, wanted, lambda a, b: texts_match(b, a, comparison)
    ):
        return say(
            "The printed lines are right, but some are missing: {count}.", count=len(wanted) - len(given)
        )
    if len(wanted) == len(given) == 1 and sorted(expected.split()) == sorted(actual.split()):
        return say("The values are right, but they come in another order.")
    return None


def _extra_text(expected: str, actual: str, comparison: Comparison) -> Message | None:
    count = len(expected.split())
    if not count:
        return None
    words = [word.span() for word in re.finditer(r"\S+", actual)]
    if len(words) > count and texts_match(expected, actual[: words[count - 1][1]] + "\n", comparison):
        return say("The right answer is followed by extra text. Print only what the task asks for.")
    if len(words) >= count and _follows_a_label(expected, actual, words[-count][0], comparison):
        return say(
            "The right answer comes after extra text, such as a prompt or a label. "
            "Print only what the task asks for."
        )
    wanted, given = _split_lines(expected), _split_lines(actual)

    def holds(answer: str, line: str) -> bool:
        return texts_match(answer, line, comparison) or _is_labelled(line, answer)

    if _is_subsequence(wanted, given, holds):
        return say(
            "The right answer is there, but with extra text around it. Print only what the task asks for."
        )
    return None


def _follows_a_label(expected: str, actual: str, start: int, comparison: Comparison) -> bool:
    """`start` is where the answer's first word would be. A prompt may be glued to it, as in `n=42`."""
    first_word = actual[start:].split(maxsplit=1)[0]
    indent = expected[: len(expected) - len(expected.lstrip())]
    return any(
        _is_label(actual[:cut], expected) and texts_match(expected, indent + actual[cut:], comparison)
        for cut in (start, start + max(map(first_word.rfind, PROMPT_ENDS)) + 1)
    )


def _is_label(text: str, answer: str) -> bool:
    """Lines of their own, or words. Not the `12:` of `12:30`, nor the `not` of `not prime`."""
    earlier_lines, _, line = text.rpartition("\n")
    if not (line := line.strip()):
        return bool(earlier_lines.strip())
    if line[-1] in PROMPT_ENDS:
        return any(map(str.isalpha, line)) or not line.strip(PROMPT_ENDS)
    return any(map(str.isalpha, line)) and not answer.lstrip()[:1].isalpha()


def _is_labelled(line: str, answer: str) -> bool:
    """Whether words, and no other numbers, stand around the answer."""
    before, found, after = f" {line} ".partition(f" {answer} ")
    starts_well = _is_label(before, answer) if before else any(map(str.isalpha, after))
    return bool(found) and starts_well and not any(map(str.isdigit, before + after))


def _is_subsequence(part: list[str], whole: list[str], same: Callable[[str, str], bool]) -> bool:
    # One long line of `part` meets every line of `whole`.
    if max(map(len, part), default=0) * len(whole) > 10 * LONGEST:
        return False
    rest = iter(whole)
    return all(any(same(line, other) for other in rest) for line in part)


def _split_lines(text: str) -> list[str]:
    return text.rstrip(" \n").split("\n") if text.strip() else []


def _without_spaces(text: str) -> str:
    return "".join(text.split())


def _without_diacritics(text: str) -> str:
    # Unicode gives the stroke of ł no mark of its own.
    letters = (unicodedata.normalize("NFD", letter) for letter in text.replace("ł", "l").replace("Ł", "L"))
    return "".join(part for letter in letters for part in letter if not unicodedata.combining(part))
