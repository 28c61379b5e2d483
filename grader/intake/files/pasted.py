"""Programs that were pasted into a text box, or saved as plain text."""

from html.parser import HTMLParser

from grader.base import File
from grader.intake.files.notebooks import renamed_notebook
from grader.intake.files.sources import SourceFile, as_source, guess_extension, text_of
from grader.model import PYTHON, Course, language_of

_LONGEST = 200_000
_BLOCKS = frozenset(("p", "div", "pre", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6"))
_UNSEEN = frozenset(("title", "style", "script", "h1"))
"""Canvas puts the assignment's and the student's names in an `h1` above the text."""


def pasted_source(file: File, course: Course) -> SourceFile | None:
    """Raises `Refused`."""
    name = file.name.lower()
    is_page = name in ("onlinetext.html", "text.html")
    if name.endswith((".txt", ".json")) and (script := renamed_notebook(file)):
        return SourceFile(script, language_of(".py", course.languages) or PYTHON, ".py")
    if file.size > _LONGEST or not (is_page or name.endswith((".txt", ".pyw", "py")) or "." not in name):
        return None
    data = file.read()
    if is_page:
        data = _page_text(text_of(data.replace(b"\r\n", b"\n"))).encode()
    extension = guess_extension(text_of(data))
    found = as_source(File(f"program{extension}"), course.languages) if extension else None
    return found and SourceFile(File(file.path, len(data), lambda: data), found.language, found.extension)


class _TextCollector(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self._last_tag = ""
        self._inside = {"pre": 0, **dict.fromkeys(_UNSEEN, 0)}

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._pass_tag(tag, 1)
        if tag == "br":
            self.text += "\n"

    def handle_endtag(self, tag: str) -> None:
        self._pass_tag(tag, -1)

    def _pass_tag(self, tag: str, step: int) -> None:
        self._last_tag = tag
        if tag in self._inside:
            self._inside[tag] += step
        if tag in _BLOCKS and not self.text.endswith("\n"):
            self.text += "\n"

    def handle_data(self, data: str) -> None:
        if any(self._inside[tag] > 0 for tag in _UNSEEN):
            return
        if self._last_tag in ("br", *_BLOCKS) and self._inside["pre"] <= 0:
            data = data.removeprefix("\n") if data.strip(" \t\n") or "\n" not in data else ""
        self.text += data


def _page_text(page: str) -> str:
    collector = _TextCollector()
    try:
        collector.feed(page)
        collector.close()
    except AssertionError:  # html.parser's answer to a broken `<![`
        return ""
    return collector.text.replace("\xa0", " ").replace("\u200b", "").lstrip(" \n").rstrip() + "\n"
