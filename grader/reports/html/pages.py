"""What every HTML report shares: the templates, their look, and highlighted source."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import jinja2
from markupsafe import Markup, escape
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.token import Token, is_token_subtype
from pygments.util import ClassNotFound

from grader.base import Catalogue, Figure, Message, printable, say
from grader.judging import format_points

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


def environment(catalogue: Catalogue | None = None) -> jinja2.Environment:
    """Loads from `templates/`, where a page extends `base.html`.

    Whatever a template prints is escaped, with its control characters made visible; a `Message` is
    translated first. `_("text {x}", x=...)` is `say`, and the filter `points` formats a score.
    """

    def finish(value: object) -> object:
        if isinstance(value, Message | Figure):
            value = value.render(catalogue or {})
        return printable(value) if type(value) is str else value

    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates", encoding="utf-8"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=finish,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    pages.globals["_"] = say
    pages.filters["points"] = format_points
    return pages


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
            html = str(escape("\n".join(plain)))
        else:
            html = "".join(self._spans("\n".join(plain) + "\n", self._lexer(file_name)))
        return [_hanging(*pair) for pair in zip(plain, html.split("\n"), strict=False)]

    def _spans(self, source: str, lexer: Lexer) -> Iterator[str]:
        for _, kind, text in lexer.get_tokens_unprocessed(source):
            if kind not in self._classes:
                names = (name for parent, name in _TOKEN_CLASSES if is_token_subtype(kind, parent))
                self._classes[kind] = next(names, "")
            html = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
            if name := self._classes[kind]:
                start = f"<span class={name}>"
                html = start + html.replace("\n", f"</span>\n{start}") + "</span>"
            yield html

    def _lexer(self, file_name: str) -> Lexer:
        extension = file_name.rpartition(".")[2].lower()
        if extension not in self._lexers:
            self._lexers[extension] = _find_lexer(extension)
        return self._lexers[extension]


def _hanging(line: str, html: str) -> Markup:
    """Tells the style sheet the indentation, so that a line that wraps goes on below its own start."""
    indent = len(line) - len(line.lstrip(" "))
    return Markup(f"<code style=--indent:{indent}>{html}</code>" if indent else f"<code>{html}</code>")


def _find_lexer(extension: str) -> Lexer:
    # Most extensions are a lexer's alias too, which is found without searching every installed package.
    with contextlib.suppress(ClassNotFound):
        return get_lexer_by_name(extension)
    with contextlib.suppress(ClassNotFound):
        return get_lexer_for_filename(f"file.{extension}")
    return get_lexer_by_name("text")
