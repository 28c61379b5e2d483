"""A bad archive or link affects only its owner, and says why."""

import io
import os
import random
import stat
import sys
import tarfile
import tracemalloc
import zipfile

import pytest

from support.downloads import RIGHT, WRONG, Intake, zipped

PLAIN = zipped({"task.py": RIGHT})


def with_password():
    data = bytearray(PLAIN)
    data[data.index(b"PK\1\2") + 8] |= 1
    return bytes(data)


def with_link():
    link = zipfile.ZipInfo("task.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zipped({link: "../b/task.py"})


def tarred(content):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        member = tarfile.TarInfo("./hw/task.py")
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return stream.getvalue()


BAD_ARCHIVES = {
    "is damaged": lambda: PLAIN[:40],
    "handed in again": lambda: zipped({"task.py": RIGHT}, zipfile.ZIP_STORED).replace(b"input", b"imput"),
    "password": with_password,
    "link": with_link,
    "empty": lambda: zipped({}),
    "leads out": lambda: zipped({"../../task.py": RIGHT}),
    "C:/task.py": lambda: zipped({"C:\\task.py": RIGHT}),
    "too long": lambda: zipped({" " * 60_000 + "task.py": RIGHT}),
    "7-Zip": lambda: b"Rar!\x1a\x07",
    "too many other archives": lambda: zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": PLAIN})})}),
    "unusual compression": lambda: zipped({"task.py": RIGHT}, zipfile.ZIP_BZIP2),
    "8 MiB": lambda: zipped({"task.py": bytes(9 << 20)}),
    "50000 files": lambda: PLAIN + b"PK\1\2" * 50_000,
}


@pytest.mark.parametrize("cause", BAD_ARCHIVES)
def test_a_bad_archive_is_only_its_owners_trouble(tmp_path, cause):
    report = Intake(tmp_path).take_in({"a/hw.zip": BAD_ARCHIVES[cause](), "b/hw.zip": PLAIN})
    assert report.outcomes() == {"a": "review", "b": RIGHT}
    assert cause in report.notes_of("a")


def test_a_bomb_that_lies_about_its_size_is_not_unpacked(tmp_path):
    bomb = bytearray(zipped({"task.py": bytes(60 << 20)}))
    at = bomb.index(b"PK\1\2") + 24
    bomb[at : at + 4] = (100).to_bytes(4, "little")
    intake = Intake(tmp_path)
    intake.take_in({"a/hw.zip": PLAIN})  # So that no import is counted.
    tracemalloc.start()
    try:
        assert intake.take_in({"a/hw.zip": bytes(bomb), "b/task.py": RIGHT}).outcomes()["a"] == "review"
        assert tracemalloc.get_traced_memory()[1] < 10 << 20
    finally:
        tracemalloc.stop()


def test_a_tarball_is_opened(tmp_path):
    assert Intake(tmp_path).take_in({"a.tar.gz": tarred(RIGHT.encode())}).outcomes() == {"a": RIGHT}


def test_a_climbing_path_reaches_no_classmate(tmp_path):
    report = Intake(tmp_path).take_in({"a/../b/task.py": WRONG, "b/task.py": RIGHT})
    assert report.outcomes() == {"a": "review", "b": RIGHT}


@pytest.mark.parametrize("encoding", ["cp852", "cp1250", "utf-8"])
def test_names_in_old_zips_are_read(tmp_path, encoding):
    name = "Żółć Świątek".encode(encoding)
    stand_in = "x" * len(name)
    (tmp_path / "old.zip").write_bytes(
        zipped({f"{stand_in}/task.py": RIGHT}).replace(stand_in.encode(), name)
    )
    assert Intake(tmp_path).graded("old.zip").outcomes() == {"Żółć Świątek": RIGHT}


@pytest.mark.skipif(sys.platform == "win32", reason="links and pipes as POSIX has them")
def test_links_and_pipes_in_a_folder_are_never_opened(tmp_path):
    course = Intake(tmp_path)
    secret = course.put("private/task.py", RIGHT)
    for student in "ab":
        course.put(f"submissions/{student}/.keep", "")
    (course.root / "submissions/a/task.py").symlink_to(secret)
    os.mkfifo(course.root / "submissions/b/task.py")
    (course.root / "submissions/c").symlink_to(secret.parent)
    assert course.graded().outcomes() == dict.fromkeys("abc", "review")


def test_damage_anywhere_in_an_archive_loses_nobody(tmp_path):
    chance = random.Random(0)
    files = {}
    for student in range(300):
        data = bytearray(tarred(RIGHT.encode()) if student % 2 else PLAIN)
        for _ in range(chance.randint(1, 4)):
            data[chance.randrange(len(data))] = chance.choice([0, 255, chance.randrange(256)])
        files[f"{student}/hw.zip"] = bytes(data)
    found = Intake(tmp_path).take_in(files | {"whole/task.py": RIGHT}).outcomes()
    assert found.pop("whole") == RIGHT
    assert len(found) == len(files) and set(found.values()) == {RIGHT, "review"}
