"""Reads the panels of a case (input, expected output, printed output) from a page of results."""

import html
import re
from typing import NamedTuple


class Panel(NamedTuple):
    caption: str
    lines: list[str]
    mark: tuple[int, str] | None
    """The number of the marked line, and its text from the mark on."""


def text_of(markup):
    return html.unescape(re.sub(r"<[^>]*>", "", markup))


def panels_in(page):
    panels = []
    for caption, body in re.findall(r"(?s)<figcaption>(.*?)</figcaption>(.*?)</figure>", page):
        items = [item.rstrip("\n") for item in re.split(r"<li[^>]*>", body.partition("</ol>")[0])[1:]]
        mark = None
        for place, item in enumerate(items):
            if "<mark>" in item:
                first = int(re.search(r'start="(\d+)"', body)[1])
                mark = first + place, text_of(item.partition("<mark>")[2]).rstrip(" ")
        panels.append(Panel(text_of(caption), [text_of(item).rstrip(" ") for item in items], mark))
    return panels
