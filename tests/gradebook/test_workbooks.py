"""Rosters and grade sheets that are .xlsx workbooks."""

import io
import zipfile

import openpyxl
import pytest
import xlsxwriter

from support.course_folder import DOUBLER

pytestmark = pytest.mark.in_process

HEADER = ["Nr albumu", "Nazwisko", "Punkty", "Feedback", "Twice"]


@pytest.fixture
def graded(course):
    course.add_doubling()
    course.hand_in("007", DOUBLER)
    course.hand_in("008", "print('=1+1')")
    return course


def workbook(**tabs):
    """Strings are shared and formulas have results, as Excel saves them."""
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        for title, rows in tabs.items():
            tab = book.add_worksheet(title)
            tab.set_column(2, 2, 12, book.add_format({"bold": True}))
            for at, row in enumerate(rows):
                for column, value in enumerate(row):
                    if isinstance(value, tuple):
                        tab.write_formula(at, column, value[0], None, value[1])
                    elif value is not None:
                        tab.write(
                            at, column, value, None if column else book.add_format({"num_format": "000"})
                        )
            chart = book.add_chart({"type": "column"})
            chart.add_series({"values": f"='{title}'!$C$2:$C$4"})
            tab.insert_chart("H2", chart)
            tab.insert_textbox("H20", "A shape")
    return stream.getvalue()


def parts(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_only_the_grades_and_the_feedback_change(graded):
    rows = [
        ["Klasa 3a"],
        HEADER,
        [7, ('="Right"', "Right"), None, None, ("=C3*2", 0)],
        [8, "Wrong", 1, "Mine.", ("=C4*2", 2)],
        [9, "Absent", 0.5],
        [None, "Średnia", ("=AVERAGE(C3:C5)", 0.75)],
    ]
    sheet = graded.put("sheet.xlsx", workbook(Notes=[["keep me"]], Grades=rows))
    done = graded.grader("grade", "--gradebook", sheet, "-o", "filled.xlsx")
    assert done.returncode == 0 and "2 of 3" in done.stderr and "1 is now 0" in done.stderr, done.stderr
    before, after = parts(sheet), parts(graded.root / "filled.xlsx")
    assert [name for name in before if before[name] != after[name]] == ["xl/worksheets/sheet2.xml"]
    filled = openpyxl.load_workbook(graded.root / "filled.xlsx")["Grades"]
    assert [cell.value for cell in filled["C"][2:]] == [1, 0, 0.5, "=AVERAGE(C3:C5)"]
    assert filled["C3"].font.bold and filled["E3"].value == "=C3*2"
    assert filled["D4"].value.startswith("Mine.") and "[grader]" in filled["D4"].value
    shown = openpyxl.load_workbook(graded.root / "filled.xlsx", data_only=True)["Grades"]
    assert [shown[place].value for place in ("B3", "E3", "E4", "C6")] == ["Right", None, None, None]
    # The copy serves as next time's sheet.
    assert graded.grader("grade", "--gradebook", "filled.xlsx", "-o", "again.xlsx").returncode == 0
    assert openpyxl.load_workbook(graded.root / "again.xlsx")["Grades"]["D4"].value == filled["D4"].value


def test_a_formula_is_never_overwritten(graded):
    graded.put("one.xlsx", workbook(Grades=[HEADER, [7, "Right", ("=3+2", 5)], [8, "Wrong"]]))
    done = graded.grader("grade", "--gradebook", "one.xlsx", "-o", "filled.xlsx")
    assert "Your formulas were left as they were: Right (earned 1)" in done.stderr
    assert openpyxl.load_workbook(graded.root / "filled.xlsx")["Grades"]["C2"].value == "=3+2"
    graded.put("all.xlsx", workbook(Grades=[HEADER, [7, "Right", ("=E2", 5)]]))
    done = graded.grader("grade", "--gradebook", "all.xlsx", "-o", "filled.xlsx")
    assert done.returncode == 2 and "--column grade=" in done.stderr


def test_of_several_classes_the_teacher_names_one(graded):
    graded.put("all.xlsx", workbook(a=[HEADER, [1, "Other"]], b=[HEADER, [7, "Right"], [9, "Absent"]]))
    done = graded.grader("grade", "--roster", "all.xlsx")
    assert done.returncode == 2 and '--tab "a"' in done.stderr
    assert graded.results("--roster", "all.xlsx", "--tab", "B")["009"]["status"] == "missing"
    assert "no tab `c`" in graded.grader("grade", "--roster", "all.xlsx", "--tab", "c").stderr


def test_a_roster_may_be_one_column(graded):
    graded.put("list.xlsx", workbook(list=[["007"], [], ["Absent, Student"]]))
    assert set(graded.results("--roster", "list.xlsx")) == {"007", "008", "Absent, Student"}


def test_a_name_whose_formula_was_never_computed_is_not_lost(graded):
    book = openpyxl.Workbook()
    for row in (["ID", "Name"], ["007", "Right"], ["=A2+1", "Wrong"]):
        book.active.append(row)
    book.save(graded.root / "list.xlsx")
    done = graded.grader("grade", "--roster", "list.xlsx")
    assert done.returncode == 2 and "[Sheet]:3: a formula's result is missing" in done.stderr


@pytest.mark.parametrize(
    "content", [workbook(a=[HEADER])[:900], b"\xd0\xcf\x11\xe0 an old or locked workbook"], ids=["cut", "xls"]
)
def test_what_is_no_workbook_is_named(graded, content):
    graded.put("sheet.xlsx", content)
    done = graded.grader("grade", "--roster", "sheet.xlsx")
    assert done.returncode == 2 and "save it as .xlsx" in done.stderr


def test_our_table_replaces_ours_but_not_the_teachers_workbook(graded):
    for _ in range(2):
        assert graded.grader("grade", "-o", "scores.xlsx").returncode == 0
    mine = graded.put("mine.xlsx", content := workbook(Grades=[HEADER, [7, "Right"]]))
    done = graded.grader("grade", "-o", "mine.xlsx")
    assert done.returncode == 2 and "-o filled.xlsx" in done.stderr and mine.read_bytes() == content
