"""`grader grade` as a teacher runs it."""

import csv
import io
import json
from xml.etree import ElementTree

import openpyxl
import pytest

from support.course_folder import CourseFolder
from support.downloads import RIGHT, WRONG, zipped
from support.tools import require_tool

THIRDS = {
    "cases": [{"name": f"n{n}", "input": str(n), "output": str(2 * n), "points": "1/3"} for n in range(3)]
}
SHEET = "Identifier,Full name,Grade,Maximum Grade\n" + "".join(
    f"Participant {n},S{n},,30.00\n" for n in (1, 2, 3)
)


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    course = CourseFolder(tmp_path_factory.mktemp("formats"))
    course.add_exercise(THIRDS)
    course.put("grader.yaml", "grade_bands: {'6': 100, '2': 30, '1': 0}\n")
    files = {"00123/task.py": RIGHT, "=1+1;@x/task.py": WRONG, "<b>\x1b/a.png": "", "Żółć/": ""}
    download = course.put("download.zip", zipped(files))
    names = ("r.json", "r.csv", "r.xlsx", "r.xml", "r.md", "r.txt", "deep/r.html")
    assert course.grader("grade", download, *(f"-o{name}" for name in names)).returncode == 0
    assert course.grader("grade", download, "--format", "csv-semicolon", "-o", "excel.csv").returncode == 0
    return course.root


def test_json_tells_a_zero_from_no_grade(reports):
    report = json.loads((reports / "r.json").read_bytes())
    found = [(s["id"], s["score"], s["grade"], s["exercises"][0]["status"]) for s in report["students"]]
    assert report["format"] == 1 and found == [
        ("00123", 1, "6", "graded"),
        ("<b>\x1b", None, None, "needs_review"),
        ("=1+1;@x", 1 / 3, "2", "graded"),
        ("Żółć", 0, None, "missing"),
    ]


def test_csv_holds_no_formula_under_either_separator(reports):
    for name in ("r.csv", "excel.csv"):
        text = (reports / name).read_text("utf-8-sig")
        for separator in ",;":
            cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
            assert not [cell for cell in cells if cell.startswith(tuple("=+-@")) or "\x1b" in cell]


def test_the_semicolon_dialect_has_decimal_commas_and_keeps_zeros(reports):
    text = (reports / "excel.csv").read_text("utf-8")
    assert text.startswith("\ufeffid;") and "\n'00123;" in text and ";0,33;" in text


def test_xlsx_cells_have_their_types(reports):
    rows = list(openpyxl.load_workbook(reports / "r.xlsx")["Scores"].iter_rows(min_row=2))
    assert [(row[0].value, row[0].data_type) for row in rows[::2]] == [("00123", "s"), ("=1+1;@x", "s")]
    assert [row[3].value for row in rows] == [1, None, pytest.approx(1 / 3), 0]


def test_junit_counts_missing_work_as_a_failure(reports):
    root = ElementTree.parse(reports / "r.xml").getroot()
    assert [(s.get("tests"), s.get("failures"), s.get("errors")) for s in root] == [
        ("3", "0", "0"),
        ("1", "0", "1"),
        ("3", "2", "0"),
        ("1", "1", "0"),
    ]


def test_a_moodle_week(course):
    course.add_exercise(THIRDS)
    files = {"S1_1_assignsubmission_file/x.py": WRONG, "S9_9_assignsubmission_file/x.py": RIGHT}
    files |= {"S2_2_assignsubmission_file/a.py": WRONG, "S2_2_assignsubmission_file/b.py": RIGHT}
    course.put("week.zip", zipped(files))
    course.put("sheet.csv", SHEET)
    call = ("grade", "week.zip", "--gradebook", "sheet.csv", "-o", "filled.csv", "--feedback", "out")

    def grades():
        return [
            line.split(",")[2] for line in (course.root / "filled.csv").read_text("utf-8").splitlines()[1:]
        ]

    said = course.grader(*call).stderr
    assert grades() == ["10", "", ""] and any((course.root / "out").iterdir())
    assert "S9 (9)" in said and "S3 (3)" in said and "a.py, b.py" in said

    course.put(
        "decisions.yaml",
        "format: 1\n"
        "files: [{student: 2, file: b.py}]\n"
        "dropped: [{case: n2, reason: Unclear.}]\n"
        "scores: [{student: S3, score: 50%, reason: Oral exam.}, {student: 44, score: 0, reason: Gone.}]\n"
        "late: [{student: 2, penalty: 20%}]\n",
    )
    said = course.grader(*call, "-o", "all.json").stderr
    assert grades() == ["15", "24", "15"]
    assert "decisions.yaml:4: not applied" in said and "Unclear." in said
    report = (course.root / "all.json").read_text("utf-8")
    assert all(note in report for note in ("Oral exam.", "chose b.py", "Late penalty of 20%"))
    assert (course.root / "sheet.csv").read_text("utf-8") == SHEET


def test_a_choice_of_file_moves_a_loose_one_and_never_falls_back_on_a_guess(course):
    course.add_doubling()
    course.hand_in("a", WRONG)
    course.hand_in("b", RIGHT)
    course.put("submissions/final.py", RIGHT)
    course.put("decisions.yaml", "files: [{student: a, file: final.py}, {student: b, file: gone.py}]\n")
    assert {id: result["score"] for id, result in course.results().items()} == {"a": 1, "b": None}


@pytest.mark.parametrize(
    "text, causes",
    [
        (
            "format: 2\nscore: []\nscores:\n- {student: a, score: 1}\n"
            "late:\n- {student: a, penalty: 120%, exercise: tsk}",
            [
                ":1: this grader reads only",
                ":2: unknown key",
                ":4: an entry under `scores` needs `reason`",
                "`task`?",
                "to 100",
            ],
        ),
        ("dropped: [{case: n11}]", ["no case `n11`. Did you mean `n1`?"]),
        ("dropped: [{case: n0}, {case: n1}, {case: n2}]", ["no case"]),
        (
            "scores: [{student: a, score: 2, reason: x}]\nlate: [&x {student: a, penalty: 1}, *x]",
            ["maximum", "already"],
        ),
    ],
    ids=["misspelt", "no such case", "no case left", "contradictions"],
)
@pytest.mark.in_process
def test_mistaken_decisions_grade_nobody(course, text, causes):
    course.add_exercise(THIRDS)
    course.hand_in("a", RIGHT)
    course.put("decisions.yaml", text)
    finished = course.grader("grade")
    assert (finished.returncode, finished.stdout) == (2, "")
    assert [cause for cause in causes if cause not in finished.stderr] == []


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["--gradebook", "sheet.csv", "-o", "testcases/../sheet.csv"], "Choose another place"),
        (["-o", "submissions/grades.csv"], "Choose another place"),
        (["-o", "grades.docx"], "End its name in"),
        (["-o", "sheet.csv/grades.csv"], "not a folder"),
        (["--feedback", "sheet.csv"], "not a folder"),
        (["--gradebook", "sheet.csv", "--column", "mark=x"], "ROLE=HEADER"),
    ],
)
@pytest.mark.in_process
def test_an_unsound_call_is_refused_before_anything_runs(course, arguments, cause):
    course.add_doubling()
    course.hand_in("1", RIGHT)
    course.put("sheet.csv", SHEET)
    finished = course.grader("grade", *arguments)
    assert finished.returncode == 2 and cause in finished.stderr
    assert not any(b"42" in file.read_bytes() for file in course.root.glob(".grader/*"))


def test_a_fault_of_ours_is_a_blank_and_status_3(course):
    course.add_doubling(checker="judge.py")
    course.put("reference/judge.py", "import sys\nint(open(sys.argv[2]).read())\n")
    course.hand_in("a", "print('words')\n")
    finished = course.grader("grade", "--format", "csv")
    row = next(csv.DictReader(io.StringIO(finished.stdout)))
    assert (finished.returncode, row["status"], row["score"], row["case-1"]) == (3, "needs_review", "", "")


@pytest.mark.parametrize(
    "tool, files",
    [
        (
            "gcc",
            {
                "src/main.c": '#include <stdio.h>\n#include "two.h"\nint main() { printf("%d", two()); }',
                "include/two.h": "int two(void);",
                "src/two.c": '#include "two.h"\nint two(void) { return 42; }',
            },
        ),
        (
            "gcc",
            {
                "main.c": '#include <stdio.h>\n#include "f.c"\nint main() { puts(f()); }',
                "f.c": 'char *f() { return "42"; }',
            },
        ),
        (
            "javac",
            {
                "src/app/Main (1).java": "package app; import lib.Two; public class Main {\n"
                "public static void main(String[] a) { System.out.println(Two.N * 21); } }",
                "src/lib/Two.java": "package lib; public class Two { public static int N = 2; }",
            },
        ),
        ("node", {"app.js": "console.log(require('./lib/two') * 21)", "lib/two.js": "module.exports = 2"}),
    ],
    ids=["C", "C including C", "Java", "JavaScript"],
)
def test_a_zipped_project_builds_and_passes(course, tool, files):
    require_tool(tool)
    course.add_doubling()
    assert course.verdicts(
        zipped({f"project/{name}": text for name, text in files.items()}), name="hw.zip"
    ) == ["passed"]


@pytest.mark.parametrize("case", [{"input": "1"}, {"call": "main()"}])
def test_a_reference_that_answers_nothing_is_pointed_out(course, case):
    course.add_exercise({"cases": [case]}, "def main():\n    print(2)\n")
    course.hand_in("a", "")
    assert "empty or None in every case" in course.grader("validate").stderr
    assert "empty or None in every case" in course.grader("grade", "--format", "json").stderr


def test_endless_empty_lines_are_too_much_output_although_time_runs_out_first(course):
    course.add_doubling(limits={"time": 0.5})
    assert course.verdicts("while True: print()\n") == ["output_limit"]


def test_the_group_column_of_a_worksheet_in_another_language_can_be_named(course):
    course.add_doubling()
    course.put("download/Rouge_2_assignsubmission_file/task.py", "print(42)")
    sheet = "Identifiant,Groupe,Note,Max\nParticipant 1,Rouge,{},1\nParticipant 2,Bleu,,1\n"
    course.put("sheet.csv", sheet.format(""))
    columns = [f"--column={pair}" for pair in ("id=Identifiant", "grade=Note", "group=Groupe")]
    course.grader("grade", "download", "--gradebook", "sheet.csv", *columns, "-o", "filled.csv")
    assert (course.root / "filled.csv").read_text() == sheet.format(1)
