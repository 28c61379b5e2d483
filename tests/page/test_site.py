"""The page's files, without a browser."""

import http.client
import json
import re
import subprocess
import sys
from urllib.parse import urlsplit

import polib
import pytest

from support.self_check import PACKAGE, pinned_assets
from support.tables import new_course

MANIFEST = "grader-page.json"
UNSAFE = [
    "<script>alert(1)</script> <a href='x'>x</a>",
    "[x](javascript:alert(1)) [x]( JaVaScRiPt:alert(1)) [x](java&#115;cript:alert(1))",
    "[x](javascript:a/b) <vbscript:x> [x](file:///etc/passwd) [x](ms-word:ofe)",
    "![x](data:image/svg+xml;base64,AAAA) [x](data:text/html,x)",
    "[x][1]\n\n[1]: javascript:alert(1)",
]
ORDINARY = "| a |\n|---|\n| 1 |\n\n[x](https://example.org/a:b) ![y](pictures/y.png)"
STARTERS = [
    ("import numpy as np, os.path", "needs numpy."),
    ("from tkinter import *", "needs tkinter."),
    ("import math\nif ___:", None),
]


def files_in(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def test_the_polish_catalogue_is_complete(course):
    course.add_doubling()
    course.grader("page", "-o", "site")
    scripts = "".join(path.read_text(encoding="utf-8") for path in (course.root / "site/app").rglob("*.js"))
    templates = re.findall(r'\b_\(\s*"([^"\\]*)"\s*[,)]', scripts)
    assert len(templates) == len(re.findall(r"(?<!function )\b_\(", scripts)), "a template is not a literal"
    entries = polib.pofile(str(PACKAGE / "locale/pl/LC_MESSAGES/page.po")).translated_entries()
    polish = {entry.msgid: entry.msgstr for entry in entries}
    assert set(polish) == set(templates)
    for template, translation in polish.items():
        assert set(re.findall(r"\{\w+\}", translation)) == set(re.findall(r"\{\w+\}", template))


def test_the_shipped_python_is_our_own_and_needs_only_the_standard_library(course, tmp_path):
    course.add_doubling()
    course.grader("page", "-o", "site")
    shipped = json.loads((course.root / "site/data/python.json").read_bytes())
    assert not [path for path in shipped["runner"]["sources"] if "judging" in path]
    sources = shipped["judge"]["sources"]
    for path, source in sources.items():
        assert source == (PACKAGE.parent / path).read_text(encoding="utf-8")
        course.put(f"alone/{path}", source)
    imports = "; ".join(f"import {path.removesuffix('.py').replace('/', '.')}" for path in sources)
    subprocess.run([sys.executable, "-S", "-c", imports], cwd=course.root / "alone", check=True)


@pytest.fixture(scope="module")
def exercises(tmp_path_factory):
    """What the page knows of each exercise, by its statement or its starter."""
    course = new_course(tmp_path_factory)
    texts = [*UNSAFE, ORDINARY, *(starter for starter, _ in STARTERS)]
    for number, text in enumerate(texts):
        course.add_exercise({"statement": text, "cases": [{"output": "1"}]}, id=f"task{number}")
        if text in dict(STARTERS):
            course.put(f"starter/task{number}.py", text)
    assert course.grader("page", "-o", "site").returncode == 0
    files = files_in(course.root / "site")
    return {
        texts[int(entry["id"].removeprefix("task"))]: entry | json.loads(files[entry["file"]])
        for entry in json.loads(files["data/course.json"])["exercises"]
    }


@pytest.mark.parametrize("markdown", UNSAFE)
def test_a_statement_makes_no_markup_or_link_that_could_run(exercises, markdown):
    assert set(re.findall(r"</?(\w+)", exercises[markdown]["statement"])) == {"p"}


def test_a_statement_keeps_tables_and_ordinary_links(exercises):
    html = exercises[ORDINARY]["statement"]
    assert "<table>" in html and 'href="https://example.org/a:b"' in html and 'src="pictures/y.png"' in html


@pytest.mark.parametrize(("starter", "reason"), STARTERS)
def test_a_starter_may_need_what_a_browser_lacks(exercises, starter, reason):
    found = exercises[starter]["obstacle"]
    assert reason in found if reason else not found


def test_a_second_page_drops_stale_exercises_and_keeps_the_users_files(course):
    course.add_doubling()
    course.add_exercise({"cases": [{"input": "exam-question", "output": "1"}]}, id="exam")
    course.grader("page", "-o", "site")
    for name in ("CNAME", "data/exercises/mine.json"):
        course.put(f"site/{name}", "mine")
    for target in ("site", "fresh"):
        assert course.grader("page", "-o", target, "-e", "task").returncode == 0
    files = files_in(course.root / "site")
    assert files == files_in(course.root / "fresh") | {"CNAME": b"mine", "data/exercises/mine.json": b"mine"}
    assert not [name for name, content in files.items() if b"exam-question" in content]


def test_a_file_that_is_not_ours_is_never_overwritten(course):
    course.add_doubling()
    course.put("site/index.html", "my home page")
    finished = course.grader("page", "-o", "site")
    assert finished.returncode == 2 and "index.html is not from" in finished.stderr
    assert files_in(course.root / "site") == {"index.html": b"my home page"}


def test_a_damaged_list_of_files_deletes_nothing_outside(course):
    course.add_doubling()
    outside, old = course.put("keep.txt", "keep"), course.put("site/old/page.js", "")
    course.put(
        f"site/{MANIFEST}", json.dumps({"format": 1, "files": ["old/page.js", "../keep.txt", str(outside)]})
    )
    assert course.grader("page", "-o", "site").returncode == 0
    assert outside.exists() and not old.parent.exists()
    course.put(f"site/{MANIFEST}", "[")
    finished = course.grader("page", "-o", "site")
    assert finished.returncode == 2 and "damaged" in finished.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ((), "-o DIR"),
        (("-o", "."), "give away"),
        (("-o", "testcases"), "belongs to the course"),
        (("-o", "notes.txt"), "not a folder"),
        (("-o", "site", "--assets-from", "testcases"), "npm install"),
        (("-o", "site", "--offline"), "needs npm"),
    ],
)
def test_a_wrong_call_names_its_cause(course, options, cause):
    course.add_doubling()
    course.put("notes.txt", "")
    finished = course.grader("page", *options, env={"PATH": ""})
    assert finished.returncode == 2 and cause in finished.stderr
    assert not list(course.root.rglob("index.html"))


def test_an_offline_page_can_be_updated_without_npm_but_not_from_damaged_assets(course):
    course.add_doubling()
    site = course.root / "site"
    course.grader("page", "-o", site, "--assets-from", pinned_assets())
    before = files_in(site)
    assert course.grader("page", "-o", site, "--offline", env={"PATH": ""}).returncode == 0
    assert files_in(site) == before
    assert b"jsdelivr" not in before["index.html"] + before["data/course.json"]
    [package] = site.glob("assets/@codemirror/state@*")
    assert (package / "LICENSE").is_file()
    (package / "dist/index.js").write_bytes(b"damaged")
    finished = course.grader("page", "-o", "other", "--assets-from", site)
    assert finished.returncode == 2 and "damaged" in finished.stderr


def test_assets_can_come_from_a_folder_where_npm_installed_them(course):
    course.add_doubling()
    for name, content in files_in(pinned_assets()).items():
        course.put("npm/node_modules/" + re.sub(r"@[\d.]+/", "/", name), content)
    assert course.grader("page", "-o", "site", "--assets-from", "npm").returncode == 0
    assert files_in(course.root / "site/assets") == files_in(pinned_assets())


def test_the_preview_serves_only_the_page_and_only_on_loopback(course):
    course.add_doubling()
    command = course.command("page", "--serve", "--port", "0")
    with subprocess.Popen(
        command, cwd=course.root, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
    ) as server:
        try:
            address = urlsplit(re.search(r"http://\S+", server.stdout.readline().decode())[0])
            assert address.hostname == "127.0.0.1"

            def get(path, **headers):
                connection = http.client.HTTPConnection(address.netloc, timeout=60)
                connection.request("GET", path, headers=headers)
                with connection.getresponse() as response:
                    return response.status, response.getheader("Content-Type").partition(";")[0]

            assert get("/") == (200, "text/html")
            assert get("/app/main.js?x") == (200, "text/javascript")
            assert get("/testcases/task.yaml")[0] == get("/../testcases/task.yaml")[0] == 404
            assert get("/", Host="other.example")[0] == 403
            second = course.grader("page", "--serve", "--port", address.port)
            assert second.returncode == 2 and "--port" in second.stderr
        finally:
            server.terminate()
    assert not list(course.root.rglob("index.html"))
