"""A teacher's Markdown as HTML that can run nothing. Imported statements are strangers' text."""

import base64
import posixpath
import re
from collections.abc import Iterator
from html import escape
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from grader.base import squeezed
from grader.course.statements.formulas import mathml
from grader.model import PICTURE_TYPES, Exercise

PARTS = ("statement", "constraints", "notes")
# A link is a web or mail address, an embedded picture, or has no scheme at all.
_SAFE_ADDRESS = r"https?://|mailto:|data:image/(png|gif|jpeg|webp);|[^:]*([/?#]|$)"
# Within a line, `\[` is how Markdown writes a plain bracket.
_IN_BRACKETS = re.compile(
    r"\\\((.{1,2000}?)\\\)|^\\\[((?:(?!\\\]).){1,2000})\\\] *$", re.DOTALL | re.MULTILINE
)


class _Parser(MarkdownIt):
    def __init__(self) -> None:
        super().__init__("commonmark", {"html": False})
        self.enable(["table", "strikethrough"])
        # So that "$5 or $10" stays money.
        self.use(
            dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True
        )
        self.inline.ruler.before("escape", "math_in_brackets", _formula_in_brackets)

    def validateLink(self, url: str) -> bool:
        return re.match(_SAFE_ADDRESS, url.strip(), re.IGNORECASE) is not None


def _formula_in_brackets(state: StateInline, silent: bool) -> bool:
    if not (match := _IN_BRACKETS.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("math_inline" if match[1] else "math_inline_double", "math", 0).content = (
            match[1] or match[2]
        )
    state.pos = match.end()
    return True


class Statement:
    """Parses an exercise's `PARTS`. Its HTML holds the pictures, so it can stand anywhere, offline too."""

    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        self._parser = _Parser()

    def tokens(self, part: str) -> list[Token]:
        return self._parser.parse(getattr(self.exercise, part))

    def anchor(self, heading: str) -> str:
        """A page may hold several exercises, and ids of its own."""
        return f"about-{squeezed(self.exercise.id)}-{squeezed(heading)}".replace(" ", "-")

    def html(self, part: str, largest_picture: float = float("inf")) -> str:
        """A picture of more bytes than `largest_picture` is named in its place."""
        tokens = self.tokens(part)
        for token, heading in headings(tokens):
            token.attrs["id"] = self.anchor(heading)
        for token in flattened(tokens):
            if token.type == "link_open":
                self._aim(token)
            elif token.type == "image" and is_local(address := address_of(token)):
                self._embed(token, address, largest_picture)
            elif token.type.startswith("math_"):
                formula = mathml(token.content, is_display=token.type != "math_inline")
                token.type, token.content = "html_inline", formula or f"<code>{escape(token.content)}</code>"
        # People write constraints one a line.
        self._parser.options["breaks"] = part == "constraints"
        html: str = self._parser.renderer.render(tokens, self._parser.options, {})
        return html

    def _aim(self, link: Token) -> None:
        address = address_of(link)
        if not address.startswith("#"):
            # A new tab keeps the results in view.
            link.attrs |= {"target": "_blank", "rel": "noopener noreferrer"}
        elif not address.startswith("#/"):
            link.attrs["href"] = f"#{self.anchor(address)}"

    def _embed(self, image: Token, address: str, largest: float) -> None:
        path = posixpath.normpath(posixpath.join("testcases", address.replace("\\", "/")))
        data = self.exercise.pictures.get(path)
        if data is None:
            return  # It may have been put on the web beside the page.
        if len(data) > largest:
            image.type, image.content = "text", f"[{image.content or address}]"
        else:
            kind = PICTURE_TYPES[posixpath.splitext(path)[1].lower()]
            image.attrs["src"] = f"data:{kind};base64,{base64.b64encode(data).decode()}"


def picture_addresses(markdown: str) -> list[str]:
    """Of the pictures that are files beside the YAML."""
    images = (token for token in flattened(_Parser().parse(markdown)) if token.type == "image")
    return list(filter(is_local, map(address_of, images)))


def flattened(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        yield from token.children or [token]


def headings(tokens: list[Token]) -> Iterator[tuple[Token, str]]:
    return (
        (token, tokens[at + 1].content) for at, token in enumerate(tokens) if token.type == "heading_open"
    )


def address_of(token: Token) -> str:
    return unquote(str(token.attrs.get("href") or token.attrs.get("src") or ""))


def is_local(address: str) -> bool:
    return not re.match(r"https?:|mailto:|data:|//|#", address, re.IGNORECASE)
