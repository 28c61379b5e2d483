"""A regrade replaces the grader's words in a cell, and keeps everyone else's."""

import csv
import html
import io
import re

import pytest

from support.downloads import RIGHT, WRONG, zipped

pytestmark = pytest.mark.in_process

WITHOUT_END_MARK = (
    "[grader] one: Points: 0 of 2. Failed cases (wrong answer): 1. [case-1] Think &lt;twice&gt;.<br>"
    "two: Punkty: 0 z 2. Nothing was handed in."
)
EDITS = {
    "none": lambda cell: cell,
    "around": lambda cell: f"<p>TYPED1</p><p>{cell}</p><p>TYPED2 <b>bold</b> &amp; more.</p>",
    "same line": lambda cell: f"TYPED1 [grader] is right. {cell} TYPED2. Reason: mine.",
    "between lines": lambda cell: cell.replace("<br>", "<br>TYPED1<br>", 1),
    "paragraphs": lambda cell: "<p>" + cell.replace("<br>", '</p>\n<p dir="ltr">TYPED1</p><p>') + "</p>",
    "within a line": lambda cell: cell.replace(" Failed", "&nbsp;<i>TYPED1</i>, sadly. Failed", 1),
    "after the mark": lambda cell: cell.replace("[grader] ", "[grader] TYPED1.<br>"),
    "tags stripped": lambda cell: html.unescape(cell.replace("<br>", "")) + "   TYPED1   ",
}


def regraded(course, cells, source, id="Participant {}"):
    """Each student has one of the cells. Gives their new grades and cells."""
    for exercise in ("one", "two"):
        case = {"input": "21", "output": "42", "points": 2, "hint": "Think <twice>."}
        course.add_exercise({"cases": [case]}, id=exercise)
    rows = [["Identifier", "Grade", "Maximum Grade", "Feedback comments"]]
    csv.writer(text := io.StringIO()).writerows(
        rows + [[id.format(n), "", 10, c] for n, c in enumerate(cells)]
    )
    course.put("sheet.csv", text.getvalue())
    paths = [f"S{n}_{n}_assignsubmission_file/{e}.py" for n in range(len(cells)) for e in ("one", "two")]
    course.put("download.zip", zipped(dict.fromkeys(paths, source)))
    finished = course.grader("grade", "download.zip", "--gradebook", "sheet.csv", "-o", "filled.csv")
    assert finished.returncode == 0, finished.stderr
    rows = list(csv.reader(io.StringIO((course.root / "filled.csv").read_text("utf-8"))))
    return [row[1] for row in rows[1:]], [row[3] for row in rows[1:]]


@pytest.mark.parametrize("has_end_mark", [True, False])
def test_whatever_was_typed_outlives_regrades(course, has_end_mark):
    _, [fresh] = regraded(course, [""], RIGHT)
    old = regraded(course, [""], WRONG)[1][0] if has_end_mark else WITHOUT_END_MARK
    edited = [edit(old) for edit in EDITS.values()]
    _, cells = regraded(course, edited, RIGHT)

    def wording(cell):
        return re.sub(r"<[^>]*>|&nbsp;", " ", cell).split()

    typed = {"none": "", "around": "TYPED1 TYPED2 bold &amp; more.", "within a line": "TYPED1 , sadly."}
    typed |= {"same line": "TYPED1 [grader] is right. TYPED2. Reason: mine.", "after the mark": "TYPED1."}
    typed |= {"paragraphs": "TYPED1 " * old.count("<br>")}
    for name, cell in zip(EDITS, cells, strict=True):
        assert fresh in cell and wording(cell.replace(fresh, " ")) == typed.get(name, "TYPED1").split(), name
    assert "<b>bold</b>" in cells[1] and regraded(course, cells, RIGHT)[1] == cells


def test_a_sheet_of_plain_text_keeps_typed_lines_too(course):
    _, [old] = regraded(course, ["a < b"], WRONG, id="{}")
    _, [new] = regraded(course, [old.replace("\ntwo", "\nBetween\ntwo") + "\nAfter"], RIGHT, id="{}")
    assert re.fullmatch(r"(?s)a < b\n\[grader\] .*\]\nBetween\nAfter", new) and "Failed" not in new


def test_grade_and_feedback_tell_the_same_figure(course):
    course.put("decisions.yaml", "late: [{student: 0, exercise: two, penalty: 50%}]")
    [grade], [cell] = regraded(course, [""], RIGHT)
    assert grade == "7.5" and re.findall(r"Points: (.*? of \d+)", cell) == ["5 of 5", "2.5 of 5", "7.5 of 10"]
    assert cell.count("before scaling, out of 2.") == 1
