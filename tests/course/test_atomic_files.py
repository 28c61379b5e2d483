import errno
import os
import sys
import threading

import pytest

pytestmark = pytest.mark.in_process


@pytest.fixture(autouse=True)
def one_student(course):
    course.add_doubling()
    course.hand_in("student", "print(42)")


def test_a_full_disk_leaves_the_old_file_and_no_litter(course, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = course.root / "new" / "scores.csv"
    assert course.grader("grade", "-o", path).returncode == 0
    old = path.read_bytes()
    course.hand_in("student", "print(0)")
    monkeypatch.setattr(os, "fsync", fail)
    refused = course.grader("grade", "-o", path)
    assert refused.returncode == 2 and "No space left" in refused.stderr
    assert [(each.name, each.read_bytes()) for each in path.parent.iterdir()] == [("scores.csv", old)]


@pytest.mark.parametrize("arguments", [["grade"], ["check", "submissions/student/task.py"]])
def test_a_folder_is_refused(course, arguments):
    (course.root / "scores.json").mkdir()
    refused = course.grader(*arguments, "-o", "scores.json")
    assert refused.returncode == 2 and "is a folder" in refused.stderr


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows replaces no open file")
def test_a_brief_reader_is_waited_for_and_a_lasting_one_is_named(course, monkeypatch):
    path = course.put("scores.csv", "")
    with path.open() as reader:
        refused = course.grader("grade", "-o", path)
        assert refused.returncode == 2 and "open in another program" in refused.stderr
        monkeypatch.setattr(os, "fsync", lambda _: threading.Timer(0.1, reader.close).start())
        assert course.grader("grade", "-o", path).returncode == 0
    assert b"student" in path.read_bytes()


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX links and modes")
def test_links_and_permissions_are_kept(course, tmp_path):
    real, link = tmp_path / "real", tmp_path / "link.csv"
    real.touch(0o600)
    link.symlink_to(real)
    course.grader("grade", "-o", link)
    assert (link.is_symlink(), real.read_bytes()[:3], real.stat().st_mode & 0o777) == (True, b"id,", 0o600)
