"""Turns the common part of LaTeX and HTML statements into Markdown."""

import re
from html.parser import HTMLParser

_LATEX_SIGNS = {
    "le": "≤",
    "leq": "≤",
    "leqslant": "≤",
    "ge": "≥",
    "geq": "≥",
    "geqslant": "≥",
    "ne": "≠",
    "neq": "≠",
    "cdot": "·",
    "times": "×",
    "ldots": "…",
    "dots": "…",
    "noindent": "",
}
_LATEX_MARKUP = (
    (r"(?m)(?<!\\)%.*$", ""),
    (r"(?s)\A.*?\\begin\{document\}", ""),
    (r"\\(problemname|title)\{[^{}]*\}|\\(begin|end)\{(document|itemize|enumerate|center)\}", ""),
    (r"\\(?:sub)*section\*?\{([^{}]*)\}", r"\n## \1\n"),
    (r"\\textbf\{([^{}]*)\}", r"**\1**"),
    (r"\\(?:emph|textit)\{([^{}]*)\}", r"*\1*"),
    (r"\\texttt\{([^{}]*)\}", r"`\1`"),
    (r"(?m)^[ \t]*\\item\b[ \t]*", "- "),
    (r"\\[,;]|~", " "),
    (r"\^\{(\w+)\}", r"^\1"),
    (r"(?<!\\)\$|\\[()]", ""),
    (r"\\([%&#$])", r"\1"),
)


def from_latex(latex: str) -> str:
    """Unknown commands stay as they are. A simple formula becomes text, which a terminal can show."""
    formulas: list[str] = []

    def set_aside(formula: re.Match[str]) -> str:
        if set(re.findall(r"\\([A-Za-z]+|[{}])", formula[0])) <= _LATEX_SIGNS.keys():
            return formula[0]
        formulas.append(formula[1] + formula[2].strip() + formula[1])
        return f"\0{len(formulas) - 1}\0"

    latex = re.sub(r"(?<!\\)(\$\$?)((?:[^$\\]|\\.)+)\1", set_aside, latex.replace("\0", ""))
    for pattern, replacement in _LATEX_MARKUP:
        latex = re.sub(pattern, replacement, latex)
    latex = re.sub(r"\\([a-z]+)", lambda command: _LATEX_SIGNS.get(command[1], command[0]), latex)
    return _tidy(re.sub("\0(\\d+)\0", lambda number: formulas[int(number[1])], latex))


def from_html(html: str) -> str:
    converter = _HtmlConverter()
    converter.feed(html)
    converter.close()
    return _tidy("".join(converter.parts))


def _tidy(text: str) -> str:
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in text.split("\n"))).strip()
    return text + "\n" if text else ""


class _HtmlConverter(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.within = ""
        """The open tag whose text is code, or is not text at all."""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self.within:
            self.parts.append("\n" if tag == "br" else "")
        elif tag in ("pre", "code", "tt", "script", "style"):
            self.within = tag
            self.parts.append({"pre": "\n\n```\n", "code": "`", "tt": "`"}.get(tag, ""))
        elif re.fullmatch("h[1-6]", tag):
            self.parts.append("\n\n## ")
        elif tag in ("p", "div", "br", "tr", "ul", "ol", "li", "td", "th"):
            self.parts.append({"li": "\n- ", "td": " ", "th": " "}.get(tag, "\n\n"))

    def handle_endtag(self, tag: str) -> None:
        if tag == self.within:
            self.within = ""
            self.parts.append({"pre": "\n```\n\n", "code": "`", "tt": "`"}.get(tag, ""))
        elif not self.within and re.fullmatch("p|div|ul|ol|h[1-6]", tag):
            self.parts.append("\n\n")

    def handle_data(self, data: str) -> None:
        if not self.within:
            self.parts.append(
                re.sub(r"[*`\\]|__", lambda sign: "\\" + "\\".join(sign[0]), re.sub(r"\s+", " ", data))
            )
        elif self.within not in ("script", "style"):
            self.parts.append(data.replace("\xa0", " "))
