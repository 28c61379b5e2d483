"""Every file of the page."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from markupsafe import Markup

from grader.base import say
from grader.base.catalogue import load_catalogue
from grader.model import Course
from grader.publish.page.assets import CDN, COPIES, integrity_of, pinned_assets
from grader.publish.page.exercise_data import details, listing
from grader.publish.page.packages import packages_address
from grader.publish.page.python_sources import runner_python, sources_for
from grader.reports.common import in_teaching_order
from grader.reports.html.pages import environment

_STATIC = Path(__file__).with_name("static")
_IN_BROWSER = "grader.publish.page.in_browser"


def site_files(course: Course, assets: Mapping[str, bytes] | None = None) -> dict[str, bytes]:
    """`course` is the students' copy. Without `assets`, the page loads those from the CDN."""
    catalogue = load_catalogue(course.locale)
    title = course.title or say("Programming exercises").render(catalogue)
    base = f"./{COPIES}" if assets else CDN
    files = {**(assets or {}), **_static_files()}
    entries = []
    for exercise in in_teaching_order(course.exercises):
        # An id may hold letters that a web host or a URL would mangle.
        path = f"data/exercises/{hashlib.sha256(_json(exercise.id)).hexdigest()[:16]}.json"
        files[path] = _json(details(exercise, catalogue))
        entries.append(listing(exercise, catalogue) | {"file": path})
    python = {
        "judge": {"sources": sources_for(f"{_IN_BROWSER}.session"), "catalogue": catalogue},
        "runner": {
            "sources": runner_python(f"{_IN_BROWSER}.program", course.exercises),
            "packagesAt": packages_address(assets or ()),
        },
    }
    pyodide = {
        asset.file: {"url": base + asset.path, "integrity": asset.integrity}
        for asset in pinned_assets()
        if asset.package == "pyodide"
    }
    overview = {
        "title": title,
        "catalogue": load_catalogue(course.locale, "page"),
        "pyodide": pyodide,
        "exercises": entries,
    }
    import_map = _import_map(base)
    index = (
        environment(catalogue)
        .get_template("self_check.html")
        .render(
            title=title,
            locale=course.locale,
            import_map=Markup(import_map),
            import_map_hash=integrity_of(import_map.encode()),
            cdn="" if assets else CDN,
        )
    )
    return files | {
        "data/python.json": _json(python),
        "data/course.json": _json(overview),
        "index.html": index.encode(),
    }


def _static_files() -> dict[str, bytes]:
    paths = sorted(path for path in _STATIC.rglob("*") if path.suffix in (".js", ".css", ".svg"))
    files = {f"app/{path.relative_to(_STATIC).as_posix()}": path.read_bytes() for path in paths}
    return files | {"app/styles/prose.css": environment().get_template("prose.css").render().encode()}


def _import_map(base: str) -> str:
    """Lets CodeMirror's packages import one another by name, with no bundler."""
    modules = [asset for asset in pinned_assets() if asset.package != "pyodide"]
    imports = {asset.package: base + asset.path for asset in modules}
    return json.dumps(
        {"imports": imports, "integrity": {base + asset.path: asset.integrity for asset in modules}}, indent=1
    )


def _json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()
