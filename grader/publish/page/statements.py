"""A teacher's Markdown as HTML that can run nothing. Imported statements are strangers' text."""

import re

from markdown_it import MarkdownIt

# A link is a web or mail address, an embedded picture, or has no scheme at all.
_SAFE_ADDRESS = r"https?://|mailto:|data:image/(png|gif|jpeg|webp);|[^:]*([/?#]|$)"


class Statements(MarkdownIt):
    def __init__(self) -> None:
        super().__init__("commonmark", {"html": False})
        self.enable(["table", "strikethrough"])

    def validateLink(self, url: str) -> bool:
        return re.match(_SAFE_ADDRESS, url.strip(), re.IGNORECASE) is not None

    def html(self, markdown: str, keep_lines: bool = False) -> str:
        """`keep_lines` suits constraints, which people write one a line."""
        self.options["breaks"] = keep_lines
        html: str = self.render(markdown)
        # Every `<` of the text itself is escaped by now. A new tab keeps the results in view.
        return re.sub('<a href="(?!#)', '<a target="_blank" rel="noopener noreferrer" href="', html)
