"""What every HTML report shares: the templates and their look."""

from pathlib import Path

import jinja2

from grader.base import Catalogue, Figure, Message, printable, say
from grader.judging import format_points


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
