"""Source text to the tokens that a disguise leaves alone: no comments, layout, imports or wording."""

import keyword
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from grader.model import Language

Token = tuple[str, bool, tuple[int, int]]
"""Its text; whether it is a name, which a copier can change; where it stands. A plain tuple, for speed."""


class Dialect(NamedTuple):
    """Pygments knows more languages, but reads C too slowly for a class of a thousand."""

    family: str
    ignored: str
    string: str
    keywords: frozenset[str]


STRING = '""'
# An unclosed string or comment runs to the end, so that no text is ever scanned twice.
QUOTED = r""""(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?"""
TRIPLE_QUOTED = r'"""(?:\\.|[^\\])*?(?:"""|\\?\Z)' + r"|'''(?:\\.|[^\\])*?(?:'''|\\?\Z)"
SLASH_COMMENT = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
REGEX_LITERAL = r"(?:(?<=[(=,:])|(?<=[(=,:] ))/(?:\\.|[^/\\\n])+/[a-z]*"
CONTROL = "break case catch class continue default do else false for if new return switch this throw true try"
TYPES = "char double enum float int long short void while"

PYTHON_SYNTAX = Dialect(
    "python",
    ignored=r"\#[^\n]*|(?:import|from[ \t]+[\w.]+[ \t]+import)\b[^\n;#]*",
    string=rf"[rRbBfFuU]{{0,2}}(?:{TRIPLE_QUOTED}|{QUOTED})",
    keywords=frozenset(keyword.kwlist),
)
# One family, so that a C program saved as C++ still meets its original.
C = Dialect(
    "c",
    ignored=rf"{SLASH_COMMENT}|\#[ \t]*(?:include|pragma)[^\n/]*"
    r"|\b(?:using\s+namespace\s+\w+|std\s*::|const\b)",
    string=rf'R"\(.*?(?:\)"|\Z)|{QUOTED}',
    keywords=frozenset(f"{CONTROL} {TYPES} auto bool goto sizeof static struct typedef unsigned".split()),
)
JAVA = Dialect(
    "java",
    ignored=rf"{SLASH_COMMENT}|\b(?:import|package)\s[^\n;]*|\b(?:final|private|protected|public)\b",
    string=f"{TRIPLE_QUOTED}|{QUOTED}",
    keywords=frozenset(f"{CONTROL} {TYPES} boolean byte extends implements null static throws".split()),
)
JAVASCRIPT = Dialect(
    "javascript",
    ignored=rf"{SLASH_COMMENT}|^\#![^\n]*|\bimport\s[^\n;]*|\b(?:const|let|var)\b",
    string=rf"`(?:\\.|[^`\\])*`?|{QUOTED}|{REGEX_LITERAL}",
    keywords=frozenset(f"{CONTROL} async await function in null of typeof while yield".split()),
)
DIALECTS = {"python": PYTHON_SYNTAX, "c": C, "cpp": C, "java": JAVA, "javascript": JAVASCRIPT}
# Formatters add and remove these.
LAYOUT = frozenset("{}();,\\")
BRACKETS = dict.fromkeys("([{", 1) | dict.fromkeys(")]}", -1)


def family_of(language: Language) -> str:
    """Programs are compared within a family."""
    return DIALECTS[language.id].family if language.id in DIALECTS else language.id


def tokenise(text: str, language: Language) -> list[Token]:
    """`text` has LF line ends. It need not compile."""
    dialect = DIALECTS.get(language.id)
    tokens: Iterable[Token] = _scan(text, dialect) if dialect else _scan_other(text, language)
    if dialect is PYTHON_SYNTAX:
        tokens = _without_docstrings(tokens, text)
    return [token for token in tokens if token[0] not in LAYOUT]


def _scan(text: str, dialect: Dialect) -> list[Token]:
    pattern = (
        rf"\s*(?:(?P<ignored>{dialect.ignored}|\Z)|(?P<string>{dialect.string})|(?P<word>(?:[^\W\d]|\$)[\w$]*)"
        r"|(?P<other>\d(?:[\w.]|'\d)*|[-+*/%&|^<>=!]=|\+\+|--|&&|\|\||<<|>>|->|\S))"
    )
    keywords = dialect.keywords
    return [
        (
            word := STRING if kind == "string" else match[kind],
            kind == "word" and word not in keywords,
            match.span(kind),
        )
        for match in re.finditer(pattern, text, re.DOTALL | re.MULTILINE)
        if (kind := match.lastgroup) and kind != "ignored"
    ]


def _without_docstrings(tokens: Iterable[Token], text: str) -> Iterator[Token]:
    """A string that opens a statement is a comment in all but name."""
    depth = end = 0
    for token in tokens:
        word, _, span = token
        if word in BRACKETS:
            depth += BRACKETS[word]
        if word != STRING or depth > 0 or (end and "\n" not in text[end : span[0]]):
            yield token
        end = span[1]


def _scan_other(text: str, language: Language) -> Iterator[Token]:
    """For a language that the course adds."""
    from pygments import lexers, util
    from pygments.token import Comment, Name, String, is_token_subtype

    try:
        lexer = lexers.get_lexer_for_filename(f"program{language.extensions[0]}")
    except util.ClassNotFound:
        yield from _scan(text, C)
        return
    in_string = False
    for start, kind, word in lexer.get_tokens_unprocessed(text):
        if (
            word.strip()
            and not is_token_subtype(kind, Comment)
            and not (in_string and is_token_subtype(kind, String))
        ):
            in_string = is_token_subtype(kind, String)
            yield (
                STRING if in_string else word.strip(),
                is_token_subtype(kind, Name),
                (start, start + len(word)),
            )
