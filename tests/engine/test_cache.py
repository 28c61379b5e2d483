"""The programs here print random text, so a repeated output is a run that came from the cache."""

import contextlib
import sqlite3
import subprocess
import sys
from dataclasses import replace

import pytest

from grader.engine.run_cache import FORMAT, RunCache
from grader.model.run import Limits, Run, Stop

from support.course_folder import DOUBLER
from support.engines import job, linux_only, open_engine, posix_only, program

STAMP = "import os\nprint(os.urandom(8).hex())"
BASE = job(STAMP)


def outputs(folder, jobs, **options):
    with open_engine(folder, **{"cache": True} | options) as engine:
        runs = engine.run_all(jobs)
    assert all(run.stdout for run in runs)
    return [run.stdout for run in runs]


def test_every_change_to_a_job_reruns_only_that_job(tmp_path):
    jobs = [
        BASE,
        job(STAMP + " "),
        replace(BASE, program=program(STAMP, "other.py")),
        replace(BASE, program=program(STAMP, **{"helper.py": ""})),
        replace(BASE, stdin=b"1"),
        replace(BASE, args=("1",)),
        replace(BASE, files={"a": b"b"}),
        replace(BASE, files={"ab": b""}),
        replace(BASE, collect=("a",)),
        replace(BASE, limits=Limits(time=3)),
        replace(BASE, call="1"),
        replace(BASE, call="1", setup="x = 1"),
        replace(BASE, hash_seed=1),
    ]
    seen = []
    for count in range(1, len(jobs) + 1):
        *old, new = outputs(tmp_path, jobs[:count])
        assert old == seen
        assert new not in seen
        seen.append(new)


@linux_only
@pytest.mark.parametrize("options", [{"confined": False}, {"warm": False}, {"cache": False}])
def test_another_way_of_running_shares_nothing(tmp_path, options):
    first = outputs(tmp_path, [BASE])
    assert outputs(tmp_path, [BASE], **options) != first
    assert outputs(tmp_path, [BASE]) == first


def test_a_changed_output_is_never_served(tmp_path):
    [first] = outputs(tmp_path, [BASE])
    path = tmp_path / ".grader/cache.sqlite3"
    path.write_bytes(path.read_bytes().replace(first[:16], b"0" * 16))
    [second] = outputs(tmp_path, [BASE])
    assert second[:16] not in (first[:16], b"0" * 16)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"junk" * 500,
        lambda data: data[:5000],
        lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
    ],
    ids=["overwritten", "cut short", "bad pages"],
)
def test_a_damaged_cache_is_replaced(tmp_path, damage):
    outputs(tmp_path, [BASE])
    path = tmp_path / ".grader/cache.sqlite3"
    path.write_bytes(damage(path.read_bytes()))
    assert outputs(tmp_path, [BASE]) == outputs(tmp_path, [BASE])


def test_a_newer_cache_is_left_alone(tmp_path):
    outputs(tmp_path, [BASE])
    path = tmp_path / ".grader/cache.sqlite3"
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.execute(f"PRAGMA user_version = {FORMAT + 1}")
    before = path.read_bytes()
    assert outputs(tmp_path, [BASE]) != outputs(tmp_path, [BASE])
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
    with contextlib.closing(RunCache(tmp_path, [])) as cache:
        assert cache.get(b"key") == Run(b"o", b"e", -9, 0.5, 7, Stop.MEMORY, {"f": b"c"}, b"r")


def test_no_place_for_a_cache_costs_only_a_warning(course):
    course.add_doubling()
    course.put(".grader", "a file")
    assert course.verdicts(DOUBLER) == ["passed"]
    assert "cannot be used" in course.grader("grade").stderr


@posix_only
def test_a_cache_that_cannot_grow_keeps_what_it_has(tmp_path):
    first = outputs(tmp_path, [BASE])
    script = f"""
import pathlib, resource
from grader.engine.run_cache import RunCache
from grader.model.run import Run
resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))
cache = RunCache(pathlib.Path({str(tmp_path / ".grader")!r}), [])
cache.put(b"key", Run(bytes(100_000)))
cache.close()
print(cache.warnings)
"""
    assert "could not be kept" in subprocess.check_output([sys.executable, "-c", script], text=True)
    assert outputs(tmp_path, [BASE]) == first


def test_two_graders_at_once_agree(course):
    course.add_exercise({"cases": [{"input": str(n), "output": str(2 * n)} for n in range(4)]})
    for number in range(4):
        course.hand_in(f"student-{number}", f"print({number} * int(input()))")
    command = course.command("grade", "--format", "csv")
    graders = [subprocess.Popen(command, cwd=course.root, stdout=subprocess.PIPE) for _ in range(3)]
    assert len({grader.communicate()[0] for grader in graders}) == 1
    assert [grader.returncode for grader in graders] == [0, 0, 0]
    assert [result["score"] for result in course.results().values()] == [1, 1, 4, 1]
