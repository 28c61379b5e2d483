"""Whose each file is."""

import pytest

from support.downloads import RIGHT, WRONG, Intake, zipped

GRADESCOPE = """\
submission_501:
  :submitters:
  - {":name": Student A, ":sid": '0031', ":email": a@example.org}
  - {":name": Student B, ":sid": '', ":email": b@example.org}
  :created_at: 2024-09-24 21:26:00.000000000 Z
submission_502:
  :submitters:
  - :name: Student C
    :sid: '33'
"""
LAYOUTS = {
    "folders": ({"a/task.py": RIGHT, "b/task.py": WRONG}, {"a": RIGHT, "b": WRONG}),
    "flat": (
        {"a.py": RIGHT, "b.v2.py.txt": WRONG, "c.pdf": "%PDF"},
        {"a": RIGHT, "b.v2": WRONG, "c": "review"},
    ),
    "a zip each": ({"a.zip": zipped({"hw/x.py": RIGHT}), "b/task.py": WRONG}, {"a": RIGHT, "b": WRONG}),
    "wrapped": ({"download/a/task.py": RIGHT, "download/b/task.py": WRONG}, {"a": RIGHT, "b": WRONG}),
    "wrapped by class": ({f"3a/{name}/task.py": RIGHT for name in "abc"}, dict.fromkeys("abc", RIGHT)),
    "a class's zip": (
        {"3a.zip": zipped({f"{name}/task.py": RIGHT for name in "abc"})},
        dict.fromkeys("abc", RIGHT),
    ),
    "two classes": (
        {f"{form}/{name}/task.py": RIGHT for form in ("3a", "3b") for name in "abc"},
        {f"{form}/{name}": RIGHT for form in ("3a", "3b") for name in "abc"},
    ),
    "a class and a small one": (
        {f"{id}/task.py": RIGHT for id in ("3a/a", "3a/b", "3a/c", "3b/a", "3b/d")},
        dict.fromkeys(("3a/a", "3a/b", "3a/c", "3b/a", "3b/d"), RIGHT),
    ),
    "a class and late students": (
        {f"3a/{name}/task.py": RIGHT for name in "abcde"} | {"a/task.py": WRONG, "g/src/task.py": WRONG},
        {f"3a/{name}": RIGHT for name in "abcde"} | {"a": WRONG, "g": WRONG},
    ),
    "one student's drafts": (
        {f"a/{draft}/task.py": f"print({draft!r})" for draft in ("old", "new", "final")} | {"b/x.py": RIGHT},
        {"a": "review", "b": RIGHT},
    ),
    "two downloads": (
        {
            "3a.zip": zipped({"a_31_900_x.zip": zipped({"x.py": RIGHT}), "b_32_901_x.py": WRONG}),
            "3b/C_3_assignsubmission_file/task.py": RIGHT,
            "3b/D_4_assignsubmission_file/x.py": WRONG,
            "late/lab_1_2_a.py": RIGHT,
        },
        {"31": RIGHT, "32": WRONG, "3": RIGHT, "4": WRONG, "late": RIGHT},
    ),
    "one student's versions": ({f"a/v{n}/task.py": f"print({n})" for n in (1, 2, 3)}, {"a": "review"}),
    "a file beside a folder": ({"a/task.py": RIGHT, "a.py": WRONG}, {"a": "review"}),
    "an old virtualenv": ({"a/x.py": RIGHT, "a/env/Scripts/activate_this.py": WRONG}, {"a": RIGHT}),
    "Canvas, a shared attachment": (
        {"a_31_900_x.py": RIGHT, "b_32_900_x.py": RIGHT},
        {"31": RIGHT, "32": RIGHT},
    ),
    "Brightspace, the assignment's number first": (
        {
            "70-11 - A - B - Sep 24, 2024 926 PM/task.py": RIGHT,
            "70-12 - A - B - Sep 25, 2024 926 PM/task.py": WRONG,
            "70-13 - C - Sep 24, 2024 926 PM/task.py": RIGHT,
        },
        {"11": RIGHT, "12": WRONG, "13": RIGHT},
    ),
    "one student": ({"a/task.py": RIGHT, "a/old/task.py": WRONG}, {"a": RIGHT}),
    "git clones": (
        {
            "a/.git/hooks/x.py": WRONG,
            "a/src/task.py": RIGHT,
            "a/tests/test_task.py": WRONG,
            "b/.git/HEAD": "x",
        },
        {"a": RIGHT, "b": "missing"},
    ),
    "numbers in plain names": (
        {"lab_1_2_a.py": RIGHT, "lab_1_2_b.py": WRONG},
        {"lab_1_2_a": RIGHT, "lab_1_2_b": WRONG},
    ),
    "an exercise's number and an id in plain names": (
        {"lab_1_1001_a.py": RIGHT, "lab_1_1002_b.py": WRONG},
        {"lab_1_1001_a": RIGHT, "lab_1_1002_b": WRONG},
    ),
    "Moodle namesakes": (
        {"A_1_assignsubmission_file/task.py": RIGHT, "A_2_assignsubmission_file_/task.py": WRONG},
        {"1": RIGHT, "2": WRONG},
    ),
    "Moodle, flat and wrapped": (
        {"week/A_1_assignsubmission_file_B_2_assignsubmission_file_task.py": RIGHT, "sheet.csv": "x"},
        {"1": RIGHT},
    ),
    "Moodle and a late folder": (
        {"A_1_assignsubmission_file/task.py": RIGHT, "late/task.py": WRONG},
        {"1": RIGHT, "late": WRONG},
    ),
    "Moodle's default group": ({"Default group_assignsubmission_file/x.py": RIGHT}, {"Default group": RIGHT}),
    "Canvas": (
        {
            "a_31_900_task-1.py": RIGHT,
            "b_2_32_901_task.py": WRONG,
            "c_33_902_1_task.py": RIGHT,
            "d_LATE_34_903_12_345_x.py": WRONG,
            "LATE_anon_x3F5q_904_task.py": RIGHT,
            "e_36_link.html": "<a href=x>",
            "f_37_text.html": "<title>T: F</title><h1>T: F</h1><div><p>print(0)</p></div>",
        },
        {"31": RIGHT, "32": WRONG, "33": RIGHT, "34": WRONG, "x3F5q": RIGHT, "36": "review", "37": WRONG},
    ),
    "Blackboard": (
        {
            "Week_1_a_x_attempt_2024-09-24-21-26-00_task.py": WRONG,
            "Week_1_a_x_attempt_2024-10-01-08-00-00_task.py": RIGHT,
            "Week_1_a_x_attempt_2024-10-01-08-00-00.txt": "Name: Student A (a_x)\r\nAssignment: Week_1\r\n",
            "Week_1_b_attempt_2024-09-24-21-26-00.txt": "",
        },
        {"a_x": RIGHT, "b": "review"},
    ),
    "Brightspace": (
        {
            "11-70 - Student A - Sep 24, 2024 926 PM/task.py": RIGHT,
            "11-70 - Student A - Sep 24, 2024 1226 PM/task.py": WRONG,
            "12-70 - Student B-C - 24 wrz 2024 926/task.py": RIGHT,
            "12-70 - Student B-C - 25 wrz 2024 926/task.py": WRONG,
            "index.html": "<p>",
        },
        {"11": RIGHT, "12": "review"},
    ),
    "Teams": (
        {
            "Submitted files/A/Week 1/Version 2/task.py": WRONG,
            "Submitted files/A/Week 1/Version 10/task.py": RIGHT,
            "Submitted files/B/Week 1/Wersja 1/x.py": WRONG,
            "Working files/A/Week 1/task.py": WRONG,
            "Working files/C/Week 1/task.py": RIGHT,
        },
        {"A": RIGHT, "B": WRONG, "C": "review"},
    ),
    "Teams, several assignments": (
        {
            "Submitted files/A/Task/Version 1/main.py": RIGHT,
            "Submitted files/A/Loops/Version 1/main.py": WRONG,
            "Submitted files/B/Loops/Version 1/main.py": WRONG,
        },
        {"A": RIGHT, "B": "review"},
    ),
    "Gradescope": (
        {"export/submission_metadata.yml": GRADESCOPE, "export/submission_501/task.py": RIGHT},
        {"0031": RIGHT, "b@example.org": RIGHT, "33": "missing"},
    ),
}


@pytest.mark.parametrize("as_zip", [True, False], ids=["zipped", "folder"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_is_recognised(tmp_path, layout, as_zip):
    files, expected = LAYOUTS[layout]
    assert Intake(tmp_path).take_in(files, as_zip=as_zip).outcomes() == expected


def test_a_download_dropped_in_the_folder_is_opened(tmp_path):
    files, expected = LAYOUTS["Moodle namesakes"]
    assert Intake(tmp_path).take_in({"week.zip": zipped(files)}, as_zip=False).outcomes() == expected


def test_the_teacher_can_choose_between_two_downloads_of_one_student(tmp_path):
    path = "A_1_assignsubmission_file/task.py"
    files = {"first.zip": zipped({path: WRONG}), "second.zip": zipped({path: RIGHT})}
    intake = Intake(tmp_path)
    assert "first.zip/task.py, second.zip/task.py" in intake.take_in(files).notes_of("1")
    intake.choose("1", "second.zip/task.py")
    assert intake.take_in(files).outcomes() == {"1": RIGHT}


def test_a_lone_students_exercises_are_not_students(tmp_path):
    files = {"a/mon/sum.py": RIGHT, "a/tue/max.py": RIGHT, "a/wed/min.py": RIGHT}
    assert Intake(tmp_path, "sum", "max", "min").take_in(files, as_zip=False).outcomes("max") == {"a": RIGHT}


def test_a_class_that_may_be_one_student_is_pointed_out(tmp_path):
    report = Intake(tmp_path).take_in({"3a/a.py": RIGHT, "3a/b.py": WRONG}, as_zip=False)
    assert report.outcomes() == {"3a": "review"} and "If it holds the class" in report.notes[0]


@pytest.mark.parametrize("program", ["{}.py", "{}/x.py"])
def test_classes_that_may_be_students_are_pointed_out_with_a_pattern_that_works(tmp_path, program):
    sources = {id: f"print({id!r})" for id in ("3a/a", "3a/b", "3b/a", "3b/d")}
    files = {program.format(id): source for id, source in sources.items()}
    intake = Intake(tmp_path, answers={source: id for id, source in sources.items()})
    (note,) = intake.take_in(files).notes
    assert note.startswith("3a, 3b were each taken for one student")
    assert intake.take_in(files, "--pattern", note.split('"')[1]).outcomes() == sources


@pytest.mark.parametrize("size, graded", [(4, ["max", "sum"]), (5, ["sum"])])
def test_only_a_whole_class_shows_that_an_exercise_was_not_set(tmp_path, size, graded):
    intake = Intake(tmp_path, "sum", "max")
    for number in range(size):
        intake.hand_in(number, RIGHT, "sum.py")
    report = intake.graded()
    assert report.exercise_ids == graded
    assert [note.startswith("Left out") for note in report.notes] == [True] * ("max" not in graded)


def test_names_come_from_the_lms_and_sort_as_people_expect(tmp_path):
    names = ["s10", "Łucja", "Marta", "s2", "Lena"]
    files = {f"{name}_{n}_assignsubmission_file/x.py": RIGHT for n, name in enumerate(names)}
    students = Intake(tmp_path).take_in(files).students
    assert [student["name"] for student in students] == ["Lena", "Łucja", "Marta", "s2", "s10"]


def test_files_that_are_nobodys_are_listed_for_the_teacher_only(tmp_path):
    report = Intake(tmp_path).take_in({"a/task.py": RIGHT, "b/task.py": RIGHT, "marks of b.txt": "5"})
    assert "marks of b.txt" in report.notes[0]
    assert [report.notes_of(student["id"]) for student in report.students] == ["", ""]


def test_an_earlier_attempt_supplies_only_what_the_latest_lacks(tmp_path):
    old, new = (f"W_a_attempt_2024-09-0{day}-00-00-00_" for day in (1, 2))
    files = {old + "sum.py": WRONG, old + "max.py": WRONG, new + "sum.py": RIGHT}
    report = Intake(tmp_path, "sum", "max").take_in(files)
    assert (report.outcomes("sum"), report.outcomes("max")) == ({"a": RIGHT}, {"a": WRONG})
    assert "earlier attempt" in report.notes_of("a")


@pytest.mark.parametrize(
    "pattern, files",
    [
        ("{name}_{id}_{file}", ["Student A_7_sum.py", "Student A_7_max.py"]),
        ("{exercise}-{id} ({name}).py", ["sum-7 (Student A).py", "max-7 (Student A).PY"]),
        ("{exercise}/{name}, {id}", ["sum/Student A, 7/main.py", "max/Student A, 7/main.py"]),
        ("{file} - {name}_{id}", ["sum - Student A_7.py", "max - Student A_7.py.txt"]),
        ("*/{id}-{name}", ["3a/7-Student A/sum.py", "3b/7-Student A/max.py"]),
    ],
)
def test_a_pattern_says_whose_a_file_is(tmp_path, pattern, files):
    files = dict(zip(files, (RIGHT, WRONG), strict=True)) | {"stray.py": RIGHT}
    report = Intake(tmp_path, "sum", "max").take_in(files, "--pattern", pattern)
    assert (report.outcomes("sum"), report.outcomes("max")) == ({"7": RIGHT}, {"7": WRONG})
    assert report.students[0]["name"] == "Student A" and "stray.py" in report.notes[-1]


def test_files_that_a_pattern_gives_one_name_can_be_told_apart(tmp_path):
    files = {"mon/a/task.py": WRONG, "tue/a/task.py": RIGHT}
    intake = Intake(tmp_path)
    assert "mon/a/task.py, tue/a/task.py" in intake.take_in(files, "--pattern", "*/{id}").notes_of("a")
    intake.choose("a", "tue/a/task.py")
    assert intake.take_in(files, "--pattern", "*/{id}").outcomes() == {"a": RIGHT}


def test_a_pattern_keeps_dotted_and_underscored_names_whole(tmp_path):
    intake = Intake(tmp_path)
    files = {"hw a.x.py": RIGHT, "hw a.y.py": WRONG}
    assert intake.take_in(files, "--pattern", "hw {id}").outcomes() == {"a.x": RIGHT, "a.y": WRONG}
    files = {"a_x_7_task.py": RIGHT, "b_s8_task.py": WRONG}
    assert intake.take_in(files, "--pattern", "{name}_{id}_{file}").outcomes() == {"7": RIGHT, "s8": WRONG}


@pytest.mark.parametrize("pattern, cause", [("{who}", "{who}"), ("{file}", "needs"), ("x{id}", "a.py")])
def test_a_wrong_pattern_is_explained(tmp_path, pattern, cause):
    intake = Intake(tmp_path)
    assert cause in intake.refusal(intake.download({"a.py": RIGHT}), "--pattern", pattern)


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("d.zip", b"PK\3\4 cut", "Download it again"),
        ("d.zip", zipped({"README.md": "x"}), "README.md"),
        ("d.rar", b"Rar!", "7-Zip"),
        ("absent", None, "There is no"),
    ],
    ids=["cut short", "no work", "rar", "absent"],
)
def test_an_unusable_download_is_refused(tmp_path, name, content, cause):
    if content:
        (tmp_path / name).write_bytes(content)
    assert cause in Intake(tmp_path).refusal(name)


def test_a_folder_for_each_exercise_leads_to_its_pattern(tmp_path):
    intake = Intake(tmp_path, "sum", "max")
    download = intake.download({"sum/a.py": RIGHT, "max/a.py": WRONG})
    assert '--pattern "{exercise}/{id}"' in intake.refusal(download)
    assert intake.graded(download, "--pattern", "{exercise}/{id}").outcomes("max") == {"a": WRONG}
