"""Source code as HTML, line by line."""

import builtins
import contextlib
import keyword
import re
from collections.abc import Iterator

from markupsafe import Markup
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.token import Token, is_token_subtype
from pygments.util import ClassNotFound

from grader.base import printable

_TOKEN_CLASSES = (
    (Token.Comment.Preproc, "k"),
    (Token.Comment, "c"),
    (Token.Keyword, "k"),
    (Token.Operator.Word, "k"),
    (Token.String, "s"),
    (Token.Number, "n"),
    (Token.Name.Function, "f"),
    (Token.Name.Class, "f"),
    (Token.Name.Builtin, "f"),
)
# Some of Pygments' patterns take quadratic time on long lines and large files.
_MOST_HIGHLIGHTED_CHARACTERS = 30_000
_LONGEST_HIGHLIGHTED_LINE = 1_000

# For Python, Pygments would take most of the time of a class report. Each group is named after its class.
_PYTHON = re.compile(
    "|".join(
        [
            r"(?P<c>#.*)",
            r"""(?P<s>(?i:[rbfut]{0,2})(?P<quote>"{3}|'{3})(?:\\[\s\S]|[^\\])*?(?:(?P=quote)|\Z)""",
            r"""(?i:[rbfut]{0,2})(?:"(?:\\[\s\S]|[^\\"\n])*"?|'(?:\\[\s\S]|[^\\'\n])*'?))""",
            r"(?P<n>\d[\w.]*)",
            r"(?P<f>(?:(?<=\bdef )|(?<=\bclass ))\w+)",
            r"\.?[^\W\d]\w+",
        ]
    )
)
_PYTHON_WORDS = dict.fromkeys(dir(builtins), "f") | dict.fromkeys(keyword.kwlist, "k")


class Highlighter:
    """Keeps its lexers: finding one takes longer than using it."""

    def __init__(self) -> None:
        self._lexers: dict[str, Lexer] = {}
        self._classes: dict[object, str] = {}

    def lines(self, source: str, file_name: str) -> list[Markup]:
        """One piece of HTML for each line, to be put inside an element of the class `source`."""
        plain = source.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")
        plain = [printable(line.expandtabs(4)) for line in plain]
        if len(source) > _MOST_HIGHLIGHTED_CHARACTERS or max(map(len, plain)) > _LONGEST_HIGHLIGHTED_LINE:
            html = _escaped("\n".join(plain))
        elif file_name.lower().endswith(".py"):
            html = _PYTHON.sub(_python_span, _escaped("\n".join(plain)))
        else:
            html = "".join(self._spans("\n".join(plain) + "\n", self._lexer(file_name)))
        return [
            Markup(f"{line_start(text)}{line}</code>")
            for text, line in zip(plain, html.split("\n"), strict=False)
        ]

    def _spans(self, source: str, lexer: Lexer) -> Iterator[str]:
        for _, kind, text in lexer.get_tokens_unprocessed(source):
            if kind not in self._classes:
                names = (name for parent, name in _TOKEN_CLASSES if is_token_subtype(kind, parent))
                self._classes[kind] = next(names, "")
            yield _span(self._classes[kind], _escaped(text))

    def _lexer(self, file_name: str) -> Lexer:
        extension = file_name.rpartition(".")[2].lower()
        if extension not in self._lexers:
            self._lexers[extension] = _find_lexer(extension)
        return self._lexers[extension]


def _escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _span(name: str, html: str) -> str:
    start = f"<span class={name}>"
    return start + html.replace("\n", f"</span>\n{start}") + "</span>" if name else html


def _python_span(token: re.Match[str]) -> str:
    return _span(token.lastgroup or _PYTHON_WORDS.get(token[0], ""), token[0])


def line_start(line: str) -> Markup:
    """Opens a `code` that knows its indentation, so that a line that wraps goes on below its own start."""
    indent = len(line) - len(line.lstrip(" "))
    return Markup(f"<code style=--indent:{indent}>" if indent else "<code>")


def _find_lexer(extension: str) -> Lexer:
    # Most extensions are a lexer's alias too, which is found without searching every installed package.
    with contextlib.suppress(ClassNotFound):
        return get_lexer_by_name(extension)
    with contextlib.suppress(ClassNotFound):
        return get_lexer_for_filename(f"file.{extension}")
    return get_lexer_by_name("text")
