"""The page's files, without a browser."""

import http.client
import json
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import grader.reports.page.site
from grader.course.loading import load_course
from grader.model.errors import UsageError
from grader.reports.catalogue import load_catalogue
from grader.reports.page.assets import pinned_assets, read_assets
from grader.reports.page.exercise_data import obstacle
from grader.reports.page.in_browser.transport import pack, unpack
from grader.reports.page.site_folder import MANIFEST, write_site
from grader.reports.page.statements import Statements

from support.course_folder import REPOSITORY
from support.self_check import npm_packages

STATIC = Path(grader.reports.page.site.__file__).with_name("static")


def files_in(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def test_the_polish_catalogue_is_complete():
    scripts = "".join(path.read_text(encoding="utf-8") for path in STATIC.rglob("*.js"))
    templates = re.findall(r'\b_\(\s*"([^"\\]*)"\s*[,)]', scripts)
    assert len(templates) == len(re.findall(r"(?<!function )\b_\(", scripts)), "a template is not a literal"
    polish = load_catalogue("pl", "page")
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
        assert source == (STATIC.parents[3] / path).read_text(encoding="utf-8")
        course.put(f"alone/{path}", source)
    imports = "; ".join(f"import {path.removesuffix('.py').replace('/', '.')}" for path in sources)
    subprocess.run([sys.executable, "-S", "-c", imports], cwd=course.root / "alone", check=True)


def test_exercises_reach_the_browser_unchanged():
    for exercise in load_course(REPOSITORY).exercises:
        assert unpack(json.loads(json.dumps(pack(exercise)))) == exercise


@pytest.mark.parametrize(
    "markdown",
    [
        "<script>alert(1)</script> <a href='x'>x</a>",
        "[x](javascript:alert(1)) [x]( JaVaScRiPt:alert(1)) [x](java&#115;cript:alert(1))",
        "[x](javascript:a/b) <vbscript:x> [x](file:///etc/passwd) [x](ms-word:ofe)",
        "![x](data:image/svg+xml;base64,AAAA) [x](data:text/html,x)",
        "[x][1]\n\n[1]: javascript:alert(1)",
    ],
)
def test_a_statement_makes_no_markup_or_link_that_could_run(markdown):
    assert set(re.findall(r"</?(\w+)", Statements().html(markdown))) == {"p"}


def test_a_statement_keeps_tables_and_ordinary_links():
    html = Statements().html("| a |\n|---|\n| 1 |\n\n[x](https://example.org/a:b) ![y](pictures/y.png)")
    assert "<table>" in html and 'href="https://example.org/a:b"' in html and 'src="pictures/y.png"' in html


@pytest.mark.parametrize(
    ("starter", "reason"),
    [
        ("import numpy as np, os.path", "needs numpy."),
        ("from turtle import *", "needs turtle."),
        ("import math\nif ___:", None),
    ],
)
def test_a_starter_may_need_what_a_browser_lacks(course, starter, reason):
    course.add_doubling()
    course.put("starter/task.py", starter)
    found = obstacle(load_course(course.root).exercises[0])
    assert reason in str(found) if reason else found is None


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


def test_a_file_that_is_not_ours_is_never_overwritten(tmp_path):
    (tmp_path / "index.html").write_bytes(b"my home page")
    with pytest.raises(UsageError, match=r"index\.html is not from"):
        write_site(tmp_path, {"app/main.js": b"", "index.html": b"ours"})
    assert files_in(tmp_path) == {"index.html": b"my home page"}


def test_a_damaged_list_of_files_deletes_nothing_outside(tmp_path):
    site, outside = tmp_path / "site", tmp_path / "keep.txt"
    outside.write_bytes(b"keep")
    write_site(site, {"old/page.js": b""})
    (site / MANIFEST).write_text(
        json.dumps({"format": 1, "files": ["old/page.js", "../keep.txt", str(outside)]})
    )
    write_site(site, {"index.html": b""})
    assert outside.exists() and not (site / "old").exists()
    (site / MANIFEST).write_text("[")
    with pytest.raises(UsageError, match="damaged"):
        write_site(site, {"index.html": b""})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ((), "-o DIR"),
        (("-o", "."), "give away"),
        (("-o", "testcases"), "give away"),
        (("-o", "notes.txt"), "is a file"),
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
    course.grader("page", "-o", site, "--assets-from", npm_packages())
    before = files_in(site)
    assert course.grader("page", "-o", site, "--offline", env={"PATH": ""}).returncode == 0
    assert files_in(site) == before
    assert b"jsdelivr" not in before["index.html"] + before["data/course.json"]
    assert f"assets/{pinned_assets()[0].folder}/LICENSE" in before
    course.put(f"site/assets/{pinned_assets()[0].path}", "damaged")
    with pytest.raises(UsageError, match="damaged"):
        read_assets(site)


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
