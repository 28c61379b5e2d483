"""A feedback cell that people type into too. A regrade replaces the grader's words, and no others."""

import html
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from grader.base.catalogue import load_catalogue
from grader.reports.exports.csv_report import without_formula
from grader.reports.exports.feedback_cell import LONGEST_SENTENCE, POINTS

_MARK = "[grader]"
_END = r"\[/grader ([a-z]{4})\]"
"""The letters are a checksum, which tells whether anyone has typed between the marks."""
_BREAK = r"</?(?:p|br|div|li|ul|ol|h\d)\b[^<>]*>"
# Moodle may return a line break as three spaces.
_HTML_PIECE = (
    rf"(?is)(?P<line>{_BREAK}|\r?\n| {{3,}})|(?P<style></?(?:span|b|strong|i|em|u|font)\b[^<>]*>)|&#?\w+;|."
)
_TEXT_PIECE = r"(?s)(?P<line>\r?\n)|(?P<style>(?!))|."
_IN_SENTENCE = r"(?:(?![.!?] )[^\n])"
_DISTINCTIVE_LETTERS = 14
"""A template with fewer could fit a person's sentence."""

Span = tuple[int, int]


class Rewritten(NamedTuple):
    text: str
    is_unsure: bool
    """Words were kept from within one of the grader's lines, so they may be the grader's own."""


class SharedCells:
    def __init__(self, is_html: bool, titles: Iterable[str], phrases: Iterable[str]) -> None:
        """`phrases` are what the grader quotes from the course, such as hints."""
        self._is_html, self._titles, self._phrases = is_html, list(titles), list(phrases)
        self._break = "<br>" if is_html else "\n"

    def rewritten(self, cell: str, lines: Sequence[Sequence[str]]) -> Rewritten:
        """`lines` hold the new sentences. What was typed among the old ones follows them."""
        summary = without_formula("\n".join(map(" ".join, lines)))
        block = f"{_MARK} {summary} [/grader {_checksum(summary)}]"
        if self._is_html:
            block = html.escape(block, quote=False).replace("\n", self._break)
        text, places = self._as_read(cell)
        spans, is_unsure = _untouched_block(text), False
        if not spans and _MARK in text:
            spans, is_unsure = self._recognised(text, [sentence for line in lines for sentence in line[1:]])
        if not spans:
            return Rewritten(self._break.join(filter(None, (cell, block))), _MARK in text)
        cuts = [(places[start][0], places[end - 1][1]) for start, end in spans]
        between = "".join(cell[end:start] for (_, end), (start, _) in pairwise(cuts))
        rest = self._closed_up(between, cell[cuts[-1][1] :])
        return Rewritten(cell[: cuts[0][0]] + block + rest, is_unsure)

    def _as_read(self, cell: str) -> tuple[str, list[Span]]:
        """The cell without markup, and where each of its letters stands in it."""
        letters: list[str] = []
        places: list[Span] = []
        for piece in re.finditer(_HTML_PIECE if self._is_html else _TEXT_PIECE, cell):
            text = "\n" if piece["line"] else "" if piece["style"] else html.unescape(piece[0])
            letters += text.replace("\xa0", " ")
            places += [piece.span()] * len(text)
        return "".join(letters), places

    def _recognised(self, text: str, current: Iterable[str]) -> tuple[list[Span], bool]:
        """For a block that was typed into, or has no end mark: the grader's lines, sentence by sentence."""
        marks = [match.span() for match in re.finditer(re.escape(_MARK) + " ?", text)]
        heads = list(self._head.finditer(text, marks[0][1]))
        if not heads:
            return [], False
        spans, is_unsure = [[mark for mark in marks if mark[1] <= heads[0].start()][-1]], False
        literal = sorted(filter(None, {*current, *self._phrases}), key=len, reverse=True)
        known = [re.compile("|".join(re.escape(without_formula(s)) for s in literal)), self._sentence]
        for head, limit in zip(heads, [*(head.start() for head in heads[1:]), len(text)], strict=True):
            line_end = limit if (at := text.find("\n", head.end(), limit)) < 0 else at
            found = [head.span(), *_sentences_in(text, head.end(), line_end, known)]
            gaps = (text[end:start] for (_, end), (start, _) in pairwise([*found, (line_end, 0)]))
            is_unsure = is_unsure or any(map(str.strip, gaps))
            spans += found
        ends = {match.span() for match in re.finditer(" ?" + _END, text) if match.start() >= spans[0][1]}
        return sorted({*spans, *ends}), is_unsure

    @cached_property
    def _templates(self) -> dict[str, str]:
        """Every sentence that a student may read, in both languages: the cell may be in either."""
        return dict(load_catalogue("pl"))

    @cached_property
    def _head(self) -> re.Pattern[str]:
        """How each of the grader's lines starts."""
        templates = POINTS.template, self._templates[POINTS.template]
        points = "|".join(re.sub(r"\\\{\w+\\\}", r"[\\d.,]+?", re.escape(each)) for each in templates)
        titles = "|".join(map(re.escape, self._titles))
        any_title = rf"(?:(?<=\n)|(?<={re.escape(_MARK)} ))(?![^\n]*?(?:{titles}): ){_IN_SENTENCE}{{1,200}}?"
        return re.compile(rf"(?:'?(?:{titles})|{any_title}): (?:{points})(?!\d)")

    @cached_property
    def _sentence(self) -> re.Pattern[str]:
        literals = {t: len(re.sub(r"\{\w+\}", "", t)) for pair in self._templates.items() for t in pair}
        ordered = sorted(literals, key=literals.__getitem__, reverse=True)
        patterns = [_pattern(template) for template in ordered if literals[template] >= _DISTINCTIVE_LETTERS]
        return re.compile("|".join([_END, *patterns, rf"[^\n]{{{LONGEST_SENTENCE}}}\.\.\."]))

    def _closed_up(self, between: str, after: str) -> str:
        """Without the gaps that the grader's lines left."""
        gap = r"(?i)(?:\s*<br\s*/?>)+\s*" if self._is_html else r"\s*\n"
        between = re.sub(gap, self._break, between).strip(" ").removesuffix(self._break)
        if between and not re.match(rf"{_BREAK}|\n", between):
            between = self._break + between
        return re.sub(r"(?i)<(p|div)\b[^<>]*></\1>", "", between + after) if between else after


def _checksum(text: str) -> str:
    """Blind to spaces and line breaks, which editors and exports change."""
    number = zlib.crc32("".join(text.split()).encode(errors="replace"))
    return "".join("bcdfghjklmnpqrstvwxz"[number // 20**place % 20] for place in range(4))


def _untouched_block(text: str) -> list[Span]:
    return [
        (start.start(), end.end())
        for start in re.finditer(re.escape(_MARK), text)
        for end in re.finditer(_END, text)
        if _checksum(text[start.end() : end.start()]) == end[1]
    ][:1]


def _pattern(template: str) -> str:
    """A value at either end of a template has nothing but the sentence's end to bound it."""
    parts = re.split(r"\{\w+\}", " ".join(template.split()))
    fillers = [rf"[^\n]{{0,{LONGEST_SENTENCE}}}?"] * (len(parts) - 1)
    if fillers and not parts[0]:
        fillers[0] = _IN_SENTENCE + "{1,80}?"
    if fillers and not parts[-1]:
        fillers[-1] = _IN_SENTENCE + "*[.!?]?"
    pairs = zip(map(re.escape, parts), [*fillers, r"(?!\w)"], strict=True)
    return "".join(part + filler for part, filler in pairs)


def _sentences_in(text: str, at: int, end: int, known: Sequence[re.Pattern[str]]) -> Iterator[Span]:
    """Each with the space before it."""
    while space := re.compile(" (?=[^ ])").search(text, at, end):
        found = next(filter(None, (each.match(text, space.end(), end) for each in known)), None)
        at = found.end() if found else space.end()
        if found:
            yield space.start(), at
