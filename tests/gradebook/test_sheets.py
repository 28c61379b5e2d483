"""Rosters and grade sheets: who is who, and what is changed."""

import re

import pytest

from support.downloads import RIGHT, WRONG, Intake, zipped

pytestmark = pytest.mark.in_process

MOODLE = (
    'Identifier,"Full name",Grade,"Maximum Grade","Last modified (grade)"\r\n'
    '"Participant 11","A, Student",{},20.00,-\r\n'
    '"Participant 12","Student B",7.00,20.00,-\r\n'
)
CANVAS = (
    "Student,ID,SIS User ID,Section,Task (71),Other (72),Current Score\n"
    ",,,,Manual Posting,,\n"
    "    Points Possible,,,,10.00,5.00,(read only)\n"
    '"A, Student",11,00123,3a,{},4.00,80\n'
)
SHEETS = {
    "Moodle": (MOODLE, "utf-8-sig", "13.33"),
    "UTF-16": (
        "\ufeff"
        + MOODLE.replace('",', '"\t')
        .replace(",20.00,", "\t20.00\t")
        .replace('r,"', 'r\t"')
        .replace("e,", "e\t"),
        "utf-16-be",
        "13.33",
    ),
    "Polish, by Excel": (
        "Oceny 3a;;;\r\n;;;\r\nidentyfikator;Imię i nazwisko;Ocena;Maksymalna ocena\r\n"
        "\r\nUczestnik11;Student Żółć A;{};20\r\n;;;\r\n",
        "cp1250",
        "13.33",
    ),
    "German": (
        'ID,Vollständiger Name,Bewertung,Bestwertung\nTeilnehmer/in11,A,"{}","1.000,00"',
        "utf-8",
        "666.67",
    ),
    "Excel's hint": ("sep=;\nIdentifier;Maximum Grade;Grade\nParticipant 11;3.00;{}\n", "utf-8", "2"),
    "Canvas": (CANVAS, "utf-8", "6.67"),
    "Canvas, by a script": (CANVAS.replace(",11,", ",11.0,").replace("10.00", "1.0E+01"), "utf-8", "6.67"),
    "with decimal commas": ("id;punkty;max\n11;{};20\n", "utf-8", "13,33"),
    "the teacher's own": ("Nazwisko\tImię\tPunkty\rA\tStudent\t{}\r", "utf-8", "2"),
}
TWO_OF_THREE = "print(min(2, int(input())))"
THREE_OF_THREE = "print(input())"


def fill(course, sheet, *arguments, source=TWO_OF_THREE, files=None):
    course.add_exercise({"cases": [{"input": n, "output": n} for n in "123"]})
    is_canvas = b"Points Possible" in course.put("sheet.csv", sheet).read_bytes()
    name = "studenta_11_900_task.py" if is_canvas else "Student A_11_assignsubmission_file/task.py"
    course.put("download.zip", zipped(files or {name: source}))
    return course.grader("grade", "download.zip", "--gradebook", "sheet.csv", "-o", "filled.csv", *arguments)


def filled(course, sheet, *arguments, encoding="utf-8", **options):
    finished = fill(course, sheet.encode(encoding), *arguments, **options)
    assert finished.returncode == 0, finished.stderr
    return (course.root / "filled.csv").read_bytes()


@pytest.mark.parametrize("kind", SHEETS)
def test_only_the_grade_changes(course, kind):
    text, encoding, grade = SHEETS[kind]
    assert filled(course, text.format(""), encoding=encoding) == text.format(grade).encode(encoding)


def test_columns_can_be_named(course):
    text = "Identifiant,Nom,Note,Sur\nParticipant11,A,{},30\n"
    named = [f"--column={pair}" for pair in ("id=identifiant", "grade=Note", "max=Sur")]
    assert filled(course, text.format(""), *named).decode() == text.format("20")
    assert b",,3.33,80" in filled(course, CANVAS.format(""), "--column=grade=Other")


def test_cells_that_a_row_lacks_are_added(course):
    assert filled(course, "id,other,grade,feedback\n11\n").splitlines()[1].startswith(b'11,,2,"[grader] task')


def test_a_replaced_grade_is_reported(course):
    assert "(5.00 is now 13.33)" in fill(course, MOODLE.format("5.00")).stderr
    same = fill(course, MOODLE.format("20.00"), source=THREE_OF_THREE)
    assert same.returncode == 0 and "replaced" not in same.stderr


def test_full_marks_never_pass_the_maximum(course):
    assert b",6.66," in filled(course, "id,grade,max\n11,,6.6667\n", source=THREE_OF_THREE)


def test_feedback_is_text_and_keeps_the_teachers_comment_through_regrades(course):
    sheet = "Identifier,Grade,Maximum Grade,Feedback comments\nParticipant 11,,3,See me\n"
    files = {'Student A_11_assignsubmission_file/<img src="x">.py': TWO_OF_THREE}
    once = filled(course, sheet, files=files).decode()
    assert "See me<br>[grader] " in once and "&lt;img" in once and "<img" not in once
    twice = filled(course, once).decode()
    assert twice.count("See me<br>[grader] ") == 1 and "img" not in twice


def test_group_work_reaches_its_members_and_not_the_participant_of_that_number(course):
    text = "Identifier,Group,Grade,Maximum Grade\nParticipant 1,Red,{0},3\n"
    text += "Participant 2,Blue,,3\nParticipant 3,Red,{0},3\n"
    files = {"Red_2_assignsubmission_file/task.py": TWO_OF_THREE}
    assert filled(course, text.format(""), files=files).decode() == text.format(2)


def test_a_scale_takes_the_grade_band(course):
    text = 'Identifier,Grade,Scale\nParticipant 11,{},"poor\ngood"\n'
    refused = fill(course, text.format(""))
    assert refused.returncode == 2 and "grade_bands" in refused.stderr
    course.put("grader.yaml", "grade_bands: {good: 50, poor: 0}\n")
    assert filled(course, text.format("")).decode() == text.format("good")


@pytest.mark.parametrize(
    "text, cause",
    [
        ("", "is empty"),
        ("PK\3\4", "save it as .xlsx or CSV"),
        ("Nr,Kto\n1,A\n", "--column id"),
        ("id,name\n11,A\n", "--column grade"),
        ('"Identifier,""Full name"",Grade"\r\n', "whole rows in single cells"),
        ("id;grade\n1,23E+11;\n", "rounded an id"),
        ("Identifier,Grade\nParticipant 11,\n", "--column max"),
        (MOODLE.format("").replace("20.00", "dużo"), "sheet.csv:2: the maximum"),
        (MOODLE.format("").replace("20.00", "1.000"), "thousands"),
        (MOODLE.format("").replace("12", "11"), "sheet.csv:3: the id 11 is also on line 2"),
        (MOODLE.format("").replace("11", "99"), "same class and assignment"),
        (MOODLE.format("").replace("A, Student", "Student C"), "same class and assignment"),
        (MOODLE.format("") + '"Participant 13,', "sheet.csv:4: a quote"),
        (MOODLE.format("").replace('"A, Student"', "A, Student"), "more cells"),
        ("LastName,FirstName,ID,Section,Task (71)\nA,Student,11,S,\n", "lacks Canvas's row"),
        (CANVAS.format("").replace("Task", "Week"), r"Week \(71\), Other \(72\)"),
    ],
    ids=lambda value: value[:20],
)
def test_an_unusable_sheet_is_refused_with_the_cause(course, text, cause):
    refused = fill(course, text)
    assert refused.returncode == 2 and re.search(cause, refused.stderr), refused.stderr


def with_roster(tmp_path, text, files):
    intake = Intake(tmp_path)
    return intake.take_in(files, "--roster", intake.put("roster.csv", text))


@pytest.mark.parametrize(
    "text",
    [
        "id,name\n00123,Żółć Łąka\n456,Student B\n",
        "Lp.;Nazwisko;Imię;Nr albumu\r\n1;Łąka;Żółć;00123\r\n2;B;Student;456\r\n",
        "ID,Name,Surname\n00123,Żółć,Łąka\n456,Student,B\n",
        "Nr albumu;Nazwisko, imię\n00123;Łąka Żółć\n456;Student B\n",
        "00123,Żółć Łąka\n\n456,Student B",
    ],
)
def test_a_roster_claims_loose_files_and_lists_who_sent_nothing(tmp_path, text):
    files = {"task - laka_zolc.py": RIGHT, "helper (Żółć Łąka).txt": "notes", "unknown.py": WRONG}
    report = with_roster(tmp_path, text, files)
    assert report.outcomes() == {"00123": RIGHT, "456": "missing", "unknown": WRONG}
    assert "unknown" in report.notes[0] and "Student B (456)" in report.notes[2]


def test_a_roster_knows_names_and_numbers_in_class_folders(tmp_path, course):
    files = {f"{id}/task.py": RIGHT for id in ("3a/Alpha", "3a/Beta", "3a/Gamma", "3b/Delta", "3b/7")}
    report = with_roster(tmp_path / "roster", "id,name\n1,Alpha\n2,Delta\n7,Omega\n", files)
    assert report.outcomes() == {name.removesuffix("/task.py"): RIGHT for name in files}
    assert "3b/7 as Omega (7)" in report.notes[1]
    text = "id,name,grade\n1,Alpha,{}\n2,Delta,{}\n7,Omega,{}\n"
    files |= {"3a/Alpha/task.py": TWO_OF_THREE, "3b/Delta/task.py": THREE_OF_THREE}
    assert filled(course, text.format("", "", ""), files=files).decode() == text.format(2, 3, 0)


def test_a_numbered_list_is_a_roster_and_an_empty_folder_is_reported(tmp_path):
    files = {"A Student/x.py": RIGHT, "Student B/": ""}
    report = with_roster(tmp_path, "1. Student A\n2. Student B\n", files)
    assert report.outcomes() == {"A Student": RIGHT, "Student B": "missing"}
    assert "A Student as Student A" in report.notes[0]
    assert report.notes[1].endswith("no work was found: Student B.")


def test_namesakes_are_never_guessed_between(tmp_path):
    files = {"Student A/x.py": RIGHT, "StudentB.py": WRONG}
    report = with_roster(tmp_path, "Student A\nStudent A\nStudent B\n", files)
    assert sorted(report.outcomes().values()) == ["missing", "missing", WRONG, RIGHT]
    assert "under their own names: Student A." in report.notes[0]


def test_a_registers_number_is_not_taken_for_moodles(tmp_path):
    report = with_roster(tmp_path, "id,name\n1,Alpha\n2,Beta\n", {"Beta_1_assignsubmission_file/x.py": RIGHT})
    assert [student["name"] for student in report.students] == ["Alpha", "Beta"]
    assert list(report.outcomes().values()) == ["missing", RIGHT]


def test_a_canvas_column_that_the_teacher_added_is_found_by_its_points(course):
    text = "Student,ID,Section,Homework\nPoints Possible,,,10\nA,11,S,{}\n"
    assert filled(course, text.format("")).decode() == text.format("6.67")


def test_moodle_gets_a_decimal_point_whatever_its_sheet_has(course):
    text = "Identyfikator;Ocena;Maksymalna ocena\nUczestnik11;{};20,00\n"
    assert filled(course, text.format("")).decode() == text.format("13.33")


def test_a_scale_on_one_line_and_a_score_below_every_band(course):
    text = "Identifier,Grade,Scale,Feedback\nParticipant 11,poor,poor   very good,\n"
    course.put("grader.yaml", "grade_bands: {very good: 60, poor: 40}\n")
    assert b"11,very good," in (sheet := filled(course, text)) and b"grade: very good." in sheet
    assert "Below the lowest" in fill(course, text, source="print(1)").stderr
    assert (course.root / "filled.csv").read_text() == text


@pytest.mark.parametrize("before, after", [("", "66.67"), ("EX", "EX"), ("ex", "ex"), ("N/A", "N/A")])
def test_canvas_with_split_names_keeps_exemptions(course, before, after):
    text = "LastName,FirstName,ID,Section,task (55)\n    Points Possible,,,,100\nA,Student,11,One,{}\n"
    said = fill(course, text.format(before)).stderr
    assert (course.root / "filled.csv").read_text() == text.format(after)
    assert (f"({before}, earned 66.67)" in said) == bool(before)


@pytest.mark.parametrize(
    "status, is_open, told",
    [
        ("Submitted for grading - Graded", "Yes", ""),
        ("Submitted for grading - 2 days late -  - ", "Yes", "(11): 2 days late."),
        ("Draft (not submitted)", "Yes", "(11): Draft (not submitted)."),
        ("Entwurf (nicht abgegeben)", "Ja", "Entwurf"),
        ("Submitted for grading", "No", "locked"),
    ],
)
def test_what_moodle_says_of_a_row_is_passed_on(course, status, is_open, told):
    text = "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed\n"
    text += f"Participant 11,Student A,{status},,3,{is_open}\nParticipant 12,Student B,No submission,,3,No\n"
    said = [line for line in fill(course, text).stderr.splitlines() if "Moodle" in line]
    assert [told in line and "Student B" not in line for line in said] == [True] * bool(told)


def test_a_zero_for_moodle_is_pointed_out(course):
    assert "grade of 0" in fill(course, MOODLE.format(""), source=WRONG).stderr
