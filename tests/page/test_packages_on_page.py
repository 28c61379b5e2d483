"""`packages` on the page. Pyodide's wheels are on the internet, so one of ours stands in its lock file."""

import hashlib
import io
import json
import shutil
import zipfile

import pytest

from grader.publish.page import assets, packages

from support.browser import chosen_browser
from support.self_check import Student, pinned_assets, plain_host

pytestmark = [pytest.mark.slow, pytest.mark.in_process]

# Slower than the case's limit, even in a browser.
SLOW_MODULE = "import time\ntime.sleep(2)\ncalls = []\n"


def wheel(name, source):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(f"{name}.py", source)
        archive.writestr(f"{name}-1.dist-info/METADATA", f"Name: {name}\nVersion: 1\n")
    return data.getvalue()


def with_wheels(folder, monkeypatch, wheels):
    """Copies the pinned assets into `folder`, and the wheels into a folder beside it, which it returns."""
    shutil.copytree(pinned_assets(), folder)
    [lock_file] = folder.rglob("pyodide-lock.json")
    lock, store = json.loads(lock_file.read_bytes()), folder.with_name("wheels")
    store.mkdir()
    for name, data in wheels.items():
        lock["packages"][name]["sha256"] = hashlib.sha256(data).hexdigest()
        (store / lock["packages"][name]["file_name"]).write_bytes(data)
    lock_file.write_text(json.dumps(lock))
    real, integrity = assets.Asset, assets.integrity_of(lock_file.read_bytes())
    monkeypatch.setattr(
        assets, "Asset", lambda *pin: real(*pin[:3], integrity if pin[2] == lock_file.name else pin[3])
    )
    return store


def test_the_list_of_packages_is_that_of_the_pinned_pyodide():
    [lock_file] = pinned_assets().rglob("pyodide-lock.json")
    assert packages.pyodide_packages() == {
        name: [facts["version"], *sorted({module.partition(".")[0] for module in facts["imports"]})]
        for name, facts in json.loads(lock_file.read_bytes())["packages"].items()
        if facts["package_type"] == "package" and not name.endswith("-tests")
    }


def test_the_command_says_what_the_page_will_lack(course):
    course.add_doubling(packages=["tabulate", "PyYAML"])
    said = course.grader("page", "-o", "site", "--assets-from", pinned_assets()).stderr
    assert "Pyodide, the page's Python, lacks tabulate" in said
    assert "will need the internet" in said
    assert "https://cdn.jsdelivr.net/pyodide/v" in (course.root / "site/data/python.json").read_text()


def test_an_offline_page_imports_packages_before_the_clock_starts(course, monkeypatch):
    site = course.root / "site"
    wheels = {"jinja2": wheel("jinja2", "import markupsafe"), "markupsafe": wheel("markupsafe", SLOW_MODULE)}
    store = with_wheels(course.root.parent / "earlier", monkeypatch, wheels)
    cases = [{"input": "21", "output": "42"}] * 2
    course.add_exercise({"packages": ["Jinja2", "tabulate"], "limits": {"time": 0.3}, "cases": cases})
    course.put("starter/task.py", "import jinja2\n")
    course.grader("page", "-o", site, "--assets-from", course.root.parent / "earlier")
    with plain_host(store) as address:
        monkeypatch.setattr(packages, "CDN", address)
        assert "internet" not in course.grader("page", "-o", site, "--offline").stderr
    with chosen_browser() as browser, plain_host(site) as url:
        student = Student(browser, url)
        student.open("task")
        assert student.run("print(42)") == ["passed"] * 2
        counting = "from jinja2 import markupsafe as m\nm.calls.append(1)\nprint(41 + len(m.calls))"
        assert student.run(counting) == ["passed"] * 2
        student.run("import tabulate")
        assert student.of_cases("state") == ["unjudged"] * 2
        assert not student.outside_requests
