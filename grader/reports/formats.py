"""The formats that a gradebook can be written in. Each renderer is imported only when it is used."""

from __future__ import annotations

from pathlib import Path

from grader.model.errors import UsageError
from grader.model.message import Catalogue
from grader.model.results import Gradebook

FORMATS = ("table", "json", "csv", "csv-semicolon", "markdown", "html", "xlsx", "junit", "gradescope")
_BY_EXTENSION = {
    ".txt": "table",
    ".json": "json",
    ".csv": "csv",
    ".md": "markdown",
    ".html": "html",
    ".htm": "html",
    ".xlsx": "xlsx",
    ".xml": "junit",
}


def format_for(path: Path) -> str:
    if name := _BY_EXTENSION.get(path.suffix.lower()):
        return name
    raise UsageError(f"{path}: end the name in one of {', '.join(_BY_EXTENSION)}, or give --format.")


def render(gradebook: Gradebook, format_name: str, catalogue: Catalogue | None = None) -> bytes:
    """`catalogue` is for the one format that students read: Gradescope's."""
    if format_name == "xlsx":
        from grader.reports.xlsx_report import render_xlsx

        return render_xlsx(gradebook)
    return _text(gradebook, format_name, catalogue or {}).encode("utf-8", "backslashreplace")


def _text(gradebook: Gradebook, format_name: str, catalogue: Catalogue) -> str:
    match format_name:
        case "table":
            from grader.reports.score_table import render_table

            return render_table(gradebook).rstrip("\n") + "\n"
        case "json":
            from grader.reports.json_report import render_json

            return render_json(gradebook)
        case "csv" | "csv-semicolon":
            from grader.reports.csv_report import render_csv, render_semicolon_csv

            return render_csv(gradebook) if format_name == "csv" else render_semicolon_csv(gradebook)
        case "markdown":
            from grader.reports.markdown_report import render_markdown

            return render_markdown(gradebook)
        case "html":
            from grader.reports.class_report import render_class_report

            return render_class_report(gradebook)
        case "junit":
            from grader.reports.junit_report import render_junit

            return render_junit(gradebook)
        case "gradescope":
            from grader.reports.gradescope_results import render_gradescope

            return render_gradescope(gradebook, catalogue)
    raise UsageError(f"There is no format {format_name}. The formats are: {', '.join(FORMATS)}.")
