"""The README and the manual lead somewhere."""

import re

import pytest
from markdown_it import MarkdownIt

from support.course_folder import REPOSITORY

README = REPOSITORY / "README.md"
MANUAL = sorted(REPOSITORY.glob("docs/*.md"))


def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def links_in(page):
    parts = (part for token in tokens_of(page) for part in token.children or [])
    targets = (part.attrGet("href") or part.attrGet("src") for part in parts)
    return [target for target in targets if target and not re.match(r"\w+:", target)]


def anchors_in(page):
    """As GitHub makes them of headings."""
    tokens = tokens_of(page)
    headings = (
        tokens[index + 1].content for index, token in enumerate(tokens) if token.type == "heading_open"
    )
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [README, *MANUAL], ids=lambda page: page.name)
def test_every_link_and_anchor_resolves(page):
    for link in links_in(page):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_in(target), link


def test_the_readme_lists_every_page():
    assert {f"docs/{page.name}" for page in MANUAL} <= set(links_in(README))
