"""The programs here print random text, so a repeated output is a run that came from the cache."""

import contextlib
import os
import re
import shutil
import sqlite3
import subprocess
import venv

import pytest

from support.course_folder import DOUBLER
from support.engines import read_cached
from support.tools import linux_only, posix_only

pytestmark = pytest.mark.in_process

STAMP = "import os\nmark = os.urandom(8).hex()\nprint(mark)\n"


def stamp(course, *arguments, files=None, case=None, **keys):
    """What the program printed or returned, as the message about that wrong answer quotes it."""
    case = case or {}
    course.add_exercise({"cases": [{"returns" if "call" in case else "output": "'?'"} | case], **keys})
    shutil.rmtree(course.root / "submissions", ignore_errors=True)
    for name, source in (files or {"task.py": STAMP}).items():
        course.hand_in("student", source, name)
    [result] = course.results(*arguments)["student"]["cases"]
    return re.search("[0-9a-f]{16}", result["message"])[0]


def test_every_change_to_a_job_reruns_only_that_job(course):
    importer = STAMP + "import helper\n"
    jobs = [
        {},
        {"files": {"task.py": STAMP + " "}},
        {"files": {"other.py": STAMP}},
        {"files": {"task.py": importer, "helper.py": ""}},
        {"files": {"task.py": importer, "helper.py": "x = 1"}},
        {"case": {"input": "1"}},
        {"case": {"args": ["1"]}},
        {"case": {"files": {"a": "b"}}},
        {"case": {"files": {"ab": ""}}},
        {"case": {"output_files": {"a": ""}}},
        {"limits": {"time": 3}},
        {"case": {"call": "mark"}},
        {"case": {"call": "(mark)"}},
        {"case": {"call": "mark"}, "setup": "x = 1"},
    ]
    first, again = ([stamp(course, **job) for job in jobs] for _ in range(2))
    assert len(set(first)) == len(jobs)
    assert again == first


@linux_only
@pytest.mark.parametrize("option", ["--unconfined", "--runner=cold", "--no-cache"])
def test_another_way_of_running_shares_nothing(course, option):
    first = stamp(course)
    assert stamp(course, option) != first
    assert stamp(course) == first


@posix_only
@pytest.mark.parametrize("place", ["installed", "linked"])
def test_a_package_edited_in_place_reruns_only_the_programs_that_use_packages(course, tmp_path, place):
    venv.create(tmp_path / "venv", symlinks=True)
    [packages] = tmp_path.glob("venv/lib/*/site-packages")
    (packages / "outer.py").write_text("import inner.part")
    (packages / "link.pth").write_text(f"{tmp_path / 'project'}\n")
    part = (packages if place == "installed" else tmp_path / "project") / "inner/part.py"
    part.parent.mkdir(parents=True)
    options = ("--python", tmp_path / "venv/bin/python", "--unconfined")
    jobs = [
        {},
        {"files": {"task.py": "import sys, outer as o\n" + STAMP}},
        {"case": {"call": "mark"}, "setup": "from outer import inner"},
    ]
    part.write_text("x = 1")
    for job in jobs:  # Python adds `__pycache__` to the folder.
        stamp(course, *options, **job)
    first, again = ([stamp(course, *options, **job) for job in jobs] for _ in range(2))
    part.write_text("x = 2")
    edited = [stamp(course, *options, **job) for job in jobs]
    assert first == again
    assert [old == new for old, new in zip(first, edited, strict=True)] == [True, False, False]


def test_a_changed_output_is_never_served(course):
    first = stamp(course)
    path = course.root / ".grader/cache.sqlite3"
    assert first.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(first.encode(), b"0" * 16))
    assert stamp(course) not in (first, "0" * 16)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"junk" * 500,
        lambda data: data[:5000],
        lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
        lambda data: data.replace(b"CREATE TABLE", b"CREATE \xffABLE"),
        lambda data: data.replace(b"record BLOB", b"rec\xffrd BLOB"),
        lambda data: data.replace(b"NULL, record", b"NULL  record"),
    ],
    ids=["overwritten", "cut short", "bad pages", "bad keyword", "bad name", "lost column"],
)
def test_a_damaged_cache_is_replaced(course, damage):
    stamp(course)
    path = course.root / ".grader/cache.sqlite3"
    path.write_bytes(damage(path.read_bytes()))
    assert stamp(course) == stamp(course)


def test_a_newer_cache_is_left_alone(course):
    stamp(course)
    path = course.root / ".grader/cache.sqlite3"
    with contextlib.closing(sqlite3.connect(path)) as database:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        database.execute(f"PRAGMA user_version = {version + 1}")
    before = path.read_bytes()
    assert stamp(course) != stamp(course)
    assert path.read_bytes() == before


def test_format_1_still_opens(tmp_path):
    record = bytes.fromhex(
        "c48515d6f7ffffffffffffff000000000000e03f070000000000000001000000"
        "6f01000000650100000072060000006d656d6f727901000000660100000063"
    )
    with contextlib.closing(sqlite3.connect(tmp_path / "cache.sqlite3")) as database, database:
        database.execute("CREATE TABLE runs (key BLOB UNIQUE NOT NULL, record BLOB NOT NULL)")
        database.execute("PRAGMA user_version = 1")
        database.execute("INSERT INTO runs VALUES (?, ?)", (b"key", record))
    assert read_cached(tmp_path, b"key") == (b"o", b"e", -9, 0.5, 7, "memory", {"f": b"c"}, b"r")


def test_no_place_for_a_cache_costs_only_a_warning(course):
    course.add_doubling()
    course.put(".grader", "a file")
    assert course.verdicts(DOUBLER) == ["passed"]
    assert "cannot be used" in course.grader("grade").stderr


@posix_only
def test_a_cache_that_cannot_grow_keeps_what_it_has(course):
    import resource

    first = stamp(course)
    course.hand_in("student", "print('x' * 100_000)")
    finished = subprocess.run(
        course.command("grade"),
        cwd=course.root,
        # The limit would cut bytecode files short.
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)),
        capture_output=True,
        text=True,
    )
    assert finished.returncode == 0 and "could not be kept" in finished.stderr
    assert stamp(course) == first


def test_two_graders_at_once_agree(course):
    course.add_exercise({"cases": [{"input": str(n), "output": str(2 * n)} for n in range(4)]})
    for number in range(4):
        course.hand_in(f"student-{number}", f"print({number} * int(input()))")
    command = course.command("grade", "--format", "csv")
    graders = [subprocess.Popen(command, cwd=course.root, stdout=subprocess.PIPE) for _ in range(3)]
    assert len({grader.communicate()[0] for grader in graders}) == 1
    assert [grader.returncode for grader in graders] == [0, 0, 0]
    assert [result["score"] for result in course.results().values()] == [1, 1, 4, 1]
