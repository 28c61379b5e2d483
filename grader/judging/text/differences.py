"""Describes a wrong text: where it first differs, what stands there, and what kind of slip it is."""

import re

from grader.base import Message, character_name, is_invisible, is_stray_byte, printable, say, snippet
from grader.judging.finding import Finding
from grader.judging.text.comparison import common_prefix_length, first_difference
from grader.judging.text.excerpts import WHITESPACE, excerpt_of, place_of, position_in
from grader.judging.text.near_misses import diagnose
from grader.judging.text.normal_form import as_shown, normal_form
from grader.judging.text.numbers import coarsened, has_tolerance, number_value, numerals
from grader.judging.text.only_numbers import numbers_difference
from grader.model import Comparison, Verdict

QUOTE_BEFORE = 12
QUOTE_AFTER = 24
COARSENED_LENGTH = 20_000


def text_difference(expected: str, actual: str, comparison: Comparison) -> Finding | None:
    """`None` if they match."""
    if expected == actual:
        return None
    if comparison.only:
        return numbers_difference(expected, actual, comparison)
    expected_normal, actual_normal = normal_form(expected, comparison), normal_form(actual, comparison)
    offsets = first_difference(expected_normal, actual_normal, comparison)
    if offsets is None:
        return None
    expected, actual = as_shown(expected, comparison), as_shown(actual, comparison)
    expected_at = position_in(expected, expected_normal, offsets[0], comparison)
    actual_at = position_in(actual, actual_normal, offsets[1], comparison)
    line, column = (index + 1 for index in place_of(actual, actual_at))
    if not actual.strip(WHITESPACE) and expected.strip(WHITESPACE):
        message = say("The program printed nothing.")
    elif expected == actual + "\n":
        message = say("The output lacks a line break at its end.")
    elif expected + "\n" == actual:
        message = say("The output has one line break too many at its end.")
    elif offsets[1] == len(actual_normal) and expected[expected_at:].strip(WHITESPACE):
        message = say(
            "The output ends too early. Next should come “{expected}”.", expected=_rest(expected, expected_at)
        )
    elif offsets[0] == len(expected_normal) and actual[actual_at:].strip(WHITESPACE):
        message = say(
            "Line {line}: the output should have ended, but goes on with “{actual}”.",
            line=line,
            actual=_rest(actual, actual_at),
        )
    else:
        # Against a gap, the start of the word is the same on both sides and would only confuse.
        in_words = (
            expected[expected_at : expected_at + 1].strip() and actual[actual_at : actual_at + 1].strip()
        )
        lead = QUOTE_BEFORE if in_words else 0
        message = say(
            "Line {line}, column {column}: expected {expected}, but found {actual}.",
            line=line,
            column=column,
            expected=_what_stands_at(expected, expected_at, lead),
            actual=_what_stands_at(actual, actual_at, lead),
        )
    # Under a tolerance a number differs as a whole, but a mark on a digit that both have would mislead.
    numeral = has_tolerance(comparison) and numerals().match(expected, expected_at)
    shared = common_prefix_length(numeral[0], actual[actual_at:]) if numeral else 0
    return Finding(
        Verdict.WRONG_ANSWER,
        message,
        diagnose(expected_normal, actual_normal, comparison),
        expected=excerpt_of(expected, expected_at + shared),
        actual=excerpt_of(actual, actual_at + shared),
        signature=text_signature(actual_normal, comparison),
    )


def text_signature(normal: str, comparison: Comparison) -> str:
    """A normal form with its numbers cut to the tolerance. It goes into stored digests."""

    def coarsen(numeral: re.Match[str]) -> str:
        number = number_value(numeral[0])
        return numeral[0] if number is None else coarsened(number, comparison)

    if not has_tolerance(comparison):
        return normal
    return numerals().sub(coarsen, normal[:COARSENED_LENGTH]) + normal[COARSENED_LENGTH:]


def _rest(text: str, position: int) -> str:
    return snippet(text[position:].lstrip(WHITESPACE)[:100].partition("\n")[0].rstrip(WHITESPACE), 40)


def _what_stands_at(text: str, position: int, lead: int) -> Message:
    character = text[position : position + 1]
    if not character and text[-1:] in ("", "\n"):
        return say("the end of the text")
    if character in ("", "\n"):
        return say("the end of the line")
    if character == " ":
        return say("a space")
    if is_stray_byte(character):
        return say("the byte {byte}, which is not UTF-8 text", byte=printable(character))
    if is_invisible(character):
        return say("the invisible character {name}", name=character_name(character))
    before = re.split(r"[ \t\n]", text[max(position - lead, 0) : position])[-1]
    after = re.split(r"[ \t\n]", text[position : position + QUOTE_AFTER])[0]
    start, end = position - len(before), position + len(after)
    opening = "…" if lead and text[start - 1 : start].strip() else ""
    word = opening + before + after + ("…" if text[end : end + 1].strip() else "")
    if character.isascii() or character_name(character).partition(" ")[2].startswith("LATIN"):
        return say("“{text}”", text=printable(word))
    # A dash or a Cyrillic letter can look just like the character that was expected.
    return say("“{text}” (with {name})", text=printable(word), name=character_name(character))
