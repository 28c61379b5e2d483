"""What in a statement would not reach students as its teacher meant it."""

import re
from collections.abc import Collection, Iterator

from markdown_it.token import Token

from grader.base import Problem, quoted
from grader.course.statements.formulas import mathml
from grader.course.statements.markdown import PARTS, Statement, address_of, flattened, headings, is_local
from grader.model import LARGEST_PICTURE_IN_FEEDBACK, Exercise

_SECTIONS = ("constraints", "example", "notes", "rules")
_SHOWN_AS_TEXT = {
    r"!\[[^\]]*\]\([^)]*\)": "is no picture to Markdown. Name a file beside the YAML, with %20 for a space.",
    r"<(?:img|br|sub|sup|table|pre|code|span|div)\b[^<>]*>": "is HTML, which is shown as text. Use Markdown.",
    r"\$[^$]*\\[a-z]{2}[^$]*\$": "is no formula. Leave out the spaces, and any digit, next to each $.",
}


def statement_doubts(exercise: Exercise) -> Iterator[Problem]:
    statement = Statement(exercise)
    parts = {part: statement.tokens(part) for part in PARTS}
    titles = [*_SECTIONS, *(title for tokens in parts.values() for _, title in headings(tokens))]
    anchors = set(map(statement.anchor, titles))
    for part, tokens in parts.items():
        flat = list(flattened(tokens))
        for text in dict.fromkeys(
            [*_lost_marks(flat), *_unshown(flat), *_dead_links(flat, statement, anchors)]
        ):
            yield Problem(exercise.file, None, f"in `{part}`, {text}", is_warning=True)
    for path, data in exercise.pictures.items():
        if len(data) > LARGEST_PICTURE_IN_FEEDBACK:
            text = f"{quoted(path)} is over {LARGEST_PICTURE_IN_FEEDBACK // 1024} KiB, so feedback omits it."
            yield Problem(exercise.file, None, text, is_warning=True)


def _lost_marks(tokens: list[Token]) -> Iterator[str]:
    """`a*b*c` and `__init__` are emphasis to Markdown."""
    for at, token in enumerate(tokens):
        if token.type not in ("em_open", "strong_open"):
            continue
        before = tokens[at - 1].content if tokens[at - 1].type == "text" else ""
        inside = tokens[at + 1].content
        operand = re.search(r"\S*[\w)\]]$", before)
        if operand or (token.markup == "__" and re.fullmatch("[a-z_]+", inside)):
            typed = f"{operand[0] if operand else ''}{token.markup}{inside}{token.markup}"
            yield f"{quoted(typed)} loses its {token.markup}, as emphasis. Put code between backticks."


def _unshown(tokens: list[Token]) -> Iterator[str]:
    for token in tokens:
        if token.type.startswith("math_") and not mathml(token.content, is_display=False):
            yield f"the formula {quoted(token.content.strip())} cannot be drawn, and is shown as it is typed."
        elif token.type == "image" and re.match("https?:|//", address := address_of(token)):
            yield f"{quoted(address)} cannot be shown in feedback or offline. Save it beside the YAML."
        for pattern, problem in _SHOWN_AS_TEXT.items() if token.type == "text" else ():
            yield from (f"{quoted(found)} {problem}" for found in re.findall(pattern, token.content))


def _dead_links(tokens: list[Token], statement: Statement, anchors: Collection[str]) -> Iterator[str]:
    for address in (address_of(token) for token in tokens if token.type == "link_open"):
        if is_local(address):
            yield f"the link to {quoted(address)} leads nowhere: of files, only pictures go with a statement."
        elif re.match("#[^/]", address) and statement.anchor(address) not in anchors:
            yield f"the link to {quoted(address)} names no heading."
