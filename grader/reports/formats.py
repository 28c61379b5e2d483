"""The formats that a gradebook can be written in. Those that need a heavy library load only when used."""

from collections.abc import Callable
from functools import partial

from grader.base import Catalogue
from grader.model import Gradebook
from grader.reports.exports.csv_report import render_csv, render_semicolon_csv
from grader.reports.exports.gradescope_results import render_gradescope
from grader.reports.exports.json_report import render_json
from grader.reports.exports.junit_report import render_junit
from grader.reports.terminal.score_table import render_table

REPORT_FORMATS = ("table", "json", "csv", "csv-semicolon", "markdown", "html", "xlsx", "junit", "gradescope")


def render(gradebook: Gradebook, format_name: str, catalogue: Catalogue | None = None) -> bytes:
    """`catalogue` is for the one format that students read: Gradescope's."""
    if format_name == "xlsx":
        from grader.reports.exports.xlsx_report import render_xlsx

        return render_xlsx(gradebook)
    return _text(gradebook, format_name, catalogue or {}).encode("utf-8", "backslashreplace")


def _text(gradebook: Gradebook, format_name: str, catalogue: Catalogue) -> str:
    if format_name == "html":
        from grader.reports.html.class_report import render_class_report

        return render_class_report(gradebook)
    if format_name == "markdown":
        from grader.reports.exports.markdown_report import render_markdown

        return render_markdown(gradebook)
    renderers: dict[str, Callable[[Gradebook], str]] = {
        "table": render_table,
        "json": render_json,
        "csv": render_csv,
        "csv-semicolon": render_semicolon_csv,
        "junit": render_junit,
        "gradescope": partial(render_gradescope, catalogue=catalogue),
    }
    return renderers[format_name](gradebook)
