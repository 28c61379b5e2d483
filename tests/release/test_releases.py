"""What each frozen release offered and stored still works. See README.md."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from release.observing import PATH, describe_api, describe_command, lay_out, run

import grader

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/runs.json"))
WORDING = {"message", "advice", "notes", "problems", "missing_protections", "program", "text"}
AUDIT_SEARCH = {"mutants", "inputs_tried", "survivors", "proposed_cases", "caught_by", "input", "out_of_time"}


def facts(value, path="", is_free=False):
    """A line for each value. Of one that is free to change, only its type and the teacher's words."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from facts(item, f"{path}/{key}", is_free or key in WORDING | AUDIT_SEARCH)
    elif isinstance(value, list):
        yield f"{path} is a list"
        for index, item in enumerate(value):
            yield from facts(item, f"{path}/{'*' if is_free else index}", is_free)
    elif is_free:
        yield f"{path} is {type(value).__name__}"
        yield from (f"{path} says {words}" for words in re.findall(r"KEEP[\w-]+", str(value)))
    else:
        yield f"{path} = {json.dumps(value)}"


def assert_kept(old, new):
    lost = sorted(set(facts(old)) - set(facts(new)))
    assert not lost, "No longer true:\n" + "\n".join(lost)


def read_json(path):
    return json.loads(path.read_bytes())


def entries_of(file):
    return [
        pytest.param(release, name, entry, id=f"{release.name}-{name}")
        for release in RELEASES
        for name, entry in read_json(release / file).items()
    ]


def rows_in(cache):
    with closing(sqlite3.connect(cache)) as database:
        return set(database.execute("SELECT key, record FROM runs"))


@pytest.fixture
def in_a_copy(release, tmp_path, monkeypatch):
    lay_out(release, tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", PATH)


@pytest.mark.parametrize("release, name, planned", entries_of("runs.json"))
def test_the_course_and_the_bundle_give_the_same_results(release, name, planned, in_a_copy):
    finished = run(planned["arguments"])
    assert finished.returncode == planned["status"], finished.stderr
    old, new = (release / "results" / name).read_text("utf-8"), finished.stdout
    if name.endswith(".json"):
        assert_kept(json.loads(old), json.loads(new))
    else:
        assert_kept({"text": old}, {"text": new})


@pytest.mark.parametrize("release, name, old", entries_of("commands.json"))
def test_a_command_keeps_its_arguments_flags_and_choices(release, name, old):
    assert_kept(old, describe_command(name, lambda flag: "choices" in old["flags"].get(flag, ())))


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_the_api_keeps_its_names_signatures_and_results(release, in_a_copy):
    assert_kept(read_json(release / "api.json"), describe_api())
    with pytest.raises(grader.UsageError):
        grader.load_course("course", exercises=["absent"])


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_the_cache_opens_silently_and_grows(release, in_a_copy):
    cache = Path("course/.grader/cache.sqlite3")
    cache.parent.mkdir()
    shutil.copy(release / "cache.sqlite3", cache)
    old = rows_in(cache)
    finished = run("check course/submissions/correct/files.py --course course")
    assert (finished.returncode, finished.stderr) == (0, "")
    # A run's key covers the computer and the runner's source, so the same runs are stored anew.
    assert set() < old < rows_in(cache)
