import json
from itertools import pairwise

from grader.judging.verdicts import judge_run
from grader.model.exercise import Case, Exercise, Grid
from grader.model.run import Run
from grader.reports.explanation import explain_case
from grader.reports.failures import distinct_failures
from grader.reports.style import Style
from grader.reports.text_layout import width_of

from support.judged_class import doubling, judged


def explained(expected, printed, width=80, **fields):
    case = Case("only", "data\n", expected)
    exercise = Exercise("task", (case,), **fields)
    result = judge_run(exercise, case, Run(printed.encode()))
    return explain_case(exercise, case, result, {}, Style(width=width)).split("\n")


def marked_characters(lines):
    """What stands above each caret."""
    found = []
    for above, line in pairwise(lines):
        if line.endswith("^"):
            columns = range(line.index("^"), len(line))
            found.append("".join(c for i, c in enumerate(above) if width_of(above[:i]) in columns))
    return found


def test_the_caret_stands_under_the_first_difference_after_wide_and_escaped_characters():
    assert marked_characters(explained("学生\t1 ab\n", "学生\t1 aX\n")) == ["b", "X"]


def test_an_invisible_character_far_down_is_shown_and_named():
    expected = "a b\n" * 60
    lines = explained(expected, "a b\n" * 39 + "a\u200bb\n" + "a b\n" * 20)
    assert marked_characters(lines)[1] == "\\u200b"
    assert "ZERO WIDTH SPACE" in " ".join(" ".join(lines).split())
    assert any(line.startswith("   40 │") for line in lines) and len(lines) < 45


def test_a_long_line_is_cut_around_the_difference():
    lines = explained("a" * 5000 + "b" + "c" * 5000, "a" * 5000 + "X" + "c" * 5000)
    assert marked_characters(lines) == ["b", "X"]
    assert max(map(width_of, lines)) <= 80


def test_boards_stand_side_by_side_with_every_wrong_cell_marked():
    lines = explained("#..\n...\n..#\n", "...\n...\n.##\n", grid=Grid())
    start = next(i for i, line in enumerate(lines) if "Wrong cells" in line)
    rows = [line.split() for line in lines[start + 1 : start + 4]]
    assert rows == [["#..", "...", "X··"], ["...", "...", "···"], ["..#", ".##", "·X·"]]


def test_missing_rows_and_extra_cells_count_as_wrong():
    lines = explained("..\n..\n", "...\n", grid=Grid())
    start = next(i for i, line in enumerate(lines) if "Wrong cells" in line)
    assert [line.split()[-1] for line in lines[start + 1 : start + 3]] == ["··X", "XX"]


def test_wide_boards_are_stacked_and_other_output_is_no_board():
    stacked = explained("." * 40 + "\n", "#" + "." * 39 + "\n", grid=Grid())
    assert "  X" + "·" * 39 in stacked
    assert not any("Wrong cells" in line for line in explained("..\n", "debug\n..\n", grid=Grid()))


def test_an_error_is_the_same_if_its_place_and_class_are():
    def crash(case):
        line = 1 if case.name == "case-3" else 2
        traceback = f'  File "task.py", line {line}, in <module>\n    boom()\nValueError: {case.input}'
        error = {"phase": "run", "type": "ValueError", "line": line, "traceback": traceback}
        return Run(exit_status=1, report=json.dumps({"error": error}).encode())

    exercise = doubling(4)
    failures = distinct_failures(exercise, judged(exercise, crash))
    assert [(failure.case.name, len(failure.repeats)) for failure in failures] == [
        ("case-1", 2),
        ("case-3", 0),
    ]
