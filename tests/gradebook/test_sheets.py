"""Rosters and grade sheets: who is who, and what is changed."""

from dataclasses import replace
from fractions import Fraction

import pytest

from grader.intake.class_lists import read_roster
from grader.intake.grade_sheets import read_grade_sheet
from grader.model.errors import UsageError
from grader.model.message import verbatim
from grader.model.results import ExerciseResult, Gradebook, Status, StudentResult
from grader.reports.filled_sheet import fill_sheet

from support.downloads import RIGHT, WRONG, course_of, outcomes, take_in

MOODLE = (
    'Identifier,"Full name",Grade,"Maximum Grade","Last modified (grade)"\r\n'
    '"Participant 11","Żółć, A",{},20.00,-\r\n'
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
        "\r\nUczestnik11;Żółć A;{};20\r\n;;;\r\n",
        "cp1250",
        "13,33",
    ),
    "German": (
        'ID,Vollständiger Name,Bewertung,Bestwertung\nTeilnehmer/in11,A,"{}","1.000,00"',
        "utf-8",
        "666,67",
    ),
    "Excel's hint": ("sep=;\nIdentifier;Maximum Grade;Grade\nParticipant 11;3.00;{}\n", "utf-8", "2"),
    "Canvas": (CANVAS, "utf-8", "6.67"),
    "Canvas, by a script": (CANVAS.replace(",11,", ",11.0,").replace("10.00", "1.0E+01"), "utf-8", "6.67"),
    "the teacher's own": ("Nazwisko\tImię\tPunkty\rA\tStudent\t{}\r", "utf-8", "2"),
}


def filled(tmp_path, data, named=None, course=None, score=2, notes=(), files=None):
    """Everyone who handed in work has `score` of 3."""
    course = course or course_of()
    (tmp_path / "sheet.csv").write_bytes(data.encode() if isinstance(data, str) else data)
    sheet = read_grade_sheet(tmp_path / "sheet.csv", course, named or {})
    name = (
        "studenta_11_900_task.py"
        if sheet.table.roster.system == "Canvas"
        else "Student A_11_assignsubmission_file/task.py"
    )
    intake = take_in(tmp_path, files or {name: RIGHT}, course, roster=sheet.table.roster)
    graded = ExerciseResult("task", Status.GRADED, Fraction(score), Fraction(3), notes=notes)
    missing = replace(graded, status=Status.MISSING, score=Fraction(0))
    students = [
        StudentResult(s.id, s.name, (graded if s.submissions else missing,), "good") for s in intake.students
    ]
    return fill_sheet(sheet, Gradebook(course.exercises, tuple(students)), intake.roster_rows, {})


@pytest.mark.parametrize("kind", SHEETS)
def test_only_the_grade_changes(tmp_path, kind):
    text, encoding, grade = SHEETS[kind]
    assert filled(tmp_path, text.format("").encode(encoding)).data == text.format(grade).encode(encoding)


def test_columns_can_be_named(tmp_path):
    text = "Identifiant,Nom,Note,Sur\nParticipant11,A,{},30\n"
    named = {"id": "identifiant", "grade": "Note", "max": "Sur"}
    assert filled(tmp_path, text.format(""), named).data.decode() == text.format("20")
    assert ",,3.33,80" in filled(tmp_path, CANVAS.format(""), {"grade": "Other"}).data.decode()


def test_cells_that_a_row_lacks_are_added(tmp_path):
    data = filled(tmp_path, "id,other,grade,feedback\n11\n").data.decode()
    assert data.splitlines()[1].startswith("11,,2,[grader] task")


def test_a_replaced_grade_is_reported(tmp_path):
    assert "(5.00 is now 13.33)" in filled(tmp_path, MOODLE.format("5.00")).warnings[0]
    assert not filled(tmp_path, MOODLE.format("20.00"), score=3).warnings


def test_full_marks_never_pass_the_maximum(tmp_path):
    assert b",6.66," in filled(tmp_path, "id,grade,max\n11,,6.6667\n", score=3).data


def test_feedback_is_text_and_keeps_the_teachers_comment_through_regrades(tmp_path):
    sheet = "Identifier,Grade,Maximum Grade,Feedback comments\nParticipant 11,,3,See me\n"
    once = filled(tmp_path, sheet, notes=(verbatim('<img src="x">'),)).data.decode()
    assert "See me<br>[grader] " in once and "&lt;img" in once
    twice = filled(tmp_path, once).data.decode()
    assert twice.count("See me<br>[grader] ") == 1 and "img" not in twice


def test_group_work_reaches_its_members_and_not_the_participant_of_that_number(tmp_path):
    text = "Identifier,Group,Grade,Maximum Grade\nParticipant 1,Red,{0},3\n"
    text += "Participant 2,Blue,,3\nParticipant 3,Red,{0},3\n"
    files = {"Red_2_assignsubmission_file/task.py": RIGHT}
    assert filled(tmp_path, text.format(""), files=files).data.decode() == text.format(2)


def test_a_scale_takes_the_grade_band(tmp_path):
    text = 'Identifier,Grade,Scale\nParticipant 11,{},"poor\ngood"\n'
    course = replace(course_of(), grade_bands=(("good", Fraction(50)), ("poor", Fraction(0))))
    assert filled(tmp_path, text.format(""), course=course).data.decode() == text.format("good")
    with pytest.raises(UsageError, match="grade_bands"):
        filled(tmp_path, text.format(""))


@pytest.mark.parametrize(
    "text, cause",
    [
        ("", "is empty"),
        ("PK\3\4", "save it as CSV"),
        ("Nr,Kto\n1,A\n", "--column id"),
        ("id,name\n11,A\n", "--column grade"),
        ('"Identifier,""Full name"",Grade"\r\n', "whole rows in single cells"),
        ("id;grade\n1,23E+11;\n", "rounded an id"),
        ("Identifier,Grade\nParticipant 11,\n", "--column max"),
        (MOODLE.format("").replace("20.00", "dużo"), "sheet.csv:2: the maximum"),
        (MOODLE.format("").replace("20.00", "1.000"), "thousands"),
        (MOODLE.format("").replace("12", "11"), "sheet.csv:3: the id 11 is also on line 2"),
        (MOODLE.format("").replace("11", "99"), "same class and assignment"),
        (MOODLE.format("").replace("Student B", "Student A"), "same class and assignment"),
        (MOODLE.format("") + '"Participant 13,', "sheet.csv:4: a quote"),
        (MOODLE.format("").replace('"Żółć, A"', "Żółć, A"), "more cells"),
        (CANVAS.format("").replace("Task", "Week"), r"Week \(71\), Other \(72\)"),
    ],
    ids=lambda value: value[:20],
)
def test_an_unusable_sheet_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(UsageError, match=cause):
        filled(tmp_path, text)


def with_roster(tmp_path, text, files):
    (tmp_path / "roster.csv").write_bytes(text.encode())
    return take_in(tmp_path, files, roster=read_roster(tmp_path / "roster.csv", "cp1250", {}))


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
    files = {"task - laka_zolc.py": "import helper\n", "helper (Żółć Łąka).txt": "notes", "unknown.py": WRONG}
    intake = with_roster(tmp_path, text, files)
    assert outcomes(intake) == {"00123": "import helper\n", "456": "missing", "unknown": WRONG}
    assert "unknown" in str(intake.notes[0]) and "Student B (456)" in str(intake.notes[1])


def test_a_roster_knows_names_in_class_folders_but_not_register_numbers(tmp_path):
    files = {f"{id}/task.py": RIGHT for id in ("3a/Alpha", "3a/Beta", "3a/Gamma", "3b/Delta", "3b/7")}
    intake = with_roster(tmp_path, "id,name\n1,Alpha\n2,Delta\n7,Omega\n", files)
    assert intake.roster_rows == {"3a/Alpha": 0, "3b/Delta": 1, "7": 2}
    assert outcomes(intake)["3b/7"] == RIGHT and "3b/7" in intake.file_notes[0]


def test_a_numbered_list_is_a_roster_and_an_empty_folder_is_reported(tmp_path):
    intake = with_roster(
        tmp_path, "1. Student A\n2. Student B\n", {"A Student/x.py": RIGHT, "Student B/": ""}
    )
    assert intake.roster_rows == {"A Student": 0, "Student B": 1}
    assert str(intake.notes[0]).endswith("no work was found: Student B.")


def test_namesakes_are_never_guessed_between(tmp_path):
    intake = with_roster(
        tmp_path, "Student A\nStudent A\nStudent B\n", {"Student A/x.py": RIGHT, "StudentB.py": WRONG}
    )
    assert sorted(outcomes(intake).values()) == ["missing", "missing", WRONG, RIGHT]
    assert "Student A" not in intake.roster_rows


def test_a_registers_number_is_not_taken_for_moodles(tmp_path):
    intake = with_roster(tmp_path, "id,name\n1,Alpha\n2,Beta\n", {"Beta_1_assignsubmission_file/x.py": RIGHT})
    assert [(s.name, bool(s.submissions)) for s in intake.students] == [("Alpha", False), ("Beta", True)]
    assert len({student.id for student in intake.students}) == 2


def test_a_canvas_column_that_the_teacher_added_is_found_by_its_points(tmp_path):
    (tmp_path / "s.csv").write_bytes(b"Student,ID,Section,Homework\nPoints Possible,,,10\nA,11,S,\n")
    sheet = read_grade_sheet(tmp_path / "s.csv", course_of(), {})
    assert (sheet.grade_column, sheet.maximums) == (3, [10])
