"""`--feedback X.zip`, read back by the rules that Moodle and Canvas apply to an upload."""

import io
import json
import zipfile

import pytest

from support.course_folder import DOUBLER
from support.downloads import zipped

pytestmark = pytest.mark.in_process

WRONG = "n = int(input())\nprint(3 * n)\n"


def returned(course, files, *flags):
    course.put("download.zip", zipped(files))
    done = course.grader("grade", "download.zip", "--feedback", "back.zip", *flags)
    assert done.returncode == 0, done.stderr
    with zipfile.ZipFile(course.root / "back.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}, done.stderr


def by_moodle_number(files):
    parts = {name: name.split("_", 4) for name in files}
    assert all(each[2:] == ["assignsubmission", "file", "/feedback.html"] for each in parts.values())
    return {parts[name][1]: page.decode() for name, page in files.items()}


def test_moodle_gets_a_page_under_each_number(course):
    course.add_doubling()
    files = {
        "Right Żółć_11_assignsubmission_file/task.py": DOUBLER,
        "Wrong_Name_12_assignsubmission_file_task.py": WRONG,
        "Unclear_13_assignsubmission_file_/task.docx": "PK",
        "Added by hand/task.py": DOUBLER,
    }
    for _ in range(2):  # The second zip replaces the first.
        packed, said = returned(course, files)
    pages = by_moodle_number(packed)
    assert set(pages) == {"11", "12", "13"} and "Right Żółć" in pages["11"] and "63" in pages["12"]
    assert "handed in there: Added by hand." in said and "no score: Unclear (13)." in said
    refused = course.grader("grade", "download.zip", "--feedback", course.put("other.zip", zipped(files)))
    assert refused.returncode == 2 and "belongs to" in refused.stderr


def test_a_group_gets_one_page_under_its_own_number_unless_results_differ(course):
    course.add_doubling()
    rows = [f"Participant {n},Student {n},Lab {'AABB'[n - 1]},,1.00\n" for n in range(1, 5)]
    course.put("sheet.csv", "Identifier,Full name,Group,Grade,Maximum Grade\n" + "".join(rows))
    course.put("decisions.yaml", "adjust:\n  - {student: 3, points: -1, reason: Private.}\n")
    files = {f"Lab {group}_assignsubmission_file/task.py": DOUBLER for group in ("A_3", "B_8")}
    packed, said = returned(course, files, "--roster", "sheet.csv")
    assert "Student 1, Student 2" in by_moodle_number(packed)["3"] and len(packed) == 1
    assert "results differ" in said and "Student 4 (4)" in said


def test_canvas_gets_what_opens_under_the_attachments_name(course):
    course.add_exercise(
        {"cases": [{"input": "21", "output": "42"}, {"input": "777", "output": "1554", "hidden": True}]}
    )
    course.put("decisions.yaml", "comments:\n  - {student: 131, file: task.py, line: 2, text: Why three?}\n")
    packed, said = returned(
        course,
        {
            "wrong_LATE_131_9001_task.py": WRONG,
            "wrong_LATE_131_9002_report.pdf": "%PDF",
            "linked_132_9003_linked.py": DOUBLER,
            "zipped_133_9004_work.zip": zipped({"task.py": DOUBLER}),
            "notebook_134_9005_task.ipynb": "{}",
            "typed_135_text.html": f"<pre>{DOUBLER}</pre>",
        },
    )
    files = {tuple(part for part in name.split("_") if part.isdigit()): packed[name] for name in packed}
    assert set(files) == {("131", "9001"), ("132", "9003"), ("133", "9004"), ("134", "9005")}
    assert not any(name.split("_")[-1].startswith("link") for name in packed) and "typed (135)" in said
    source = files["131", "9001"].decode()
    compile(source, "task.py", "exec")
    assert "# Points: 0 of 2." in source and "63" in source and "777" not in source
    assert "print(3 * n)\n# ^^^ Why three?\n" in source
    assert zipfile.ZipFile(io.BytesIO(files["133", "9004"])).namelist() == ["feedback.html"]
    assert json.loads(files["134", "9005"])["cells"]


def test_a_plain_folder_gets_its_pages_zipped(course):
    course.add_doubling()
    packed, said = returned(course, {"right/task.py": DOUBLER, "wrong/task.py": WRONG})
    assert set(packed) == {"right.html", "wrong.html"} and "neither Moodle's nor Canvas's" in said
